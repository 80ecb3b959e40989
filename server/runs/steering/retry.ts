import { and, eq, gt, isNotNull } from "drizzle-orm";
import { everyStep, type Fixer, membersOf, type Step } from "../../../shared/combo.ts";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { hasPassed, isActive, type Retry, type Run } from "../../../shared/run.ts";
import type { Project } from "../../agents/project.ts";
import { liveAgentRows } from "../../agents/queries.ts";
import { refuseIfOwnedByAnother } from "../../record/claims.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { attempts } from "../../store/tables/project-tables.ts";
import { restoreFiles } from "../../worktrees/snapshots/restore.ts";
import { ensureWorktree } from "../../worktrees/worktrees.ts";
import { fixerOf } from "../engine/conclude.ts";
import { addAttempt, supersede, withEvent } from "../engine/log.ts";
import { budgetReached, holds, type Position, placeOf, positionOf, stageOf } from "../engine/position.ts";
import { lookAtFiles } from "../files.ts";
import { freeze, refuseProblems } from "../freeze.ts";
import { attemptRows, folderOf, type Outline, type RunRow, wholeAttempts } from "../queries.ts";
import { onceUnderWay, stopRun } from "./control.ts";
import { refuseIfOfAnother, refuseIfOfRequest, reopen } from "./reopen.ts";

/** The step that a retry is about. Without `from`, that is the first that did not succeed, or its fixer. */
function targetOf(position: Position, from: string | undefined) {
  const all = everyStep(position.run.combo.steps);
  const stage = stageOf(position);
  const failed = from === undefined ? stage?.attempts.find((attempt) => !hasPassed(attempt)) : undefined;
  const name = from ?? failed?.step ?? stage?.step.name;
  if (name === undefined)
    throw new MusterError("refused", "Every step has succeeded. Name the one to go on from (--from STEP).");
  const step = all.find((other) => other.name === name);
  if (!step)
    throw new MusterError(
      "not-found",
      `The run has no step "${name}". Its steps are: ${all.map((other) => other.name).join(", ")}.`,
    );
  const reached = stage ? placeOf(position.run.combo.steps, stage.step.name) : Infinity;
  if (placeOf(position.run.combo.steps, name) > reached)
    throw new MusterError(
      "refused",
      `The run has not reached "${name}", and no step is left out. Retry from "${stage?.step.name}" or earlier.`,
    );
  return { step, isFix: failed?.isFix ?? false };
}

type Target = ReturnType<typeof targetOf>;

function changedStep({ step, isFix }: Target, { prompt, provider, model, mode, command }: Retry): Step {
  // A model belongs to its provider. The mode carries over, so that a provider without it is an error.
  const launch = <T extends Fixer>(old: T): T => ({
    ...old,
    prompt: prompt ?? old.prompt,
    provider: provider ?? old.provider,
    mode: mode ?? old.mode,
    model: model ?? (provider === undefined || provider === old.provider ? old.model : undefined),
  });
  const changesLaunch = (provider ?? model ?? mode) !== undefined;
  if (isFix && step.onFail?.fix && command === undefined)
    return { ...step, onFail: { ...step.onFail, fix: launch(step.onFail.fix) } };
  if (step.kind === "agent" && command === undefined) return launch(step);
  if (step.kind === "approval" && !changesLaunch && command === undefined) return { ...step, prompt };
  if (step.kind === "check" && !isFix && !changesLaunch && prompt === undefined)
    return { ...step, command, builtin: undefined };
  throw new MusterError(
    "invalid",
    `That change does not fit "${step.name}". An agent step takes a prompt, provider, model or mode, and a check a command.`,
  );
}

async function changedCombo(project: Project, run: RunRow, target: Target, request: Retry) {
  const { prompt, provider, model, mode, command, budget = run.combo.budget } = request;
  if ((prompt ?? provider ?? model ?? mode ?? command) === undefined)
    return { combo: { ...run.combo, budget }, skills: run.skills };
  const { name } = target.step;
  const swap = <S extends Step>(step: S) => (step.name === name ? (changedStep(target, request) as S) : step);
  const steps = run.combo.steps.map((step) =>
    swap(step.kind === "parallel" ? { ...step, steps: step.steps.map(swap) } : step),
  );
  const { combo, skills, problems } = await freeze(
    project,
    { ...run.combo, budget, steps },
    { hasTicket: run.ticket !== null },
  );
  refuseProblems(problems.filter(({ step }) => step && placeOf(steps, step) === placeOf(steps, name)));
  return { combo, skills: { ...skills, ...run.skills } };
}

/** What a step that could not begin would have found. Unknown once an own tree has been applied. */
function lastSeenFiles(db: Db, run: RunRow, earlier: Outline[]) {
  if (earlier.some(({ tree }) => tree === "own")) return undefined;
  return (
    wholeAttempts(db, earlier).findLast(({ tree, after }) => tree === "run" && after)?.after ?? run.start
  );
}

