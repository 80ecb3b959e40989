import { existsSync } from "node:fs";
import { join } from "node:path";
import { type AgentStep, everyStep } from "../../../shared/combo.ts";
import { MusterError } from "../../../shared/error.ts";
import type { LaunchChoices } from "../../../shared/preset.ts";
import { invocationIn } from "../../../shared/skill.ts";
import { acceptAgent, type Plan, planAgent } from "../../agents/accept.ts";
import { briefingIfAny, contextAsText } from "../../agents/briefing.ts";
import { asShell } from "../../agents/commands.ts";
import type { Project } from "../../agents/project.ts";
import { canBeBriefed } from "../../providers/command.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { ensureWorktree } from "../../worktrees/worktrees.ts";
import { describeGathered } from "../actions/gather-diff.ts";
import { withinRights } from "../checks/model-command.ts";
import { isAllowed } from "../checks/reruns.ts";
import { describeDiff, recentFiles } from "../files.ts";
import { skillKey } from "../freeze.ts";
import { offerAt } from "../offer.ts";
import { describeAnswers } from "../prompts/questions.ts";
import { receivedBy } from "../prompts/sources.ts";
import { howToRead, stepPrompt } from "../prompts/step-prompt.ts";
import { asEvidence, asOutline, type asText, valueAt } from "../prompts/values.ts";
import { fillVariables, variablesIn } from "../prompts/variables.ts";
import { type AttemptRow, attemptsById, folderOf, type RunRow, rerunOf } from "../queries.ts";
import { isReviewer, readsGathered, underReview } from "../reviewers/reviewer.ts";
import { rowOfRun } from "../row-of-run.ts";
import { laneOfItsOwn } from "./log.ts";
import type { Position } from "./position.ts";

function choicesOf({ definition }: AttemptRow) {
  if (definition.kind === "agent") return definition;
  return definition.kind === "check" && definition.command ? asShell(definition.command) : undefined;
}

async function planAsFrozen(
  project: Project,
  { skills }: RunRow,
  { prompt = "", ...choices }: LaunchChoices,
) {
  const skill = skills[skillKey(choices.provider ?? "", prompt)];
  // A skill's file is not read again, since it may have changed or gone.
  return { ...(await planAgent(project, { ...choices, prompt: skill?.text ?? prompt })), prompt, skill };
}

function rerunAt(project: Project, attempt: AttemptRow) {
  const rerun = rerunOf(attempt);
  const isGranted = rerun && project.store.read((db) => isAllowed(db, attempt.run, rerun.command));
  return rerun && withinRights(project, isGranted ? { ...rerun, rights: "allowed" } : rerun);
}

function gatheredFor({ store }: Project, attempt: AttemptRow) {
  if (!readsGathered(attempt)) return undefined;
  const { gathered } = store.read((db) => underReview(db, attempt.run));
  if (gathered) return gathered;
  throw new MusterError("refused", "No diff has been gathered for it");
}

/** A project's check names its own folder. */
function subfolderOf({ folder, combo }: RunRow, { step, tree, isFix }: AttemptRow) {
  const isProjects = everyStep(combo.steps).some(
    (one) => one.name === step && "builtin" in one && one.builtin,
  );
  return tree === "empty" || (isProjects && !isFix) ? "" : (folder ?? "");
}

/** Gets ready what an attempt needs. All of it may be repeated after a crash. */
export async function prepareAttempt(project: Project, { run, overBudget }: Position, attempt: AttemptRow) {
  const { id, step, tree, definition } = attempt;
  const rerun = await rerunAt(project, attempt);
  const choices = rerun ? asShell(rerun.script) : choicesOf(attempt);
  const gathered = gatheredFor(project, attempt);
  if (overBudget && choices) throw new MusterError("refused", overBudget);
  const folder = project.store.read((db) => folderOf(db, project.root, run));
  if (!existsSync(folder))
    throw new MusterError(
      "not-found",
      `Its worktree ${folder} is gone. To make it again, retry with the files restored`,
    );
  const [plan, ofRun, apart] = await Promise.all([
    choices && planAsFrozen(project, run, choices),
    recentFiles(project, run.id, folder),
    choices && tree !== "run"
      ? ensureWorktree(project, { id, kind: tree, name: step, source: folder, files: gathered?.code })
      : undefined,
  ]);
  const text = plan?.skill?.text ?? ("prompt" in definition ? definition.prompt : undefined) ?? "";
  const diffOfRun = () =>
    variablesIn(text).includes("diff") ? describeDiff(project, run.start, ofRun) : undefined;
  const offer = definition.kind === "approval" && (await offerAt(project, run, step));
  const own = offer || (rerun && { ...rerunOf(attempt), rights: rerun.rights });
  return {
    plan,
    diff: await (gathered && isReviewer(attempt) ? describeGathered(project, gathered) : diffOfRun()),
    item: own ? { value: own } : attempt.item,
    before: apart?.start ?? ofRun,
    cwd: join(apart?.path ?? folder, subfolderOf(run, attempt)),
    worktree: apart?.id ?? run.worktree,
  };
}

