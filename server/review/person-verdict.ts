import { MusterError, messageOf } from "../../shared/error.ts";
import { PERSON } from "../../shared/history.ts";
import type { Approval, Rejection } from "../../shared/review.ts";
import { headline, shortSha } from "../../shared/text.ts";
import type { Code, Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";
import { codeOf, findWork } from "../agents/work.ts";
import { addItem } from "../record/items.ts";
import { ticketIfAny } from "../record/ticket-queries.ts";
import { updateTicket } from "../record/tickets.ts";
import { recordVerdict, standingVerdicts } from "../record/verdicts.ts";
import type { Db } from "../store/database.ts";
import type { Writer } from "../store/history.ts";
import { present } from "../store/ids.ts";
import { sendComments, type TellWorker } from "./diff/send-comments.ts";

export const personsVerdict = (db: Db, project: Project, { key }: Work, code: Code) =>
  standingVerdicts(db, { work: key, driver: project.id }, code).find(({ kind }) => kind === "person");

/** Saying the same again about the same code records nothing more. */
function judge(writer: Writer, project: Project, work: Work, code: Code, passed: boolean, summary: string) {
  const judged = { work: work.key, driver: project.id };
  const standing = () => personsVerdict(writer.db, project, work, code);
  const last = standing();
  const isNew = !last || last.stale || last.passed !== passed || last.summary !== summary;
  if (isNew)
    recordVerdict(writer, judged, code, { kind: "person", by: "person", passed, summary, evidence: {} });
  return { isNew, verdict: present(standing()) };
}

export async function approveWork(project: Project, { shown, note, ...on }: Approval) {
  const work = await findWork(project, on);
  const code = await codeOf(project, work);
  const moved = (["tree", "head", "base"] as const).find((part) => !code[part].startsWith(shown[part] ?? ""));
  if (moved) {
    const what = moved === "base" ? `the base, ${work.baseBranch}, has moved` : "the code has changed";
    throw new MusterError("refused", `Not approved: ${what} since it was shown. Read the diff again first.`);
  }
  return project.store.write(
    PERSON,
    (writer) => judge(writer, project, work, code, true, note.trim()).verdict,
  );
}

function sendBack(writer: Writer, work: Work, code: Code, { reason, approach }: Rejection) {
  const ticket = work.ticket && ticketIfAny(writer.db, work.ticket);
  if (!ticket) return;
  const title =
    approach ?? `The change on ${headline(work.branch ?? work.title, 200)} at ${shortSha(code.head)}`;
  addItem(writer, "decision", { kind: "rejected", title, reason, ticket: ticket.id });
  if (ticket.status === "in_review")
    updateTicket(writer, ticket.id, { status: ticket.owner ? "in_progress" : "ready" });
}

export async function rejectWork(project: Project, rejection: Rejection, tell: TellWorker) {
  const work = await findWork(project, rejection);
  const code = rejection.code ?? (await codeOf(project, work));
  const verdict = await project.store.write(PERSON, (writer) => {
    const { isNew, verdict } = judge(writer, project, work, code, false, rejection.reason);
    if (isNew) sendBack(writer, work, code, rejection);
    return verdict;
  });
  const sending = rejection.send
    ? sendComments(project, work, { rejectedFor: rejection.reason }, tell)
    : undefined;
  const sent = await sending?.catch((cause) => {
    throw new MusterError(
      "refused",
      `The rejection is recorded, but the agent was not told. ${messageOf(cause)}`,
      {
        cause,
      },
    );
  });
  return { ...verdict, ticket: work.ticket, sent };
}
