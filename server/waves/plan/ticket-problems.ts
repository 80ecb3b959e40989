import { and, eq, isNull, ne } from "drizzle-orm";
import { groupBy } from "../../../shared/collections.ts";
import { MusterError } from "../../../shared/error.ts";
import { headline, named, shortId } from "../../../shared/text.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import type { PlanProblem, PlanRow } from "../../../shared/wave/wave-plan.ts";
import { awaitedIds } from "../../record/dependencies.ts";
import { blockersOf, type TicketRow, ticketRow } from "../../record/ticket-queries.ts";
import type { Db } from "../../store/database.ts";
import { among } from "../../store/ids.ts";
import { waveRows, waves } from "../../store/tables/project-tables.ts";
import { rowsOfWaves, type StoredRow } from "../queries.ts";
import { cyclesFrom } from "./order-problems.ts";

type Taken = { row: string; ticket: TicketRow };

const nameOf = ({ id, title }: { id: string; title: string }) => `${shortId(id)} ("${headline(title, 40)}")`;

/** The names of the other open waves that have yet to land these tickets. */
function wavesHolding(db: Db, tickets: string[], wave = "") {
  const holding = db
    .select({ ticket: waveRows.ticket, name: waves.name })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(
      and(
        among(waveRows.ticket, tickets),
        isNull(waveRows.landed),
        ne(waves.id, wave),
        ne(waves.state, "closed"),
      ),
    );
  return new Map(holding.all().map(({ ticket, name }) => [ticket, name]));
}

/**
 * Cycles that need a dependency of the board's. The plan's own are told elsewhere. Between rows that have been
 * confirmed, the board's came from an earlier version of the plan, which this one replaces.
 */
function mixedCycles(db: Db, rows: PlanRow[], taken: Taken[], confirmed: StoredRow[]): PlanProblem[] {
  const ticketOf = new Map([
    ...confirmed.filter(({ ownsTicket }) => ownsTicket).map(({ key, ticket }) => [key, ticket] as const),
    ...taken.map(({ row, ticket }) => [row, ticket.id] as const),
  ]);
  const nodeOf = (row: string) => ticketOf.get(row) ?? `row ${row}`;
  const rowAt = new Map(rows.map((row) => [nodeOf(row.id), row]));
  const planned = (node: string) => rowAt.get(node)?.dependsOn.map(nodeOf) ?? [];
  const settled = new Set(confirmed.map(({ ticket }) => ticket).filter((ticket) => rowAt.has(ticket)));
  const onBoard = (node: string) =>
    awaitedIds(db, node).filter((id) => !settled.has(node) || !settled.has(id));
  const steps = new Map<string, string[]>();
  function stepsFrom(node: string) {
    const known = steps.get(node) ?? [...planned(node), ...onBoard(node)];
    steps.set(node, known);
    return known;
  }
  return cyclesFrom([...ticketOf.values()], stepsFrom)
    .filter((cycle) => cycle.slice(1).some((node, at) => !planned(cycle[at] ?? "").includes(node)))
    .map((cycle) => ({
      rows: cycle.slice(1).flatMap((node) => rowAt.get(node)?.id ?? []),
      message: `With their tickets' dependencies they make a cycle: ${cycle.map((node) => rowAt.get(node)?.id ?? `ticket ${shortId(node)}`).join(" → ")}. Drop one, here or on the board.`,
    }));
}

/** Confirming makes the board follow the plan, among the wave's tickets. */
function droppedDependencies(db: Db, rows: PlanRow[], taken: Taken[]): PlanProblem[] {
  const rowOf = new Map(taken.map(({ row, ticket }) => [ticket.id, row]));
  return taken.flatMap(({ row, ticket }) => {
    const planned = rows.find(({ id }) => id === row)?.dependsOn;
    const dropped = awaitedIds(db, ticket.id)
      .flatMap((id) => rowOf.get(id) ?? [])
      .filter((id) => !planned?.includes(id));
    const message = `On the board its ticket depends on that of ${named(dropped)}, and here it does not. Confirming drops that dependency.`;
    return dropped.length > 0 ? { rows: [row], message, isNote: true } : [];
  });
}

/** About the tickets that these rows name. `wave` is their own. */
export function ticketProblems(db: Db, rows: PlanRow[], wave?: string): PlanProblem[] {
  const problems: PlanProblem[] = [];
  const taken = rows.flatMap(({ id, ticket }): Taken[] => {
    try {
      return ticket ? [{ row: id, ticket: ticketRow(db, ticket) }] : [];
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      problems.push({ rows: [id], message: error.message });
      return [];
    }
  });
  const byTicket = groupBy(taken, ({ ticket }) => ticket.id);
  const holders = wavesHolding(db, [...byTicket.keys()], wave);
  for (const [id, sharing] of byTicket) {
    const ticket = ticketRow(db, id);
    const tell = (words: string, isNote?: true) =>
      problems.push({
        rows: sharing.map(({ row }) => row),
        message: `Ticket ${nameOf(ticket)} ${words}`,
        isNote,
      });
    const outside = blockersOf(db, id).filter((blocker) => !byTicket.has(blocker.id));
    if (sharing.length > 1) tell("is in more than one row. Keep it in one.");
    if (CLOSED_STATUSES.includes(ticket.status)) tell(`is ${ticket.status}. Reopen it, or drop the row.`);
    if (holders.has(id)) tell(`is in the wave "${holders.get(id)}". Close that wave, or drop the row.`);
    if (outside.length > 0) tell(`waits for ${named(outside.map(nameOf), 5)}, outside this wave.`, true);
  }
  return [
    ...problems,
    ...mixedCycles(db, rows, taken, rowsOfWaves(db, wave ? [wave] : [])),
    ...droppedDependencies(db, rows, taken),
  ];
}
