import { useBeforeLeave } from "@solidjs/router";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { listen } from "../ui/listen.ts";
import { hasUnsaved, idleDialogs } from "../ui/unsaved.ts";

function closeDialogs() {
  for (const dialog of idleDialogs().toReversed()) dialog.close();
}

function askToLeave(leave: () => void) {
  if (document.querySelector("dialog.leaving[open]")) return;
  openDialog((close) => (
    <Dialog title="Leave without saving?" class="leaving" submit="Leave" onSubmit={leave} onClose={close}>
      <p class="dim">What you have typed here will be lost.</p>
    </Dialog>
  ));
}

/** A dialog goes with the view that it was opened over, and nothing typed goes unasked. */
export function guardLeaving() {
  useBeforeLeave(({ to, from, options, preventDefault, retry }) => {
    // A redirect, or a view that notes its own state, leaves nothing.
    if (options?.replace) return;
    const staysOnPage = typeof to === "string" && to.split("#")[0] === from.pathname + from.search;
    if (staysOnPage && idleDialogs().length === 0) return;
    if (!hasUnsaved()) return closeDialogs();
    preventDefault();
    askToLeave(() => {
      closeDialogs();
      retry(true);
    });
  });
  listen("beforeunload", (event) => hasUnsaved() && event.preventDefault());
}
