import { randomUUID } from "node:crypto";
import type { Check } from "../../../shared/check.ts";
import type { CheckRun, CheckRunStep } from "../../../shared/check-run.ts";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline, named } from "../../../shared/text.ts";
import { type Code, isSameCode, isSameWork, type Work } from "../../../shared/work.ts";
import { stopAgent } from "../../agents/control.ts";
import type { Project } from "../../agents/project.ts";
import { agentRow } from "../../agents/queries.ts";
import { fetchLatest } from "../../agents/remotes/remote-git.ts";
import { codeOf } from "../../agents/work.ts";
import { projectConfig } from "../../config/settings.ts";
import type { Writer } from "../../store/history.ts";
import { waitFor } from "../../store/project-store.ts";
import { mergedTree } from "../../worktrees/git/merging.ts";
import { calledFor, configRefusal } from "./check-config.ts";
import { supplyFor } from "./check-packages.ts";
import { type CheckRunRow, checkRunRow, checkRunsOf, openCheckRuns, toCheckRun } from "./check-queries.ts";
import { checksOf } from "./row-checks.ts";
import { concludeChecks } from "./watch-checks.ts";

const RUNS_LOOKED_BACK = 20;

/** Those of the work's checks that this change calls for. */
export const checksFor = (project: Project, work: Work, code: Code): Promise<Check[]> =>
  calledFor(project, checksOf(project, work), code);

function runnableChecks(project: Project, work: Work, only: string[] = []) {
  const refusal = configRefusal(project);
  if (refusal) throw new MusterError("refused", refusal);
  const checks = checksOf(project, work);
  if (checks.length === 0)
    throw new MusterError(
      "refused",
      'This project has no checks. Add some in Settings, or with "muster checks propose".',
    );
  const names = checks.map(({ name }) => name);
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new MusterError(
      "not-found",
      `There is no check "${headline(unknown, 80)}". There are: ${named(names)}.`,
    );
  return only.length > 0 ? checks.filter(({ name }) => only.includes(name)) : checks;
}

async function cleanMerge(project: Project, { title, baseBranch }: Work, code: Code) {
  const { tree, conflicts } = await mergedTree(project, code);
  if (conflicts.length === 0) return tree;
  throw new MusterError(
    "refused",
    `No check ran: "${headline(title, 80)}" conflicts with ${baseBranch} in ${named(conflicts)}. Bring it up to date first.`,
  );
}

const commandsIn = (steps: CheckRunStep[]) =>
  JSON.stringify(
    steps.filter(({ isSetup }) => !isSetup).map(({ name, command, folder }) => [name, command, folder]),
  );

/** A run on files that have changed since is of no more use, and an old failure need not be looked at again. */
function supersede(writer: Writer, earlier: CheckRunRow[], code: Code, checks: Check[]) {
  for (const run of earlier) {
    if (!isSameWork(run, code))
      concludeChecks(writer, run.id, "stopped", "The work changed, and is being checked again.");
    for (const { agent, passed, isSetup, name } of run.steps) {
      const isRepeated = isSetup || checks.some((check) => check.name === name);
      const row = agent && !passed && isRepeated ? agentRow(writer.db, agent) : undefined;
      if (row && !row.alive && (row.dismissedAt ?? 0) < row.since)
        writer.update("agent", row, { dismissedAt: writer.now });
    }
  }
}

const inTurn = createTurns();

/**
 * Records a run of the checks, which `watchChecks` carries out. The same request, made meanwhile, joins it. A caller
 * that has just fetched the base and read the code gives that as `seen`.
 */
export async function startChecks(
  project: Project,
  work: Work,
  only?: string[],
  seen?: Code,
): Promise<CheckRun> {
  const { store } = project;
  const askedAt = Date.now();
  const runnable = runnableChecks(project, work, only);
  const judged = { work: work.key, driver: project.id };
  const run = await inTurn(`${project.id} ${work.key}`, async () => {
    const unfetched = seen ? undefined : await fetchLatest(project, work.baseBranch);
    const { base, head, tree } = seen ?? (await codeOf(project, work));
    const code = { base, head, tree };
    const checks = only?.length ? runnable : await calledFor(project, runnable, code);
    const earlier = store.read((db) => checkRunsOf(db, judged, RUNS_LOOKED_BACK));
    const same = earlier.find(
      (other) =>
        (other.endedAt ?? askedAt) >= askedAt &&
        (other.outcome ?? "finished") === "finished" &&
        isSameCode(other, code) &&
        commandsIn(other.steps) === commandsIn(checks),
    );
    if (same) return same;

    const merged = await cleanMerge(project, work, code);
    const { source, setup, note } = await supplyFor(project, work, code, merged);
    const { teardown } = projectConfig(project).worktree;
    const steps = [
      ...(setup && checks.length > 0 ? [{ name: "Set-up", command: setup, isSetup: true }] : []),
      ...checks.map(({ name, command, folder, minutes }) => ({ name, command, folder, minutes })),
    ];
    const offline =
      unfetched && `${work.baseBranch} could not be fetched, so it is as last seen. ${unfetched}`;
    const notes = [offline, note].flatMap((text) => text || []);
    return store.write(PERSON, (writer) => {
      const id = randomUUID();
      supersede(writer, earlier, code, checks);
      writer.insert("checkRun", {
        id,
        ...judged,
        ...code,
        title: work.title,
        merged,
        source,
        steps,
        notes,
        teardown: setup && teardown ? { command: teardown } : null,
        startedAt: writer.now,
      });
      return checkRunRow(writer.db, id);
    });
  });
  return toCheckRun(run);
}

const ended = ({ store }: Project, id: string) =>
  waitFor(store, (db) => [checkRunRow(db, id)].find(({ endedAt }) => endedAt !== null));

/** Runs the checks on the work merged into its base, and waits. It refuses unless each gave a verdict. */
export async function checkWork(project: Project, work: Work, seen?: Code) {
  const run = await ended(project, (await startChecks(project, work, undefined, seen)).id);
  if (run?.outcome !== "finished")
    throw new MusterError("refused", run?.reason ?? "The checks did not finish.");
}

/** Returns once their commands have ended and their copies are gone. */
export async function stopChecks(project: Project, { key }: Work) {
  const stopped = await project.store.write(PERSON, (writer) => {
    const open = openCheckRuns(writer.db, project.id).filter(({ work }) => work === key);
    for (const { id } of open)
      concludeChecks(writer, id, "stopped", "The checks were stopped before they finished.");
    return open;
  });
  // A teardown that this stop sets off runs to its end. One that was running already is what the person wants stopped.
  for (const { teardown } of stopped) if (teardown?.agent) await stopAgent(project, teardown.agent);
  await Promise.all(stopped.map(({ id }) => ended(project, id)));
  return { stopped: stopped.length };
}
