import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { KeyList } from "../ui/KeyList.tsx";

const KEYS = {
  "Go to another card": "Arrows, J, K",
  "Move the card": "Shift+Arrow",
  "Move it to the top or the end": "Shift+Home, End",
  "Open it, and close it": "Enter, Esc",
  "Select it": "X",
  "Select its column": "Ctrl+A",
  "Start an agent, run a combo": "A, R",
  "Go to its tile": "T",
  "Move to a column": "M",
  "Priority, label, assignee": "P, L, U",
  "Epic, goal": "E, G",
  "Every action": "Full stop",
  "Delete, and undo that": "Delete, Ctrl+Z",
  "New ticket": "N",
  "Quick add": "C",
  "A ticket from an issue's address": "Ctrl+V",
  "Search, filter, display": "/, F, D",
  "Another view": "1 to 7",
};

export const openKeys = () =>
  openDialog((close) => (
    <Dialog title="The board's keys" class="board-keys" onClose={close}>
      <KeyList of={Object.entries(KEYS).map(([does, keys]) => ({ does, keys }))} />
    </Dialog>
  ));
