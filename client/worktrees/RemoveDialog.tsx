import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { counted } from "../../shared/text.ts";
import type { ListedWorktree } from "../../shared/upkeep.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Checkbox } from "../ui/Field.tsx";
import { offerUndo } from "../ui/toasts.tsx";
import { useWall } from "../wall/wall.ts";

export const openRemoval = (tree: ListedWorktree, name: string, onChange: () => void) =>
  openDialog((close) => <RemoveDialog tree={tree} name={name} onChange={onChange} onClose={close} />);

function RemoveDialog(props: { tree: ListedWorktree; name: string; onChange(): void; onClose(): void }) {
  const project = useProject();
  const { notes } = useWall();
  const [isForced, setForced] = createSignal(false);
  const [wasRefused, setRefused] = createSignal(false);
  const live = () => props.tree.live.flatMap((id) => project.agents.get(id) ?? []);
  const needsForce = () =>
    props.tree.unsaved !== undefined ||
    (props.tree.unmerged > 0 && props.tree.state !== "missing") ||
    live().some(({ purpose }) => purpose !== "command" && purpose !== "teardown");
  const effects = () =>
    [
      ...live().map(({ name, purpose }) => purpose !== "teardown" && `"${name}" will be stopped.`),
      props.tree.unsaved &&
        `It has ${props.tree.unsaved}. That will be saved first, and you can restore it from this screen.`,
      props.tree.kind === "branch" &&
        props.tree.state !== "missing" &&
        notes.hasTeardown() &&
        "The teardown command will run, in a tile.",
      props.tree.unmerged > 0 &&
        `The branch will stay, with its ${counted(props.tree.unmerged, "unmerged commit")}.`,
      !props.tree.unsaved && props.tree.unmerged === 0 && "It holds no uncommitted or unmerged work.",
    ].filter(Boolean);

  async function remove() {
    const { remove, restore } = routes.worktrees[":id"];
    const request = remove.$post({ param: project.at(props.tree.id), json: { force: isForced() } });
    const { saved } = await answerOf(request)
      .catch((error) => {
        setRefused(true);
        throw error;
      })
      .finally(props.onChange);
    if (saved)
      offerUndo(
        `Removed ${props.name}. Its work is saved.`,
        () => answerOf(restore.$post({ param: project.at(saved.id) })).finally(props.onChange),
        saved.id,
      );
  }

  return (
    <Dialog
      title={`Remove ${props.name}`}
      submit="Remove"
      cannotSubmit={needsForce() && !isForced()}
      onSubmit={remove}
      onClose={props.onClose}
    >
      <p class="dim removed-path">{props.tree.path}</p>
      <ul class="effects">
        <For each={effects()}>{(effect) => <li>{effect}</li>}</For>
      </ul>
      <Show when={needsForce() || wasRefused() || isForced()}>
        <Checkbox value={isForced()} onChange={setForced}>
          Force the removal
        </Checkbox>
      </Show>
    </Dialog>
  );
}
