import { randomUUID } from "node:crypto";
import { PERSON } from "../../shared/history.ts";
import type { Confirmation } from "../../shared/wave/wave.ts";
import type { PlanRow } from "../../shared/wave/wave-plan.ts";
import { refusePlan } from "../../shared/wave/wave-problem.ts";
import type { Project } from "../agents/project.ts";
import { defaultBase } from "../agents/work.ts";
import { getTicket, ticketIfAny, ticketRow } from "../record/ticket-queries.ts";
import { createTicket, updateTicket } from "../record/tickets.ts";
import { historyOf, type Writer } from "../store/history.ts";
import { setAuthorized, wholeWave } from "./authorization.ts";
import { readLearnings } from "./carry-over/learnings.ts";
import { attachDecisions } from "./decisions.ts";
import { contractOf } from "./pilot/row-combo.ts";
import { dismissRun, GOAL_CHANGED, nextRun, standRow } from "./pilot/row-step.ts";
import { authorizeMerge, refuseIfOfAnother, rouse, setPaused } from "./pilot/steer.ts";
import { endOpinion } from "./plan/opinion.ts";
import { problemsOf } from "./plan/problems.ts";
import { isConfirmed, openWave, rowsOfWaves, type StoredRow, type StoredWave } from "./queries.ts";

const ENTRIES_SEARCHED = 100;

const ticketFields = ({ title, goal, paths = [] }: PlanRow) => ({ title, description: goal.outcome, paths });

function ticketFor(writer: Writer, planned: PlanRow, row: StoredRow | undefined) {
  if (planned.ticket) return { ticket: ticketRow(writer.db, planned.ticket).id, ownsTicket: false };
  const own = row?.ownsTicket ? ticketIfAny(writer.db, row.ticket) : undefined;
  const status = own?.status === "discarded" ? ({ status: "backlog" } as const) : undefined;
  // In the backlog, so that no agent claims it ahead of its row.
  const { id } = own
    ? updateTicket(writer, own.id, { ...ticketFields(planned), ...status })
    : createTicket(writer, ticketFields(planned));
  return { ticket: id, ownsTicket: true };
}

function writeRow(writer: Writer, wave: StoredWave, planned: PlanRow, row: StoredRow | undefined) {
  if (row?.landed) return;
  const fields = { ...ticketFor(writer, planned, row), verify: planned.goal.verify ?? [] };
  const task = planned.on && planned.isBuilt ? "recheck" : "build";
  if (row?.state === "blocked" && row.contract !== contractOf(wave.plan, planned))
    return standRow(writer, row.id, {
      ...fields,
      ...(row.branch ? nextRun("build", GOAL_CHANGED) : nextRun(task)),
    });
  if (row) return writer.update("waveRow", row, { ...fields, ...(!row.branch && { task }) });
  writer.insert("waveRow", {
    id: randomUUID(),
    wave: wave.id,
    key: planned.id,
    ...fields,
    state: "pending",
    task,
    since: writer.now,
  });
}

/** Among the wave's tickets the plan's dependencies hold. Those on other tickets stay. */
function writeDependencies(writer: Writer, wave: StoredWave) {
  const rows = rowsOfWaves(writer.db, [wave.id]);
  const ticketOf = new Map(
    rows.flatMap(({ key, ticket }) => (ticketIfAny(writer.db, ticket) ? [[key, ticket]] : [])),
  );
  const ofWave = new Set(ticketOf.values());
  const wanted = wave.plan.rows.flatMap(({ id, dependsOn }) => {
    const ticket = ticketOf.get(id);
    if (!ticket) return [];
    const [had, planned] = [
      getTicket(writer.db, ticket).dependsOn,
      dependsOn.flatMap((key) => ticketOf.get(key) ?? []),
    ];
    return { ticket, planned, kept: had.filter((other) => !ofWave.has(other) || planned.includes(other)) };
  });
  // Dropped first, so that one which has been turned round is never a cycle.
  for (const { ticket, kept } of wanted) updateTicket(writer, ticket, { dependsOn: kept });
  for (const { ticket, kept, planned } of wanted)
    updateTicket(writer, ticket, { dependsOn: [...kept, ...planned] });
}

/** Its work will not land, so nothing is left to review. What a person has put there since stays. */
function shelve(writer: Writer, { key, branch, ticket }: StoredRow) {
  const row = ticketIfAny(writer.db, ticket);
  if (row?.status !== "in_review" || row.owner) return;
  const move = historyOf(writer.db, ticket, ENTRIES_SEARCHED).find(({ after }) => after?.status);
  if (move?.actorKind === "person") return;
  updateTicket(writer, ticket, { status: "backlog" });
  writer.update("ticket", row, { released: `Row ${key} has left its wave. Its work is on ${branch}` });
}

function writeRows(writer: Writer, wave: StoredWave) {
  const rows = new Map(rowsOfWaves(writer.db, [wave.id]).map((row) => [row.key, row]));
  for (const planned of wave.plan.rows) {
    writeRow(writer, wave, planned, rows.get(planned.id));
    rows.delete(planned.id);
  }
  writeDependencies(writer, wave);
  for (const { run } of rows.values()) if (run) dismissRun(writer, run);
  for (const { ownsTicket, ticket, branch } of rows.values())
    if (ownsTicket && !branch && ticketIfAny(writer.db, ticket)?.status === "backlog")
      updateTicket(writer, ticket, { status: "discarded" });
  const planned = rowsOfWaves(writer.db, [wave.id]).flatMap(({ key, ticket }) =>
    rows.has(key) ? [] : ticket,
  );
  for (const row of rows.values())
    if (row.branch && !row.landed && !planned.includes(row.ticket)) shelve(writer, row);
}

/** A person's yes to this version of the plan. Merging is authorized anew for each version. */
export async function confirmWave(
  project: Project,
  prefix: string,
  { version, authorizeMerge: mayMerge }: Confirmation,
) {
  const { store } = project;
  const seen = store.read((db) => openWave(db, prefix, version));
  const { id, plan } = seen;
  refuseIfOfAnother(project, seen);
  if (isConfirmed(seen)) {
    if (mayMerge !== undefined) await authorizeMerge(project, id, mayMerge);
    return seen.isPaused ? setPaused(project, id, false) : id;
  }
  refusePlan(await problemsOf(project, plan, id));
  const base = seen.base ?? plan.base ?? (await defaultBase(project));
  const learnings = seen.state === "draft" ? readLearnings(project) : undefined;
  await project.host();
  await setAuthorized(project, [wholeWave({ ...seen, base })], mayMerge ?? false);
  const confirm = (writer: Writer) => {
    const wave = openWave(writer.db, id, seen.version);
    if (isConfirmed(wave)) return;
    writeRows(writer, wave);
    attachDecisions(writer, wave);
    writer.update("wave", wave, { driver: project.id, confirmedVersion: wave.version, base, learnings });
    rouse(writer, id);
  };
  await store.write(PERSON, confirm, { durable: true });
  await endOpinion(project, seen);
  return id;
}
