import { MusterError } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import type { Cause } from "../../../shared/wave/wave.ts";
import type { PlanRow } from "../../../shared/wave/wave-plan.ts";
import type { Code } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { findWork } from "../../agents/work.ts";
import { runRow } from "../../runs/queries.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { isAuthorized, oneRow, setAuthorized, wholeWave } from "../authorization.ts";
import { type StoredRow, type StoredWave, storedRow, storedWave } from "../queries.ts";
import { type Standing, whyHeld } from "./schedule.ts";

/** What each of pilot's steps on a row is given. A restart may carry one out again, so each is safe to repeat. */
export type Given = {
  project: Project;
  wave: StoredWave;
  row: StoredRow;
  planned: PlanRow;
  signal: AbortSignal;
};

/** Where a step leaves its row. With `isQueued` it waits for its turn to land; otherwise for a change, or `againInMs`. */
export type Outcome = Standing & Partial<StoredRow> & { isQueued?: boolean; againInMs?: number };

export const blocked = (cause: Cause, reason: string): Outcome => ({ state: "blocked", cause, reason });

export const GOAL_CHANGED = "Its goal has changed since.";

export const nextRun = (task: StoredRow["task"], note: string | null = null) =>
  ({ state: "pending", task, note, run: null, passed: null, committed: null }) as const;

/** A run that its row has left behind needs nobody. */
export const dismissRun = (writer: Writer, id: string) =>
  writer.update("run", runRow(writer.db, id), { dismissedAt: writer.now });

export function standRow(writer: Writer, id: string, standing: Standing & Partial<StoredRow>) {
  const row = storedRow(writer.db, id);
  const fields = { cause: null, reason: null, ...standing };
  const isNews = fields.cause !== row.cause || (fields.state !== row.state && !fields.cause);
  if (row.run && (fields.landed || fields.run === null)) dismissRun(writer, row.run);
  if (!row.landed) writer.update("waveRow", row, { ...fields, since: isNews ? writer.now : row.since });
}

export const amendRow = ({ project, row }: Given, fields: Partial<StoredRow>) =>
  project.store.write(MUSTER, (writer) => writer.update("waveRow", storedRow(writer.db, row.id), fields), {
    durable: true,
  });

/** Takes other code for what the row's run has passed. A person's leave for this one row goes over to it. */
export async function withPassed(given: Given, passed: Code): Promise<Given> {
  const { project, row } = given;
  const changed = { ...row, passed };
  if (isAuthorized(project, oneRow(row))) await setAuthorized(project, [oneRow(changed)], true);
  await amendRow(given, { passed });
  return { ...given, row: changed };
}

export const workOf = ({ project, wave, row }: Pick<Given, "project" | "wave" | "row">) =>
  findWork(project, { work: refOf(present(row.branch ?? undefined)), base: wave.base ?? undefined });

/** The row's branch, if a person has deleted it. */
export const lostBranchOf = async ({ project, row: { branch } }: Pick<Given, "project" | "row">) =>
  branch && !(await commitOf(project.root, refOf(branch))) ? branch : undefined;

/** Whether the wave is still as the step found it, and may go on. */
export function mayGoOn({ project, wave }: Given) {
  const now = project.store.read((db) => storedWave(db, wave.id));
  return now.version === wave.version && now.state !== "closed" && !whyHeld(now);
}

export const mayMerge = (given: Given) =>
  mayGoOn(given) &&
  [wholeWave(given.wave), oneRow(given.row)].some((subject) => isAuthorized(given.project, subject));

/** For the last moment before a merge, since a person may have withdrawn or paused meanwhile. */
export const mergeGuard = (given: Given) => () => {
  if (!mayMerge(given)) throw new MusterError("refused", "The merge was called off.");
};
