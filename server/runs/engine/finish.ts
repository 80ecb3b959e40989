import { ownValue } from "../../../shared/collections.ts";
import { TAIL_CHARS } from "../../../shared/combo.ts";
import type { Handoff, Tail } from "../../../shared/handoff.ts";
import { cutAt } from "../../../shared/text.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import type { Project } from "../../agents/project.ts";
import { readTail } from "../../agents/tail/read-tail.ts";
import { tailOf } from "../../agents/tail/tail.ts";
import { present } from "../../store/ids.ts";
import { type Done, PERFORMED } from "../actions/action.ts";
import { builtInFaults, describeBuiltIn } from "../checks/built-in-checks.ts";
import { judgeRerun } from "../checks/rerun-outcome.ts";
import { changedFiles, lookAtFiles } from "../files.ts";
import { valueAt } from "../prompts/values.ts";
import { fillVariables } from "../prompts/variables.ts";
import { type AttemptRow, folderOf, type RunRow, rerunOf } from "../queries.ts";
import type { Outcome } from "./attempt-move.ts";
import { overstepped } from "./bounds.ts";
import type { Working } from "./position.ts";

const TASK_CHARS = 300;

export type Ending = { outcome: Outcome; fields: Partial<AttemptRow> } & Pick<Done, "alongside">;

export const tailCharsOf = ({ definition }: AttemptRow) =>
  ("tailChars" in definition ? definition.tailChars : undefined) ?? TAIL_CHARS;

const ownTail = (attempt: AttemptRow, text: string): Tail =>
  tailOf({ text, complete: true }, tailCharsOf(attempt));

/** Inputs are filled in. What other variables stand for is long, and reaches the receiver in other ways. */
function taskOf({ inputs }: RunRow, { definition, question }: AttemptRow) {
  const textOf = (name: string) => ownValue(inputs, name) ?? `(${name})`;
  const task = (
    definition.kind === "agent" ? fillVariables(definition.prompt ?? "", textOf) : question
  )?.trim();
  return task && task.length > TASK_CHARS ? `${cutAt(task, TASK_CHARS)}…` : task || undefined;
}

const commonFields = (run: RunRow, attempt: AttemptRow, cwd: string, after: Snapshot | null): Handoff => ({
  task: taskOf(run, attempt),
  cwd,
  ruling: attempt.ruling ?? undefined,
  base: (after && run.start?.head) ?? null,
  head: after?.head ?? null,
});

/** Reads what an attempt leaves behind. Its agent has ended, so the files hold still. They may give another `outcome`. */
export async function readEnding(
  project: Project,
  run: RunRow,
  working: Working,
  outcome: Outcome,
): Promise<Partial<Ending> & Pick<Ending, "fields">> {
  const { attempt, agent, result } = working;
  const { definition, before, tree } = attempt;
  const cwd = agent?.cwd ?? project.store.read((db) => folderOf(db, project.root, run));
  const readFiles = async () => {
    const after = tree === "empty" ? null : await lookAtFiles(project, run.id, cwd);
    return { after, changed: await changedFiles(project, before, after) };
  };
  const [{ after, changed }, tail] = await Promise.all([
    readFiles(),
    agent && (attempt.tail ?? readTail(project, agent, tailCharsOf(attempt))),
  ]);
  const check = agent &&
    definition.kind === "check" &&
    definition.command !== undefined && {
      check: {
        command: definition.command,
        exitCode: agent.exitCode,
        signal: agent.signal ?? undefined,
        passed: agent.exitCode === 0 && !agent.stoppedBy,
      },
    };
  const rerun = rerunOf(attempt);
  const judged = agent && rerun && (await judgeRerun(project.home, rerun, agent, outcome));
  const handoff = {
    ...commonFields(run, attempt, cwd, after),
    changed,
    claim: result,
    tail,
    ...check,
    ...(judged && { check: judged.check }),
  };
  const fault =
    outcome.state === "succeeded" && !attempt.ruling && (await overstepped(project, run, attempt, after));
  const endedAt = agent && attempt.waitingSince === null ? agent.since : undefined;
  return {
    outcome: fault ? { state: "failed", reason: fault } : attempt.ruling ? undefined : judged?.outcome,
    fields: { after, handoff, tail: null, endedAt },
  };
}

/** Carries out a built-in check or an action. */
export async function perform(
  project: Project,
  run: RunRow,
  attempt: AttemptRow,
  signal: AbortSignal,
): Promise<Ending> {
  const { definition, before } = attempt;
  const cwd = project.store.read((db) => folderOf(db, project.root, run));
  const ending = (outcome: Outcome, found: Partial<Handoff>) => ({
    outcome,
    fields: { after: before, handoff: { ...commonFields(run, attempt, cwd, before), ...found } },
  });
  if (definition.kind === "action") {
    const input = project.store.read((db) => valueAt(db, run, definition.input ?? ""));
    const action = present(PERFORMED[definition.action]);
    const { data, summary, failure, alongside } = await action({
      project,
      run,
      step: definition,
      input,
      signal,
    });
    const outcome: Outcome = failure ? { state: "failed", reason: failure } : { state: "succeeded" };
    return { ...ending(outcome, { data, tail: ownTail(attempt, summary) }), alongside };
  }
  if (definition.kind !== "check" || !definition.builtin)
    throw new Error("This step has nothing to carry out.");
  const faults = await builtInFaults(project, run, definition.builtin, definition.paths, before);
  const passed = faults.length === 0;
  const more = faults.length > 1 ? `, and ${faults.length - 1} more` : "";
  return ending(passed ? { state: "succeeded" } : { state: "failed", reason: `${faults[0]}${more}` }, {
    check: {
      command: describeBuiltIn(definition.builtin, definition.paths),
      exitCode: passed ? 0 : 1,
      passed,
    },
    tail: passed ? undefined : ownTail(attempt, faults.join("\n")),
  });
}
