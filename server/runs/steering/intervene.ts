import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Answer, Approval, NewRuling, OnStep, Run } from "../../../shared/run.ts";
import { sendToAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import { recordAnswer } from "../../record/answers.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { recordVerdict } from "../../record/verdicts.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { withEvent } from "../engine/log.ts";
import { positionOf, type Working } from "../engine/position.ts";
import { openQuestion, questionOf } from "../prompts/questions.ts";
import { nameOf } from "../prompts/sources.ts";
import { type AttemptRow, attemptRow, offerOf, rerunOf } from "../queries.ts";
import { resumeAgent } from "./carry-on.ts";
import { onceUnderWay, refuseIfEnded } from "./control.ts";

// What a person does to one step of a run that is under way.

/** `lacking` goes on from "No step". Where several fit, one that waits for a person is meant. */
type Target = { fits(working: Working): boolean; lacking: string };

function pick(db: Db, prefix: string, { step, attempt: id }: OnStep, { fits, lacking }: Target) {
  const { run, active } = positionOf(db, prefix);
  refuseIfEnded(run);
  const named = active.filter(
    ({ attempt }) =>
      (step === undefined || attempt.step === step) && (id === undefined || attempt.id.startsWith(id)),
  );
  const fitting = named.filter((working) => fits(working) && !working.attempt.ruling);
  const waiting = fitting.filter(({ attempt }) => attempt.need);
  const [one, another] = waiting.length === 1 ? waiting : fitting;
  if (one && !another) return one;
  if (one) {
    const names = fitting.map(({ attempt }) => `${nameOf(attempt)} (${attempt.id.slice(0, 8)})`).join(", ");
    throw new MusterError("invalid", `Say which step or attempt is meant: ${names}.`);
  }
  if (id !== undefined && named.length === 0)
    throw new MusterError(
      "refused",
      "Nothing was done: the step has moved on since it was shown. Look again.",
    );
  throw new MusterError("refused", `No step ${step === undefined ? "" : `named "${step}" `}${lacking}.`);
}

async function change(
  project: Project,
  prefix: string,
  on: OnStep,
  target: Target,
  event: string,
  fields: (writer: Writer, attempt: AttemptRow) => Partial<AttemptRow>,
): Promise<Run> {
  const write = (writer: Writer) => {
    const { attempt } = pick(writer.db, prefix, on, target);
    writer.update("attempt", attempt, { ...fields(writer, attempt), ...withEvent(writer, attempt, event) });
    return attempt.run;
  };
  return onceUnderWay(project, await project.store.write(PERSON, write, { durable: true }));
}

const APPROVAL: Target = {
  fits: ({ attempt }) => attempt.definition.kind === "approval",
  lacking: "waits for approval",
};
const ANY: Target = { fits: () => true, lacking: "is under way" };
const WITH_AGENT: Target = {
  fits: ({ agent, attempt }) => agent !== undefined && !agent.stoppedBy && !attempt.cutShort,
  lacking: "has an agent at work",
};

export function decideApproval(
  project: Project,
  prefix: string,
  { status, note, message, ...on }: NewRuling & Approval,
) {
  const event = `A person ${status === "done" ? "approved" : "rejected"} it`;
  return change(project, prefix, on, APPROVAL, event, (writer, attempt) => {
    const offer = offerOf(attempt);
    if (message !== undefined && offer?.message === undefined)
      throw new MusterError("invalid", "This approval leads to no commit, so it takes no message.");
    const ruling = { status, note: note?.trim() || undefined };
    if (offer && status === "done") {
      const word = { summary: ruling.note ?? "", evidence: { run: attempt.run } };
      recordVerdict(writer, { work: offer.work, driver: project.id }, offer.code, {
        kind: "person",
        by: "person",
        passed: true,
        ...word,
      });
    }
    return message === undefined ? { ruling } : { ruling, item: { value: { ...offer, message } } };
  });
}

const HELD_COMMAND: Target = {
  fits: ({ attempt }) => attempt.need === "command",
  lacking: "has a command that waits to be allowed",
};

/** The attempt then begins anew, this time with its command. */
export const allowCommand = (project: Project, prefix: string, on: OnStep) =>
  change(project, prefix, on, HELD_COMMAND, "A person allowed its command", (_, attempt) => ({
    state: "pending",
    need: null,
    reason: null,
    startedAt: null,
    waitingSince: null,
    waitedMs: 0,
    item: { value: { ...rerunOf(attempt), rights: "allowed" } },
  }));

export const ruleStep = (project: Project, prefix: string, { status, note, ...on }: NewRuling) =>
  change(project, prefix, on, ANY, `A person ruled it ${status}`, () => ({
    ruling: { status, note: note?.trim() || undefined },
  }));

export const takeOver = (project: Project, prefix: string, on: OnStep) =>
  change(project, prefix, on, WITH_AGENT, "A person took it over", () => ({ isTakenOver: true }));

export function handBack(project: Project, prefix: string, on: OnStep) {
  const target: Target = { fits: ({ attempt }) => attempt.isTakenOver, lacking: "has been taken over" };
  return change(project, prefix, on, target, "It was handed back", ({ now }) => ({
    isTakenOver: false,
    handedBackAt: now,
  }));
}

const ASKING: Target = {
  fits: ({ agent, attempt }) => agent !== undefined && !agent.isShell && attempt.need !== null,
  lacking: "has an agent that waits for an answer",
};

const NOT_OPEN = "Nothing was recorded: that question has been answered, or is no longer asked. Look again.";

/** The answer and its decision are one write. The engine tells the agent, so a crash loses neither. */
function answerQuestion(writer: Writer, prefix: string, { text, question: named, accept, ...on }: Answer) {
  const { db, now } = writer;
  const { run, active } = positionOf(db, prefix);
  refuseIfEnded(run);
  const isNamed = (working: Working) => openQuestion(working)?.id === named;
  if (named !== undefined && !active.some(isNamed)) throw new MusterError("refused", NOT_OPEN);
  const working = pick(db, prefix, on, {
    fits: (one) => (named === undefined ? openQuestion(one) !== undefined : isNamed(one)),
    lacking: "has an open question with a recommended answer",
  });
  const { attempt } = working;
  const question = present(openQuestion(working));
  const answer = accept ? question.recommended.answer : text;
  const decision = answer && recordAnswer(writer, question, answer, ticketIfAny(db, run.ticket)?.id ?? null);
  writer.update("attempt", attempt, {
    answers: [...attempt.answers, { question, answer, decision, at: now, toldAt: [] }],
    ...withEvent(writer, attempt, answer ? `A person answered: ${answer}` : "A person ended the questions"),
  });
  return run.id;
}

/** The answer goes to the same agent: typed into it or, if it has exited, as the start of its next turn. */
export async function answerStep(project: Project, prefix: string, answer: Answer) {
  const { store } = project;
  const { text } = answer;
  const asking = text && !answer.question ? store.read((db) => pick(db, prefix, answer, ASKING)) : undefined;
  if (!text || !asking || (asking.attempt.need === "answers" && questionOf(asking))) {
    const write = (writer: Writer) => answerQuestion(writer, prefix, answer);
    return onceUnderWay(project, await store.write(PERSON, write, { durable: true }));
  }
  const { attempt, agent } = asking;
  const { id, alive, dialog } = present(agent);
  // Muster's own words come first, since a CLI runs a message that starts with "!" or "/" as a command.
  const message = `A person answers:\n${text}`;
  if (alive)
    await sendToAgent(project, id, dialog ? { text, mayAnswer: true } : { text: message, mayAnswer: false });
  else await resumeAgent(project, id, message);
  await store.write(PERSON, (writer) => {
    const row = attemptRow(writer.db, attempt.id);
    const said = dialog === "secret" ? "" : `: ${text}`;
    writer.update("attempt", row, withEvent(writer, row, `A person answered${said}`));
  });
  return onceUnderWay(project, attempt.run);
}
