import { and, eq, sql } from "drizzle-orm";
import * as v from "valibot";
import { type Answered, Choices, MAX_OTHER_CHOICES, type Question } from "../../../shared/grill.ts";
import type { Report } from "../../../shared/result.ts";
import { named, withoutControls } from "../../../shared/text.ts";
import { quoted } from "../../agents/briefing.ts";
import type { Db } from "../../store/database.ts";
import { attempts } from "../../store/tables/project-tables.ts";
import type { Working } from "../engine/position.ts";
import type { AttemptRow } from "../queries.ts";

// What a step that grills asks, and what its agent is told.

const DATA_FORM = '{"recommended": {"answer": "…", "cost": "…"}, "others": [{"answer": "…", "cost": "…"}]}';

export function howToAsk(hasMcp: boolean) {
  const way = hasMcp
    ? "call Muster's report_result with the status blocked"
    : 'run "muster report blocked --summary TEXT --question TEXT --data FILE"';
  return [
    `To ask the person for a decision, ${way}, and end your turn. Give exactly one question, as the summary the facts that bear on it, and as the data ${DATA_FORM}.`,
    `Each answer must make sense by itself, and its cost says what is given up or risked by choosing it. "others" is optional, and holds up to ${MAX_OTHER_CHOICES} choices.`,
    "Ask in no other way. Muster records each answer, so do not record it yourself. If the person types a decision straight into your terminal, ask that question again with their words as the recommended answer, so that it gets recorded.",
  ].join(" ");
}

export const grills = ({ definition }: AttemptRow) =>
  definition.kind === "agent" && definition.grills === true;

/** What keeps a report from being one question with a recommendation and its cost. */
export function questionFaults({ answers }: AttemptRow, { questions = [], data }: Report) {
  if (answers.some(({ answer }) => answer === undefined))
    return "the person wants no more questions, so the step must end as done or failed";
  if (questions.length > 1)
    return `it has ${questions.length} questions, and only one may be asked at a time`;
  if (!questions[0]?.trim()) return "it has no question";
  const { issues } = v.safeParse(Choices, data ?? {});
  const paths = issues?.map((issue) => ["data", v.getDotPath(issue)].filter(Boolean).join("."));
  return paths && `${named(paths)} is missing or wrong, and the form is ${DATA_FORM}`;
}

/** What the agent's latest report asks, whether or not it has been answered. */
export function questionOf({ attempt, result }: Pick<Working, "attempt" | "result">): Question | undefined {
  if (!grills(attempt) || result?.status !== "blocked") return undefined;
  const [text] = result.questions;
  const choices = v.safeParse(Choices, result.data);
  return text && choices.success ? { id: result.at.toString(36), text, ...choices.output } : undefined;
}

export const answerTo = ({ answers }: AttemptRow, { id }: Question) =>
  answers.find(({ question }) => question.id === id);

export function openQuestion(working: Pick<Working, "attempt" | "result">) {
  const question = working.attempt.need === "answers" ? questionOf(working) : undefined;
  return question && !answerTo(working.attempt, question) ? question : undefined;
}

/** Oldest first. They outlast a retry and a fix round. */
const answersIn = (db: Db, run: string) =>
  db
    .select({ answers: attempts.answers })
    .from(attempts)
    .where(and(eq(attempts.run, run), sql`${attempts.answers} != '[]'`))
    .all()
    .flatMap(({ answers }) => answers)
    .sort((a, b) => a.at - b.at);

/** Those that are decisions. An agent knows each by its place in this list, counted from 1. */
export const decisionsIn = (db: Db, run: string) =>
  answersIn(db, run).flatMap(({ question, answer, decision }) =>
    answer && decision ? { question: question.text, answer, id: decision } : [],
  );

const ENOUGH =
  "The person has had enough questions. Ask no more, and finish the step. Where something is undecided, take what you would recommend, and say that it is your assumption.";

/** For an agent that did not hear the answers itself. */
export function describeAnswers(db: Db, run: string) {
  const entries = decisionsIn(db, run).map(({ question, answer }, at) => `${at + 1}. ${question}\n${answer}`);
  return (
    entries.length > 0 &&
    `A person has made these decisions in this run. Keep to them, and do not ask for them again.\n${quoted("decisions", entries.join("\n\n"))}`
  );
}

/** Muster's own words come first, since a CLI runs a message that starts with "!" or "/" as a command. */
export function wordsFor(db: Db, run: string, { answer, decision }: Answered) {
  const number = decisionsIn(db, run).findIndex(({ id }) => id === decision) + 1;
  return answer === undefined ? ENOUGH : withoutControls(`A person answers (decision ${number}):\n${answer}`);
}
