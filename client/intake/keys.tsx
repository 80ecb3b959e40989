import { ownValue } from "../../shared/collections.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { KeyList } from "../ui/KeyList.tsx";
import { isInForm, listen } from "../ui/listen.ts";
import { showError } from "../ui/toasts.tsx";

const KEYS = {
  "New request": "N",
  "New request from the clipboard": "Ctrl+V",
  "Next or previous request": "J, K",
  "Walk the list": "Arrows, Home, End",
  "Filter the list": "/",
  "Open a request, back to the list": "Enter, Esc",
  "Edit the draft": "E",
  "Save the draft": "Ctrl+Enter",
  "Discard the request": "Delete",
  "Undo that": "Ctrl+Z",
};

export const openKeys = () =>
  openDialog((close) => (
    <Dialog title="Intake's keys" class="intake-keys" onClose={close}>
      <KeyList of={Object.entries(KEYS).map(([does, keys]) => ({ does, keys }))} />
    </Dialog>
  ));

function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent) {
  const name = key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** Keys such as "J" or "Ctrl+Z", wherever no form or menu has the keyboard. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => unknown>) {
  listen("keydown", async (event) => {
    const { target, key } = event;
    if (event.altKey || !(target instanceof Element) || isInForm(target)) return;
    if (target.closest("[role=dialog]")) return;
    // A menu's button opens with the arrows.
    if (key.startsWith("Arrow") && target.hasAttribute("aria-haspopup")) return;
    const act = ownValue(actions, chordOf(event));
    if (!act) return;
    event.preventDefault();
    try {
      await act(event);
    } catch (error) {
      showError(error);
    }
  });
}
