import { useNavigate } from "@solidjs/router";
import { answerOf } from "../../shared/answer.ts";
import type { Spot } from "../../shared/upkeep.ts";
import { type Project, routes, useProject } from "../api/project.ts";
import { reviewPath } from "../review/subject.ts";
import { useWall } from "../wall/wall.ts";

type Entry = { label: string; act(): Promise<void> };

/** Open in editor, Shell here and Copy path. */
export function usePlaceEntries() {
  const { param } = useProject();
  const wall = useWall();
  const { open, shell, path } = routes.worktrees;

  async function openInEditor(json: Spot) {
    const { agent } = await answerOf(open.$post({ param, json }));
    if (agent) wall.show({ id: agent });
  }
  const copyPath = async (json: Spot) =>
    navigator.clipboard.writeText((await answerOf(path.$post({ param, json }))).path);

  return (json: Spot): Entry[] => [
    { label: "Open in editor", act: () => openInEditor(json) },
    { label: "Shell here", act: async () => wall.show(await answerOf(shell.$post({ param, json }))) },
    { label: "Copy path", act: () => copyPath(json) },
  ];
}

/** Names the latest work on a ticket, if there is any. */
export const workOfTicket = (project: Project, id: string) =>
  project.agentsOn(id).some(({ provider }) => !project.provider(provider)?.shell)
    ? id
    : project.runsOn(id).at(-1)?.id;

/** The branch of the latest work on a ticket, if that was in a worktree. */
export const branchOfTicket = (project: Project, id: string) =>
  project.agentsOn(id).findLast(({ branch }) => branch)?.branch;

/** All that leads on from a piece of work: its review, its place, and the project's named commands. */
export function useWorkEntries() {
  const project = useProject();
  const wall = useWall();
  const navigate = useNavigate();
  const placeEntries = usePlaceEntries();
  const run = async (work: string, name: string) =>
    wall.show(await answerOf(routes.worktrees.run.$post({ param: project.param, json: { work, name } })));

  return (work: string, { canReview = true } = {}): Entry[] => [
    ...(canReview ? [{ label: "Review", act: async () => navigate(project.href(reviewPath(work))) }] : []),
    ...placeEntries({ work }),
    ...wall.notes.commands().map((name) => ({ label: `Run ${name}`, act: () => run(work, name) })),
  ];
}
