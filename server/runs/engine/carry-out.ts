import { messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { sendToAgent, stopAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import type { AgentRow } from "../../agents/queries.ts";
import { syncAgent } from "../../agents/sync.ts";
import { readTail } from "../../agents/tail/read-tail.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { checksDue, verdictOfAttempt } from "../checks/project-checks.ts";
import { concludeAttempt, verdictOfRerun } from "../checks/rerun-outcome.ts";
import { recentFiles } from "../files.ts";
import { wordsFor } from "../prompts/questions.ts";
import { REMINDER } from "../prompts/step-prompt.ts";
import { attemptRow, folderOf, type RunRow } from "../queries.ts";
import { resumeAgent } from "../steering/carry-on.ts";
import { beginAttempt, prepareAttempt } from "./begin.ts";
import { endRun, handOver, sendBack } from "./conclude.ts";
import { enter } from "./enter.ts";
import { type Ending, perform, readEnding, tailCharsOf } from "./finish.ts";
import { applyOwnTrees, Conflict, failConflicting, markGathered } from "./gather.ts";
import { recordWait, withEvent } from "./log.ts";
import { type Move, nextMoves } from "./next-move.ts";
import { type Position, positionOf, workingOn } from "./position.ts";

/** Moves with the same subject are made one at a time. */
export const subjectOf = (run: string, move: Move) =>
  "attempt" in move ? move.attempt : `${run}/${move.kind === "stand" ? "standing" : "step"}`;

/** Writes only if the move is still the right one, and gives it as it now stands. */
function guarded<M extends Move>({ store }: Project, { run }: Position, move: M) {
  const isSame = (other: Move): other is M =>
    other.kind === move.kind && subjectOf(run.id, other) === subjectOf(run.id, move);
  return <T>(change: (writer: Writer, fresh: Position, move: M) => T, durable = false) =>
    store.write(
      MUSTER,
      (writer) => {
        const fresh = positionOf(writer.db, run.id, writer.now);
        const still = nextMoves(fresh, writer.now).find(isSame);
        return still && change(writer, fresh, still);
      },
      { durable },
    );
}

const filesAtEnd = (project: Project, run: RunRow) =>
  recentFiles(
    project,
    run.id,
    project.store.read((db) => folderOf(db, project.root, run)),
  );

const failure = (error: unknown) => ({ state: "failed", reason: messageOf(error) }) as const;

/** Not awaited, so that the step can be stopped meanwhile. What does not arrive ends in a wait for a person. */
function tell(project: Project, { id, alive }: AgentRow, text: string) {
  const sent = alive ? sendToAgent(project, id, { text, mayAnswer: false }) : resumeAgent(project, id, text);
  sent.catch(() => {});
}

async function moveAttempt(
  project: Project,
  position: Position,
  move: Extract<Move, { attempt: string }>,
  signal: AbortSignal,
) {
  const { run } = position;
  const working = project.store.read((db) => workingOn(db, attemptRow(db, move.attempt)));
  const { attempt, agent } = working;
  const write = guarded(project, position, move);
  const rowIn = ({ db }: Writer) => attemptRow(db, attempt.id);
  const end = ({ outcome, fields, alongside }: Ending) =>
    write((writer) => {
      alongside?.(writer);
      concludeAttempt(writer, rowIn(writer), outcome, fields);
    });
  const fail = (error: unknown) => end({ outcome: failure(error), fields: {} });

  switch (move.kind) {
    case "begin": {
      const started = await prepareAttempt(project, position, attempt)
        .then((ready) =>
          write((writer, fresh) => beginAttempt(writer, project, fresh, rowIn(writer), ready), true),
        )
        .catch(fail);
      return started && syncAgent(project, started);
    }
    case "perform":
      return perform(project, run, attempt, signal).then(
        (ending) => (signal.aborted ? undefined : end(ending)),
        (error) => (signal.aborted ? undefined : fail(error)),
      );
    case "remind": {
      const isRecorded = await write((writer) => {
        const row = rowIn(writer);
        writer.update("attempt", row, {
          remindedAt: writer.now,
          ...withEvent(writer, row, "Reminded to report a result"),
        });
        return true;
      }, true);
      return isRecorded && tell(project, present(agent), REMINDER);
    }
    case "tell": {
      const words = await write((writer) => {
        const row = rowIn(writer);
        const last = present(row.answers.at(-1));
        const answers = row.answers.with(-1, { ...last, toldAt: [...last.toldAt, writer.now] });
        writer.update("attempt", row, { answers });
        return wordsFor(writer.db, run.id, last);
      }, true);
      return words && tell(project, present(agent), words);
    }
    case "cut-short":
      return write((writer) => writer.update("attempt", rowIn(writer), { cutShort: move.why }));
    case "stop-agent": {
      // A full-screen CLI takes its screen with it when it exits.
      const tail = await readTail(project, present(agent), tailCharsOf(attempt));
      const isStill = await write((writer) => {
        writer.update("attempt", rowIn(writer), { tail });
        return true;
      });
      return isStill && stopAgent(project, present(agent).id, move.by);
    }
    case "finish": {
      const { fields, outcome } = await readEnding(project, run, working, move);
      const judge =
        (await verdictOfAttempt(project, run, working, fields)) ??
        (await verdictOfRerun(project, run, working, fields));
      const writeEnd = guarded(project, position, move);
      return writeEnd((writer, _, still) => {
        judge?.(writer);
        concludeAttempt(writer, rowIn(writer), (still.state === move.state && outcome) || still, fields);
      });
    }
  }
}

export function carryOut(
  project: Project,
  position: Position,
  move: Move,
  signal: AbortSignal,
): Promise<unknown> {
  const writeFor = <M extends Move>(still: M) => guarded(project, position, still);
  switch (move.kind) {
    case "stand":
      return writeFor(move)((writer, { run }, { run: standing, attempts }) => {
        for (const { attempt, wait } of attempts) recordWait(writer, attempt, wait);
        if (standing.state !== run.state || standing.reason !== run.reason)
          writer.update("run", run, { ...standing, since: writer.now });
      });
    case "enter":
      return checksDue(project, position.run, move.stage).then((due) =>
        writeFor(move)((writer, { run }, { stage }) => enter(writer, run, stage, due)),
      );
    case "gather":
      return applyOwnTrees(project, position.run, move.stage).then(
        // Whatever was asked meanwhile, the files have changed.
        (apart) =>
          project.store.write(MUSTER, (writer) => markGathered(writer, position.run, apart), {
            durable: true,
          }),
        (error) =>
          writeFor(move)((writer, { run }, { stage }) => {
            const isHandled = error instanceof Conflict && failConflicting(writer, stage, error);
            if (!isHandled) endRun(writer, run, stage, failure(error));
          }),
      );
    case "send-back":
      return writeFor(move)((writer, fresh, { stage, owner, onFail }) =>
        sendBack(writer, fresh, stage, owner, onFail),
      );
    case "hand-over":
      return writeFor(move)((writer, fresh, { stage, onFail }) => handOver(writer, fresh, stage, onFail));
    case "end-run":
      return filesAtEnd(project, position.run).then((end) =>
        writeFor(move)((writer, { run }, outcome) => {
          writer.update("run", run, { end });
          endRun(writer, run, outcome.stage, outcome);
        }),
      );
    default:
      return moveAttempt(project, position, move, signal);
  }
}
