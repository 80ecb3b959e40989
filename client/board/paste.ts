import { isIssueAddress } from "../../shared/forge.ts";
import type { Project } from "../api/project.ts";
import { createTicket } from "../record/changes.ts";
import { isInForm, listen } from "../ui/listen.ts";
import { showError } from "../ui/toasts.tsx";
import type { BoardState } from "./board.ts";

/** An issue's address that is pasted on the board becomes a ticket, or opens the one that it has. */
export function takePastedIssues(project: Project, board: BoardState) {
  listen("paste", (event) => {
    const title = event.clipboardData?.getData("text/plain").trim() ?? "";
    if (isInForm(event.target) || !isIssueAddress(title)) return;
    event.preventDefault();
    createTicket(project, { ...board.inherited(), title }).then(
      ({ id }) => board.address.open(id),
      showError,
    );
  });
}
