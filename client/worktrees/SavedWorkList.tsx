import { Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { capitalized } from "../../shared/text.ts";
import type { ListedWorktree, SavedWork } from "../../shared/upkeep.ts";
import { routes, useProject } from "../api/project.ts";
import { Age } from "../ui/Age.tsx";
import { createAction, Problem } from "../ui/action.tsx";
import { confirmThen } from "../ui/dialogs.tsx";
import { withdrawUndo } from "../ui/toasts.tsx";

export function SavedWorkList(props: { saved: SavedWork[]; trees: ListedWorktree[]; onChange(): void }) {
  const project = useProject();
  const action = createAction();
  const { restore, forget } = routes.worktrees[":id"];

  const isBack = ({ restoredAt, worktree }: SavedWork) =>
    restoredAt !== null && props.trees.some(({ id, state }) => id === worktree && state !== "missing");
  const bringBack = ({ id }: SavedWork) =>
    action.run(() =>
      answerOf(restore.$post({ param: project.at(id) }))
        .then(() => withdrawUndo(id))
        .finally(props.onChange),
    );
  const askToDelete = ({ id, summary }: SavedWork) =>
    confirmThen(
      { title: "Delete saved work", text: `This deletes ${summary}. It cannot be undone.`, submit: "Delete" },
      () =>
        answerOf(forget.$post({ param: project.at(id) }))
          .then(() => withdrawUndo(id))
          .finally(props.onChange),
    );

  return (
    <Show when={props.saved.length > 0}>
      <section class="stack" aria-label="Saved work">
        <h2>Saved work</h2>
        <p class="dim">From removed worktrees. Restoring makes the worktree again, as it was.</p>
        <Problem>{action.error()}</Problem>
        <ul class="rows" aria-busy={action.isBusy()}>
          <Index each={props.saved}>
            {(saved) => (
              <li class="line">
                <div class="grow" title={saved().folder}>
                  <div class="line">
                    <b class="clip">{saved().branch ?? "A step's tree"}</b>
                    <Age at={saved().at} />
                    <Show when={saved().restoredAt}>
                      <span class="tag">Restored</span>
                    </Show>
                  </div>
                  <p class="dim">{capitalized(saved().summary)}</p>
                </div>
                <Show when={!isBack(saved())}>
                  <button type="button" class="button small" onClick={() => bringBack(saved())}>
                    Restore
                  </button>
                </Show>
                <button type="button" class="button small quiet" onClick={() => askToDelete(saved())}>
                  Delete…
                </button>
              </li>
            )}
          </Index>
        </ul>
      </section>
    </Show>
  );
}
