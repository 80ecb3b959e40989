import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Where } from "../../shared/worktree.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";

export type Kind = "worktree" | "checkout" | "existing";

export const mayWrite = (mode: string | undefined) => mode !== "read-only" && mode !== "web";

/** Where a launch will work. Until the user chooses, that is a new worktree whenever `needsOwnTree`. */
export function createWhere(needsOwnTree: () => boolean, given?: string) {
  const project = useProject();
  const ask = () => answerOf(routes.branches.$get({ param: project.param }));
  const points = createFetched(project.catalog, ask);
  const [chosen, choose] = createSignal<Kind | undefined>(given ? "existing" : undefined);
  const [base, setBase] = createSignal<string>();
  const [on, setOn] = createSignal(given);
  const [folder, setFolder] = createSignal("");
  const kind = (lacks = points.value()?.lacks): Kind =>
    lacks ? "checkout" : (chosen() ?? (needsOwnTree() ? "worktree" : "checkout"));

  return {
    ...{ points, kind, choose, base, setBase, on, setOn, folder, setFolder },
    isMissing: () => kind() === "existing" && !on(),
    async asked(): Promise<Where> {
      // Enter may be quicker than the answer, which says whether there can be a worktree.
      const settled = kind((points.value() ?? (await ask())).lacks);
      return {
        ...(settled === "worktree" && { worktree: true, base: base() }),
        ...(settled === "existing" && { on: on() }),
        folder: folder().trim() || undefined,
      };
    },
  };
}

export type WhereChoice = ReturnType<typeof createWhere>;
