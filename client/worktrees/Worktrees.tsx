import "../settings/settings.css";
import "./worktrees.css";
import { createEffect, createMemo, For, onCleanup, Show } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import { answerOf } from "../../shared/answer.ts";
import { counted } from "../../shared/text.ts";
import { describeBytes, type ListedWorktree } from "../../shared/upkeep.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { Problem } from "../ui/action.tsx";
import { SavedWorkList } from "./SavedWorkList.tsx";
import { WorktreeRow } from "./WorktreeRow.tsx";

const EVERY_MS = 3000;

export function Worktrees() {
  const project = useProject();
  const { param } = project;
  let answeredAt: number | undefined;
  const found = createFetched(
    createMemo(() => project.agents.plain().length),
    async () => {
      answeredAt = undefined;
      const asked = [
        answerOf(routes.worktrees.$get({ param })),
        answerOf(routes.worktrees.saved.$get({ param })),
      ] as const;
      const [trees, saved] = await Promise.all(asked).finally(() => {
        answeredAt = Date.now();
      });
      return { trees, saved };
    },
  );
  // Counted from the last answer, so that a slow list is never asked for without a pause.
  const isDue = () => !document.hidden && answeredAt !== undefined && Date.now() >= answeredAt + EVERY_MS;
  const timer = setInterval(() => isDue() && found.refresh(), EVERY_MS / 6);
  onCleanup(() => clearInterval(timer));

  // Rows keep their identity, so that an open menu outlives an answer.
  const [trees, setTrees] = createStore<ListedWorktree[]>([]);
  createEffect(() => setTrees(reconcile(found.value()?.trees.toReversed() ?? [])));
  const total = () => trees.reduce((sum, { diskBytes }) => sum + (diskBytes ?? 0), 0);

  return (
    <div class="screen settings worktrees">
      <div class="stack">
        <section class="stack" aria-label="Worktrees">
          <div class="line">
            <h1 class="grow">Worktrees</h1>
            <Show when={trees.length > 0}>
              <span class="dim">
                {counted(trees.length, "worktree")} · {describeBytes(total())}
              </span>
            </Show>
          </div>
          <Problem>{found.error()}</Problem>
          <Show
            when={found.value()}
            fallback={<p class="dim">{found.error() ? "" : "Reading the worktrees…"}</p>}
          >
            <Show when={trees.length > 0} fallback={<NoWorktrees />}>
              <ul class="rows">
                <For each={trees}>{(tree) => <WorktreeRow tree={tree} onChange={found.refresh} />}</For>
              </ul>
              <p class="dim">A merged worktree goes by itself. Any other stays until you remove it.</p>
            </Show>
          </Show>
        </section>
        <SavedWorkList
          saved={found.value()?.saved ?? []}
          trees={found.value()?.trees ?? []}
          onChange={found.refresh}
        />
      </div>
    </div>
  );
}

const NoWorktrees = () => (
  <div class="empty rows">
    <h2>No worktrees</h2>
    <p>A worktree gives an agent its own branch, files and ports, so that it breaks nobody else's work.</p>
    <button type="button" class="button" onClick={() => openLaunch({})}>
      Start an agent…
    </button>
  </div>
);
