import { createMemo, mapArray } from "solid-js";
import type { JudgedFinding } from "../../shared/agent-review.ts";
import { answerOf } from "../../shared/answer.ts";
import { createFetched } from "../api/fetched.ts";
import { type Project, routes, useProject } from "../api/project.ts";
import { createRun } from "../runs/run.ts";

/** `review` is its run's name, and `tree` the files that were reviewed. */
export type PlacedFinding = { id: string; review: string; tree: string; finding: JudgedFinding };

/** A run is known as a review of a work once its action has gathered the diff, so this count says when to ask. */
export const createActionsDone = ({ runs }: Project) =>
  createMemo(
    () =>
      runs
        .all()
        .flatMap(({ steps }) => steps)
        .filter(({ kind, state }) => kind === "action" && state === "succeeded").length,
  );

/** What the latest agent review of each kind found in a work, less what a person dismissed. */
export function createFindings(work: string) {
  const project = useProject();
  const actionsDone = createActionsDone(project);
  const listed = createFetched(
    () => [actionsDone(), project.connection()],
    async () =>
      actionsDone() > 0
        ? answerOf(routes["agent-review"].$get({ param: project.param, query: { work } }))
        : [],
  );
  const runs = createMemo(mapArray(listed.value, createRun));
  return createMemo(() =>
    runs().flatMap(({ value }): PlacedFinding[] => {
      const run = value();
      if (!run?.review || run.review.isReplaced) return [];
      const { tree } = run.review.gathered.code;
      return run.review.findings
        .filter(({ standing }) => standing !== "dismissed")
        .map((finding) => ({ id: `${run.id}.${finding.number}`, review: run.name, tree, finding }));
    }),
  );
}
