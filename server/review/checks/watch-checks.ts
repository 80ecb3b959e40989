import { describeExit } from "../../../shared/agent.ts";
import { CHECK_MINUTES } from "../../../shared/check.ts";
import type { CheckRunOutcome, CheckRunStep } from "../../../shared/check-run.ts";
import { messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { headline } from "../../../shared/text.ts";
import { startCommand } from "../../agents/commands.ts";
import { stopAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import { type AgentRow, agentRow, liveAgentRows } from "../../agents/queries.ts";
import { watchForSleep } from "../../agents/sleep.ts";
import { readTail } from "../../agents/tail/read-tail.ts";
import { recordVerdict } from "../../record/verdicts.ts";
import type { Writer } from "../../store/history.ts";
import { worktreeRow } from "../../worktrees/queries.ts";
import { discardWorktree } from "../../worktrees/worktrees.ts";
import { scriptOf } from "./check-config.ts";
import { makeCopy } from "./check-copy.ts";
import { type CheckRunRow, checkRunRow, openCheckRuns } from "./check-queries.ts";
import { checkVerdict, hasEndedByItself } from "./check-verdict.ts";

const TAIL_CHARS = 8000;
const TITLE_CHARS = 60;

const tileName = (name: string, { title }: CheckRunRow) => `${name} · ${headline(title, TITLE_CHARS)}`;

/** The first outcome stays. */
export function concludeChecks(writer: Writer, id: string, outcome: CheckRunOutcome, reason?: string) {
  const run = checkRunRow(writer.db, id);
  if (!run.outcome) writer.update("checkRun", run, { outcome, reason });
}

function amendStep(writer: Writer, id: string, at: number, fields: Partial<CheckRunStep>) {
  const run = checkRunRow(writer.db, id);
  const steps = run.steps.map((step, index) => (index === at ? { ...step, ...fields } : step));
  writer.update("checkRun", run, { steps });
}

async function begin(project: Project, run: CheckRunRow, step: CheckRunStep, at: number) {
  const { store } = project;
  const cwd = at === 0 ? await makeCopy(project, run) : store.read((db) => worktreeRow(db, run.id)).path;
  if (store.read((db) => checkRunRow(db, run.id)).outcome) return;
  await startCommand(
    project,
    { purpose: "check", name: tileName(step.name, run), command: scriptOf(step), cwd, worktree: run.id },
    (writer, agent) => amendStep(writer, run.id, at, { agent }),
  );
}

function whySilent({ name }: CheckRunStep, { state, reason }: AgentRow): [CheckRunOutcome, string] {
  if (state === "stopped") return ["stopped", `"${name}" was stopped before it finished.`];
  if (state === "interrupted") return ["interrupted", `"${name}" was interrupted: ${reason}.`];
  return ["failed", `"${name}" could not start: ${reason}`];
}

async function settle(project: Project, run: CheckRunRow, step: CheckRunStep, at: number, agent: AgentRow) {
  const { store } = project;
  if (!step.isLate && !hasEndedByItself(agent))
    return store.write(MUSTER, (writer) => concludeChecks(writer, run.id, ...whySilent(step, agent)));
  const late = step.isLate && `It has reached its time limit of ${step.minutes ?? CHECK_MINUTES} min`;
  const passed = !late && agent.exitCode === 0;
  const tail = await readTail(project, agent, TAIL_CHARS);
  const judged = { work: run.work, driver: run.driver };
  await store.write(MUSTER, (writer) => {
    const verdict = step.isSetup
      ? undefined
      : recordVerdict(writer, judged, run, {
          ...checkVerdict(step, agent, { tail }),
          ...(late && { passed, summary: late }),
        });
    amendStep(writer, run.id, at, { passed, verdict });
    if (passed || !step.isSetup) return;
    const why = late || (agent.reason ?? `Ended with ${describeExit(agent)}`);
    concludeChecks(
      writer,
      run.id,
      "failed",
      `The set-up command failed on the merge, so no check ran. ${why}`,
    );
  });
}

/** True if it has started. One that cannot start keeps no copy from being removed. */
async function beginTeardown(project: Project, run: CheckRunRow) {
  const { teardown, steps } = run;
  if (!teardown || teardown.agent || !steps[0]?.agent) return false;
  const { path: cwd } = project.store.read((db) => worktreeRow(db, run.id));
  const request = { purpose: "check", name: tileName("Teardown", run), cwd, worktree: run.id } as const;
  return startCommand(project, { ...request, command: teardown.command }, (writer, agent) =>
    writer.update("checkRun", run, { teardown: { ...teardown, agent } }),
  ).then(Boolean, () => false);
}

async function tidy(project: Project, run: CheckRunRow) {
  const { store } = project;
  for (const { id, worktree } of store.read(liveAgentRows))
    if (worktree === run.id) await stopAgent(project, id);
  if (await beginTeardown(project, run)) return;
  await discardWorktree(project, run.id).finally(() =>
    store.write(MUSTER, (writer) => writer.update("checkRun", run, { endedAt: writer.now })),
  );
}

async function cutShort(project: Project, run: CheckRunRow, at: number, agent: AgentRow) {
  await project.store.write(MUSTER, (writer) => amendStep(writer, run.id, at, { isLate: true }));
  await stopAgent(project, agent.id, "run");
}

/** What the rows call for next: nothing while a command runs within its time. */
function nextMove(
  project: Project,
  run: CheckRunRow,
  awakeSince: (at: number) => number,
): (() => Promise<unknown>) | undefined {
  const { store } = project;
  const rowOf = (id: string | undefined) => (id ? store.read((db) => agentRow(db, id)) : undefined);
  if (run.outcome) return rowOf(run.teardown?.agent)?.alive ? undefined : () => tidy(project, run);
  const at = run.steps.findIndex(({ passed }) => passed === undefined);
  const step = run.steps[at];
  if (!step) return () => store.write(MUSTER, (writer) => concludeChecks(writer, run.id, "finished"));
  const agent = rowOf(step.agent);
  if (agent?.alive) {
    const isLate = awakeSince(agent.launchedAt) > (step.minutes ?? CHECK_MINUTES) * 60_000;
    return isLate && !agent.stoppedBy ? () => cutShort(project, run, at, agent) : undefined;
  }
  return () =>
    (agent ? settle(project, run, step, at, agent) : begin(project, run, step, at)).catch((error) =>
      store.write(MUSTER, (writer) => concludeChecks(writer, run.id, "failed", messageOf(error))),
    );
}

/** Carries each run of the checks on from its row, so a restart loses nothing. Returns the way to stop. */
export function watchChecks(project: Project, onError: (error: unknown) => void) {
  const underWay = new Map<string, Promise<unknown>>();
  let isHalted = false;

  const sleptUntil = watchForSleep(Date.now());
  let sleeps: { until: number; ms: number }[] = [];

  function look() {
    const now = Date.now();
    const ms = sleptUntil(now);
    if (ms) sleeps.push({ until: now, ms });
    const awakeSince = (at: number) =>
      sleeps.reduce((left, { until, ms }) => left - Math.max(0, Math.min(ms, until - at)), now - at);
    const open = isHalted ? [] : project.store.read((db) => openCheckRuns(db, project.id));
    if (open.length === 0) sleeps = [];
    for (const run of open) {
      // The runs of one work take turns, so that its latest verdict is that of the latest request.
      const hasTurn = run.outcome || open.find(({ work }) => work === run.work) === run;
      const move = hasTurn && !underWay.has(run.id) && nextMove(project, run, awakeSince);
      if (!move) continue;
      const done = move().finally(() => underWay.delete(run.id));
      underWay.set(run.id, done.then(look).catch(onError));
    }
  }

  function lookSafely() {
    try {
      look();
    } catch (error) {
      if (project.store.isAsOpened()) onError(error);
    }
  }

  const stopWatching = project.store.watch(lookSafely);
  lookSafely();
  return async () => {
    isHalted = true;
    stopWatching();
    await Promise.all(underWay.values());
  };
}
