import { randomUUID } from "node:crypto";
import { MusterError } from "../../../shared/error.ts";
import { isOpen, type QuestionChange } from "../../../shared/request/request-question.ts";
import { headline } from "../../../shared/text.ts";
import type { Writer } from "../../store/history.ts";
import { oneWithPrefix } from "../../store/ids.ts";
import { audit } from "../audit.ts";
import { openRequest } from "../queries.ts";
import { gistOf, storedQuestions } from "../questions.ts";

const quoted = (text: string) => `“${headline(text, 500)}”`;

/** One that is open already is not added twice. */
export function addQuestion(writer: Writer, prefix: string, text: string) {
  const { id: request } = openRequest(writer.db, prefix);
  const open = storedQuestions(writer.db, request).filter(isOpen);
  const same = open.find((question) => gistOf(question.text) === gistOf(text));
  if (same?.writer === "person" && same.text === text) return;
  if (same) writer.update("requestQuestion", same, { text, writer: "person" });
  else
    writer.insert("requestQuestion", {
      id: randomUUID(),
      request,
      text,
      state: "proposed",
      writer: "person",
      at: writer.now,
    });
  audit(writer, request, "question-added", `Wrote the question ${quoted(text)}`);
}

export function changeQuestion(
  writer: Writer,
  prefix: string,
  which: string,
  { text, base, state }: QuestionChange,
) {
  const { id: request } = openRequest(writer.db, prefix);
  const question = oneWithPrefix(storedQuestions(writer.db, request), which, "question");
  // A new draft may have replaced it while the person was typing. Their word on it still counts.
  if (!["proposed", "rejected", "replaced"].includes(question.state))
    throw new MusterError("refused", "That question is in a message already. Write a new one.");
  const isEdited = text !== undefined && text !== question.text;
  // Of two edits at once, neither is lost.
  if (isEdited && base !== undefined && base !== question.text) return addQuestion(writer, request, text);
  if (isEdited) {
    writer.update("requestQuestion", question, { text, writer: "person", state: state ?? "proposed" });
    audit(
      writer,
      request,
      "question-edited",
      `Changed the question ${quoted(question.text)} to ${quoted(text)}`,
    );
  }
  if (!state || state === question.state) return;
  if (!isEdited) writer.update("requestQuestion", question, { state });
  const [action, did] =
    state === "rejected" ? ["question-rejected", "Rejected"] : ["question-restored", "Restored"];
  audit(writer, request, action, `${did} the question ${quoted(text ?? question.text)}`);
}
