import { createEffect, createMemo } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { type Project, routes } from "../api/project.ts";
import { repeatWhileVisible } from "../ui/visible.ts";

const EVERY_MS = 2000;

/** What tiles say about their trees. It is asked for only while the wall is in sight and has a worktree on it. */
export function createNotes(project: Project, isShown: () => boolean) {
  const { param } = project;
  const config = createFetched(project.catalog, () => answerOf(routes.config.$get({ param })));
  const inTrees = createMemo(() =>
    isShown() ? project.agents.plain().filter(({ worktree }) => worktree).length : 0,
  );
  const notes = createFetched(inTrees, async () =>
    inTrees() > 0 ? answerOf(routes.worktrees.notes.$get({ param })) : undefined,
  );
  createEffect(() => {
    if (inTrees() === 0) return;
    repeatWhileVisible(EVERY_MS, notes.refresh);
  });

  const writesInCheckout = ({ alive, mode, provider }: Agent) =>
    alive && mode !== "read-only" && !project.provider(provider)?.shell;

  return {
    commands: () => config.value()?.commands.map(({ name }) => name) ?? [],
    hasTeardown: () => config.value()?.worktree.teardown !== undefined,
    linkOf: ({ id, alive }: Agent) => (alive ? notes.value()?.links[id] : undefined),
    overlapsOf(agent: Agent) {
      const tree = agent.worktree ?? (writesInCheckout(agent) ? "." : "");
      return (!agent.purpose && notes.value()?.overlaps[tree]) || [];
    },
  };
}