/** The files as the step first found them, since the steps before it last ran. */
function filesBefore(db: Db, { run, attempts: standing }: Position, name: string) {
  const { steps } = run.combo;
  const place = placeOf(steps, name);
  const earlier = standing.filter(({ step, isFix }) => !isFix && placeOf(steps, step) < place);
  const after = earlier.at(-1)?.number ?? 0;
  const tries = attemptRows(
    db,
    and(eq(attempts.run, run.id), gt(attempts.number, after), isNotNull(attempts.before)),
  );
  const first = tries.find(({ step, tree }) => placeOf(steps, step) === place && tree !== "empty");
  const found = first?.before ?? lastSeenFiles(db, run, earlier);
  if (!found)
    throw new MusterError(
      "refused",
      `There is no record of the files before "${name}". Retry without restoring them.`,
    );
  return found;
}

async function restore(project: Project, run: RunRow, name: string) {
  const { folder, files, other } = project.store.read((db) => {
    const folder = folderOf(db, project.root, run);
    const other = liveAgentRows(db).find(({ cwd, isShell, run }) => cwd === folder && (!isShell || run));
    return { folder, other, files: filesBefore(db, positionOf(db, run.id), name) };
  });
  if (other)
    throw new MusterError(
      "refused",
      `"${other.name}" is working in the same folder. Stop it before the files are restored.`,
    );
  if (run.worktree)
    await ensureWorktree(project, { id: run.worktree, kind: "branch", name: run.name, source: project.root });
  const { savedAs } = await restoreFiles(project, folder, files);
  await lookAtFiles(project, run.id, folder);
  return `The files were put back as they were before "${name}". ${savedAs}`;
}

/** From a named step, all from there on is done again. Otherwise only what an agent has not yet done well. */
function replaceAttempts(writer: Writer, position: Position, { step }: Target, isWhole: boolean) {
  const { run, attempts: standing } = position;
  const { steps } = run.combo;
  const place = placeOf(steps, step.name);
  const stage = stageOf(position);
  const isDropped = (attempt: Outline) =>
    isWhole &&
    (placeOf(steps, attempt.step) > place ||
      holds(step, attempt.step) ||
      (attempt.isFix && !hasPassed(attempt)));
  supersede(writer, standing.filter(isDropped));
  if (!stage || placeOf(steps, stage.step.name) !== place) return;

  const left = stage.attempts.filter((attempt) => !isDropped(attempt));
  const isCheck = ({ step: name, isFix }: Outline) =>
    !isFix && membersOf(stage.step).some((member) => member.name === name && member.kind === "check");
  const again = left.filter((attempt) => !hasPassed(attempt) || isCheck(attempt));
  supersede(writer, again);
  const rows = wholeAttempts(writer.db, again);
  for (const { step: name, isFix, isBlind, lane, label, item } of rows) {
    const definition = isFix
      ? fixerOf(run.combo, name)
      : membersOf(stage.step).find((member) => member.name === name);
    // The others are written down anew when their step is entered.
    if (definition && (isFix || (item && definition.kind !== "approval")))
      addAttempt(writer, run, definition, { step: name, isFix, isBlind, lane, label, item });
  }
}

export async function retryRun(project: Project, prefix: string, request: Retry): Promise<Run> {
  const { store } = project;
  const first = store.read((db) => positionOf(db, prefix));
  const { run } = first;
  refuseIfOfAnother(project, run);
  refuseIfOfRequest(run);
  const target = targetOf(first, request.from);
  const { name } = target.step;
  const { combo, skills } = await changedCombo(project, run, target, request);
  store.read((db) => {
    const reached = budgetReached(db, { ...run, combo }, Date.now());
    if (reached) throw new MusterError("refused", `${reached}. Retry with a larger one.`);
    const ticket = ticketIfAny(db, run.ticket);
    if (ticket) refuseIfOwnedByAnother(ticket, run);
    if (request.restore) filesBefore(db, first, name);
  });

  if (isActive(run)) await stopRun(project, run.id);
  const restored = request.restore ? await restore(project, run, name) : undefined;
  const begin = (writer: Writer) => {
    const fresh = positionOf(writer.db, run.id);
    if (isActive(fresh.run)) throw new MusterError("refused", "The run is still going. Stop it, then retry.");
    // Restored files no longer hold what a group's other members did.
    const whole = restored
      ? { ...target, step: combo.steps[placeOf(combo.steps, name)] ?? target.step }
      : target;
    replaceAttempts(
      writer,
      { ...fresh, run: { ...fresh.run, combo } },
      whole,
      request.from !== undefined || restored !== undefined,
    );
    const event = [`A person retried from "${name}".`, restored].filter(Boolean).join(" ");
    const { [name]: _label, ...otherLabels } = fresh.run.labels;
    writer.update("run", fresh.run, {
      combo,
      skills,
      rounds: {},
      ...withEvent(writer, fresh.run, event),
      ...(request.from !== undefined && { sentBackBy: [] }),
      ...(request.provider && { labels: otherLabels }),
    });
    reopen(writer, fresh.run);
  };
  await store.write(PERSON, begin, { durable: true });
  return onceUnderWay(project, run.id);
}
