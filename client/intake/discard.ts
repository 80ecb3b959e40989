import { answerOf } from "../../shared/answer.ts";
import type { RequestSummary } from "../../shared/request/request.ts";
import { headline } from "../../shared/text.ts";
import { type Project, routes } from "../api/project.ts";
import { offerUndo, withdrawUndo } from "../ui/toasts.tsx";

/** Once its work is on its way, a request stays as that work's record, and its draft is closed. */
export const isClosed = ({ deletedAt, state }: RequestSummary) =>
  deletedAt !== null || state === "creating_issue" || state === "completed";

export async function restore(project: Project, id: string) {
  await answerOf(routes.requests[":id"].restore.$post({ param: project.at(id) }));
  withdrawUndo(id);
}

export async function discard(project: Project, { id, title }: RequestSummary) {
  await answerOf(routes.requests[":id"].$delete({ param: project.at(id) }));
  offerUndo(`Discarded “${headline(title, 60)}”.`, () => restore(project, id), id);
}
