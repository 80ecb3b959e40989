import { reviewOf } from "../../shared/agent-review.ts";
import { groupBy, ownValue, withoutNulls } from "../../shared/collections.ts";
import { everyStep, type Step } from "../../shared/combo.ts";
import {
  hasPassed,
  isActive,
  type Run,
  type RunStep,
  type RunSummary,
  rejectionBy,
  type StepState,
  type StepSummary,
} from "../../shared/run.ts";
import type { Db } from "../store/database.ts";
import { among, present } from "../store/ids.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { agents } from "../store/tables/project-tables.ts";
import { worktreeRow } from "../worktrees/queries.ts";
import { partialReview } from "./actions/merge-findings.ts";
import { attemptsOf } from "./attempt-view.ts";
import { isApart } from "./engine/position.ts";
import { type Outline, outlinesOf, type RunRow, runRow, runRows, runsById, usageOfRun } from "./queries.ts";

const PRECEDENCE: StepState[] = ["running", "waiting", "interrupted", "stopped", "failed"];

function stateOf(run: RunRow, all: Outline[], isEntered: boolean): StepState {
  // A fixer that has done its work says nothing of the step.
  const own = all.filter((attempt) => !attempt.isFix || !hasPassed(attempt));
  const leading = PRECEDENCE.find((state) => own.some((attempt) => attempt.state === state));
  if (leading) return leading;
  if (own.every(({ state }) => state === "pending")) return "pending";
  if (own.every(({ state }) => state === "skipped")) return "skipped";
  if (isEntered && own.every(hasPassed) && !own.some((attempt) => attempt.tree === "own" && isApart(attempt)))
    return "succeeded";
  return run.state;
}

/** The attempt that speaks for a step. */
const leadOf = <A extends Pick<Outline, "state">>(own: A[]) =>
  own.find(({ state }) => state === "waiting") ??
  own.findLast(({ state }) => state !== "pending" && !hasPassed({ state })) ??
  own.findLast(({ state }) => state !== "pending");

type Exit = Pick<StepSummary, "exitCode" | "signal">;

function summarize(run: RunRow, standing: Outline[], exits: Map<string, Exit>): RunSummary {
  const byStep = groupBy(standing, ({ step }) => step);
  function ofStep(step: Step, isMember = false): StepSummary {
    const { name, kind } = step;
    const members = step.kind === "parallel" ? step.steps : undefined;
    const own = [step, ...(members ?? [])].flatMap((one) => byStep.get(one.name) ?? []);
    const lead = leadOf(own);
    const isEntered = (members ?? []).every((member) => byStep.has(member.name));
    const seen = isMember ? own.map((attempt) => ({ ...attempt, isApplied: true })) : own;
    return {
      name,
      kind,
      state: stateOf(run, seen, isEntered),
      need: lead?.need ?? undefined,
      ...(lead?.agent && { agent: lead.agent, ...exits.get(lead.agent) }),
      round: ownValue(run.rounds, name),
      steps: members?.map((member) => ofStep(member, true)),
    };
  }
  const { id, name, state, since, startedAt, isPaused } = run;
  const hasReviewers = everyStep(run.combo.steps).some((step) => step.kind === "agent" && step.review);
  return {
    id,
    name,
    state,
    since,
    startedAt,
    isPaused,
    reason: run.reason ?? undefined,
    ticket: run.ticket ?? undefined,
    worktree: run.worktree ?? undefined,
    subject: run.subject ?? undefined,
    wave: run.wave ?? undefined,
    request: run.request ?? undefined,
    reviews: run.isReview ? "only" : hasReviewers ? "also" : undefined,
    isRejected: (state === "failed" && run.reason?.startsWith(rejectionBy(name))) || undefined,
    steps: run.combo.steps.map((step) => ofStep(step)),
    active: standing
      .filter(isActive)
      .map(({ id, agent, need, isTakenOver }) => ({ id, isTakenOver, ...withoutNulls({ agent, need }) })),
  };
}

function summarizeAll(db: Db, rows: RunRow[]) {
  const ids = rows.map(({ id }) => id);
  const standing = groupBy(outlinesOf(db, ids), ({ run }) => run);
  const { id, alive, exitCode, signal } = agents;
  const ended = db
    .select({ id, alive, exit: { exitCode, signal } })
    .from(agents)
    .where(among(agents.run, ids))
    .all();
  const exits = new Map(ended.flatMap((row) => (row.alive ? [] : [[row.id, row.exit] as const])));
  return rows.map((run) => summarize(run, standing.get(run.id) ?? [], exits));
}

/** Oldest first. */
export const listRuns = (db: Db, ids?: string[]) =>
  ids?.length === 0 ? [] : summarizeAll(db, ids ? runsById(db, ids) : runRows(db));

export const getRun = ({ read, root }: ProjectStore, prefix: string) =>
  read((db) => wholeRun(db, root, prefix));

function wholeRun(db: Db, root: string, prefix: string): Run {
  const row = runRow(db, prefix);
  const [summary] = summarizeAll(db, [row]);
  const all = attemptsOf(db, row.id);
  const byStep = groupBy(
    all.filter(({ isSuperseded }) => !isSuperseded),
    ({ step }) => step,
  );
  const detailed = (step: StepSummary): RunStep => {
    const { prompt, handoff, result, exitCode = step.exitCode } = leadOf(byStep.get(step.name) ?? []) ?? {};
    const output = { output: handoff?.tail?.text, outputLabel: handoff?.tail?.label };
    return { ...step, prompt, result, exitCode, ...output, steps: step.steps?.map(detailed) };
  };
  const worktree = row.worktree ? worktreeRow(db, row.worktree) : undefined;
  const { combo, inputs, events } = row;
  const { steps, ...rest } = present(summary);
  return {
    ...rest,
    steps: steps.map(detailed),
    cwd: worktree?.path ?? root,
    branch: worktree?.branch ?? undefined,
    combo,
    inputs,
    budget: combo.budget,
    usage: usageOfRun(db, row.id, Date.now()),
    attempts: all,
    review: partialReview(db, row.id) ?? reviewOf(all),
    events,
  };
}
