import { createSignal } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { StartingPoints, Where } from "../../shared/worktree.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";

export type Kind = "worktree" | "checkout" | "existing";

export const mayWrite = (mode: string | undefined) => mode !== "read-only" && mode !== "web";

type Launch = { needsOwnTree(): boolean; ticket(): string | undefined; on?: string };

/**
 * Where a launch will work. Until the user chooses, a ticket goes on in the worktree that it has, and whatever else
 * `needsOwnTree` gets a new one.
 */
export function createWhere({ needsOwnTree, ticket, on: given }: Launch) {
  const project = useProject();
  let asking: Promise<StartingPoints> | undefined;
  const points = createFetched(project.catalog, () => {
    asking = answerOf(routes.branches.$get({ param: project.param }));
    return asking;
  });
  const [chosen, choose] = createSignal<Kind | undefined>(given ? "existing" : undefined);
  const [base, setBase] = createSignal<string>();
  const [picked, setOn] = createSignal(given);
  const [folder, setFolder] = createSignal("");

  function ticketsBranch() {
    const branch = project.agents
      .all()
      .findLast((agent) => agent.branch && agent.ticket && agent.ticket === ticket())?.branch;
    return points.value()?.trees.find((tree) => !tree.isCheckout && tree.branch === branch)?.branch;
  }
  const on = () => picked() ?? ticketsBranch();

  function kind(): Kind {
    if (points.value()?.lacks) return "checkout";
    return chosen() ?? (on() ? "existing" : needsOwnTree() ? "worktree" : "checkout");
  }

  return {
    points,
    kind,
    choose,
    base,
    setBase,
    on,
    setOn,
    folder,
    setFolder,
    ticketsBranch,
    isMissing: () => kind() === "existing" && !on(),
    async asked(): Promise<Where> {
      // Enter may be quicker than the answer that the default depends on. Its error is shown with the fields.
      await asking?.catch(() => {});
      const settled = kind();
      return {
        ...(settled === "worktree" && { worktree: true, base: base() }),
        ...(settled === "existing" && { on: on() }),
        folder: folder().trim() || undefined,
      };
    },
  };
}

export type WhereChoice = ReturnType<typeof createWhere>;
