import { choiceOf, type Question } from "../../shared/grill.ts";
import { MAX_TITLE_CHARS } from "../../shared/limits.ts";
import { headline, oneLine } from "../../shared/text.ts";
import type { Writer } from "../store/history.ts";
import { newStamp } from "./edits.ts";

function groundsOf(question: Question, answer: string) {
  const { recommended } = question;
  const choice = choiceOf(question, answer);
  return [
    choice === recommended
      ? "Accepted as recommended."
      : `Chosen over the recommendation: ${recommended.answer}`,
    choice && `Cost: ${choice.cost}`,
  ];
}

/** Without a ticket it is told to no agent, until a wave gives it one. */
export function recordAnswer(writer: Writer, question: Question, answer: string, ticket: string | null) {
  const whole = `${question.text} ${answer}`;
  const title = headline(oneLine(whole), MAX_TITLE_CHARS / 2);
  const reason = [title !== whole && `${question.text}\n${answer}\n`, ...groundsOf(question, answer)]
    .filter(Boolean)
    .join("\n");
  const stamp = newStamp(writer);
  writer.insert("decision", { ...stamp, scope: "ticket", ticket, title, reason });
  return stamp.id;
}