type Prepared = Awaited<ReturnType<typeof prepareAttempt>>;

function valuesFor(db: Db, run: RunRow, { item }: AttemptRow, diff: string | undefined, show: typeof asText) {
  return (name: string) => {
    if (name === "diff") return diff;
    if (Object.hasOwn(run.inputs, name)) return run.inputs[name];
    return /^(steps\.|item(\.|$))/.test(name) ? show(valueAt(db, run, name, item)) : undefined;
  };
}

function briefAgent(
  db: Db,
  position: Position,
  attempt: AttemptRow,
  step: AgentStep,
  plan: Plan,
  diff?: string,
) {
  const { run } = position;
  const isBriefed = canBeBriefed(plan.provider, plan.headless) && step.tree !== "empty" && !step.review;
  const received = isBriefed ? receivedBy(db, position, attempt, howToRead(plan.hasMcp)) : [];
  const claims = attemptsById(
    db,
    received.map((entry) => entry.attempt),
  ).flatMap(({ handoff }) => handoff?.claim ?? []);
  const judged = step.review && !run.ticket ? underReview(db, run.id).gathered : undefined;
  const prompt = stepPrompt(plan, {
    combo: run.combo,
    step,
    isFix: attempt.isFix,
    ticket: briefingIfAny(db, (judged ?? run).ticket),
    told: claims.at(-1),
    goal: run.goal ?? undefined,
    learnings: run.learnings ?? undefined,
    answers: (step.tree !== "empty" || step.grills) && describeAnswers(db, run.id),
    handoffs: received.map(({ text }) => text),
    textOf: valuesFor(db, run, attempt, diff, asEvidence),
  });
  return { received, prompt };
}

function askPerson(db: Db, position: Position, attempt: AttemptRow, prompt = "", diff?: string) {
  const ticket = briefingIfAny(db, position.run.ticket);
  const textOf = valuesFor(db, position.run, attempt, diff, asOutline);
  return {
    received: receivedBy(db, position, attempt),
    question: fillVariables(prompt, (name) =>
      name === "ticket" ? ticket && contextAsText(ticket) : textOf(name),
    ),
  };
}

/** The attempt and its agent are recorded together, so a restart neither repeats nor skips it. */
export function beginAttempt(
  writer: Writer,
  project: Project,
  position: Position,
  attempt: AttemptRow,
  { plan, diff, item, before, cwd, worktree }: Prepared,
) {
  const { db, now } = writer;
  const { run } = position;
  const { definition, step, label, lane, isFix, tree } = attempt;
  const begun = { state: "running" as const, since: now, startedAt: now, before, item };
  if (!plan) {
    const asked = definition.kind === "approval" && askPerson(db, position, attempt, definition.prompt, diff);
    writer.update("attempt", attempt, {
      ...begun,
      ...asked,
      ...(rerunOf(attempt) && { lane: laneOfItsOwn(attempt) }),
    });
    return undefined;
  }
  const { received, prompt } =
    definition.kind === "agent"
      ? briefAgent(db, position, attempt, definition, plan, diff)
      : { received: [], prompt: plan.prompt };
  const name = [
    rowOfRun(db, run),
    isFix ? `fix ${step}` : step,
    label,
    (run.isReview || run.wave || run.request) && run.subject,
  ]
    .filter(Boolean)
    .join(" · ");
  const ticket = tree === "empty" ? null : run.ticket;
  const agent = acceptAgent(
    writer,
    project,
    { ...plan, prompt },
    { name, ticket, run: run.id, cwd, lane, worktree },
  );
  const skill = plan.skill && invocationIn(plan.prompt)?.invocation;
  writer.update("attempt", attempt, { ...begun, agent, received, skill });
  return agent;
}
