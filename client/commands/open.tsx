import { openDialog } from "../ui/dialogs.tsx";
import { showError } from "../ui/toasts.tsx";

export const openShortcuts = () =>
  import("./ShortcutsDialog.tsx").then(
    ({ ShortcutsDialog }) => openDialog((close) => <ShortcutsDialog onClose={close} />),
    showError,
  );
