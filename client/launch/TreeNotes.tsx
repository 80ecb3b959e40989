import { For, Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { counted } from "../../shared/text.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { State } from "../ui/State.tsx";

const openNotes = (notes: string[]) =>
  openDialog((close) => (
    <Dialog title="When its worktree was made" onClose={close}>
      <For each={notes}>{(note) => <p class="notice">{note}</p>}</For>
    </Dialog>
  ));

/** What did not go as asked when the agent's worktree was made. */
export const TreeNotes = (props: { agent: Agent }) => (
  <Show when={props.agent.notes}>
    {(notes) => (
      <button
        type="button"
        class="button small quiet"
        title={notes().join("\n")}
        onClick={() => openNotes(notes())}
      >
        <State look={{ tone: "input", word: counted(notes().length, "warning") }} />
      </button>
    )}
  </Show>
);
