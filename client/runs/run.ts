import { createComputed, createMemo } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { answerOf } from "../../shared/answer.ts";
import type { Attempt, Run } from "../../shared/run.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";

/** A whole run, kept up to date. Each attempt keeps its identity, so that what is open or typed stays. */
export function createRun(id: string) {
  const project = useProject();
  const agents = createMemo(() => project.agents.plain().filter(({ run }) => run === id), [], {
    equals: (before, now) => before.length === now.length,
  });
  const fetched = createFetched(
    () => [
      project.connection(),
      project.runs.revision(id),
      agents().map(({ id }) => project.agents.revision(id)),
    ],
    () => answerOf(routes.runs[":id"].$get({ param: project.at(id) })) as Promise<Run>,
  );
  const [held, setHeld] = createStore<{ run?: Run }>({});
  createComputed(() => setHeld(reconcile({ run: fetched.value() })));
  return { ...fetched, value: () => held.run };
}

export const nameOf = ({ step, isFix, label }: Pick<Attempt, "step" | "isFix" | "label">) =>
  [step, isFix && "fixer", label].filter(Boolean).join(" · ");

export const attemptIn = (run: Run, id: string | undefined) =>
  run.attempts.find((attempt) => attempt.id === id);
