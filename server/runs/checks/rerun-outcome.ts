import { readFile } from "node:fs/promises";
import type { Rerun } from "../../../shared/action.ts";
import type { CheckResult } from "../../../shared/handoff.ts";
import { headline } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import type { AgentRow } from "../../agents/queries.ts";
import { outputFile } from "../../agents/tail/output.ts";
import { recordVerdict } from "../../record/verdicts.ts";
import { checkVerdict, hasEndedByItself } from "../../review/checks/check-verdict.ts";
import type { Writer } from "../../store/history.ts";
import { baseCommit } from "../../worktrees/git/branches.ts";
import { workOfRun } from "../actions/gather-diff.ts";
import type { Outcome } from "../engine/attempt-move.ts";
import { addAttempt, endAttempt, laneOfItsOwn } from "../engine/log.ts";
import type { Working } from "../engine/position.ts";
import { type AttemptRow, type RunRow, rerunOf, runRow } from "../queries.ts";
import { actionOf } from "../reviewers/reviewer.ts";

// A terminal wraps lines and expands tabs.
const unspaced = (text: string) => text.replace(/\s+/g, "");

/** A command can fail for many reasons, such as a missing tool, so a reproduction must also print its text. */
async function faultOf(home: string, { shows }: Rerun, { id, exitCode }: AgentRow) {
  if (shows === undefined) return exitCode === 0 ? undefined : `It exited with ${exitCode}`;
  if (exitCode === 0) return "Not reproduced: it exited with 0";
  const output = await readFile(outputFile(home, id), "utf8").catch(() => "");
  if (unspaced(output).includes(unspaced(shows))) return undefined;
  return `Not reproduced: it exited with ${exitCode}, but did not print "${headline(shows)}"`;
}

/** What came of a rerun command whose output has been read. `ended` is what its process alone would say. */
export async function judgeRerun(home: string, rerun: Rerun, agent: AgentRow, ended: Outcome) {
  const { exitCode, signal, stoppedBy } = agent;
  const hasExited = exitCode !== null && !stoppedBy;
  const reason = hasExited ? await faultOf(home, rerun, agent) : ended.reason;
  const passed = hasExited && !reason;
  const check: CheckResult = {
    command: rerun.command ?? "",
    exitCode,
    signal: signal ?? undefined,
    passed,
    isReproduction: rerun.shows !== undefined,
  };
  const outcome: Outcome = hasExited ? { state: passed ? "succeeded" : "failed", reason } : ended;
  return { check, outcome };
}

/** The way to record a verify command's result, for the review screen and a pull request's text. It clears no merge. */
export async function verdictOfRerun(
  project: Project,
  run: RunRow,
  { attempt, agent }: Working,
  { handoff }: Partial<AttemptRow>,
) {
  const { step, label, before } = attempt;
  const command = actionOf(attempt) === "rerun" && rerunOf(attempt)?.command;
  if (!command || !agent || !hasEndedByItself(agent) || !before?.head) return undefined;
  const name = [`${run.name}: ${step}`, label].filter(Boolean).join(" · ");
  const verdict = checkVerdict({ name, command }, agent, { tail: handoff?.tail, run: run.id });
  verdict.evidence.isRerun = true;
  try {
    const { key, baseBranch } = await workOfRun(project, run);
    const code = { base: await baseCommit(project.root, baseBranch), head: before.head, tree: before.tree };
    return (writer: Writer) => recordVerdict(writer, { work: key, driver: project.id }, code, verdict);
  } catch {
    // Without a base there is nothing to tie a verdict to.
    return undefined;
  }
}

/** Ends an attempt. A blocker that is not reproduced is neither dropped nor believed: it goes to a person. */
export function concludeAttempt(
  writer: Writer,
  attempt: AttemptRow,
  outcome: Outcome,
  fields: Partial<AttemptRow>,
) {
  const { step, label, definition, isBlind, ruling } = attempt;
  const finding = rerunOf(attempt)?.finding;
  if (finding === undefined || outcome.state !== "failed")
    return endAttempt(writer, attempt, outcome, fields);
  if (ruling) return endAttempt(writer, attempt, { state: "succeeded", reason: "Dismissed" }, fields);
  endAttempt(
    writer,
    attempt,
    { ...outcome, state: "succeeded" },
    { ...fields, decision: "Left to a person" },
  );
  addAttempt(writer, runRow(writer.db, attempt.run), definition, {
    step,
    label,
    isBlind,
    lane: laneOfItsOwn(attempt),
    item: { value: { finding } satisfies Rerun },
  });
}
