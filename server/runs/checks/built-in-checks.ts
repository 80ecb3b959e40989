import { isDeepStrictEqual } from "node:util";
import { BUILT_IN_CHECKS, type BuiltInCheck } from "../../../shared/combo.ts";
import { MusterError } from "../../../shared/error.ts";
import { shortId } from "../../../shared/text.ts";
import { CLOSED_STATUSES } from "../../../shared/ticket.ts";
import type { Snapshot } from "../../../shared/worktree.ts";
import type { Project } from "../../agents/project.ts";
import { getTicket, ticketIfAny } from "../../record/ticket-queries.ts";
import { matcherOf } from "../../review/checks/check-paths.ts";
import type { Db } from "../../store/database.ts";
import { filesBetween } from "../../worktrees/snapshots/snapshot.ts";
import type { RunRow } from "../queries.ts";

/** What `ticket-unchanged` compares, by the words that name each fact. Work itself moves a ticket among the open columns. */
export function ticketFacts(db: Db, id: string) {
  const wording = (whose: string, of: string) => {
    const { title, description, criteria, paths } = getTicket(db, of);
    const facts = Object.entries({ title, description, criteria, paths });
    return facts.map(([field, value]): [string, unknown] => [`the ${field} of ${whose}`, value]);
  };
  if (!ticketIfAny(db, id)) return { "whether the ticket exists": false };
  const { status, dependsOn } = getTicket(db, id);
  return Object.fromEntries<unknown>([
    ["whether the ticket exists", true],
    ["whether the ticket is open", !CLOSED_STATUSES.includes(status)],
    ["what the ticket depends on", dependsOn.toSorted()],
    ...wording("the ticket", id),
    ...dependsOn.flatMap((other): [string, unknown][] => [
      [`the status of dependency ${shortId(other)}`, getTicket(db, other).status],
      ...wording(`dependency ${shortId(other)}`, other),
    ]),
  ]);
}

function ticketFaults(db: Db, { ticket, ticketAtStart }: RunRow) {
  const facts = Object.entries(ticketFacts(db, ticket ?? ""));
  return facts
    .filter(
      ([name, value]) =>
        ticketAtStart && name in ticketAtStart && !isDeepStrictEqual(value, ticketAtStart[name]),
    )
    .map(([name]) => `Changed since the start: ${name}`);
}

async function pathFaults(
  project: Project,
  run: RunRow,
  check: BuiltInCheck,
  paths: string[],
  now: Snapshot | null,
) {
  if (!run.start || !now) throw new MusterError("unavailable", "Git could not tell which files have changed");
  const files = await filesBetween(project, run.start.tree, now.tree);
  if (check === "paths-changed")
    return paths.filter((path) => !files.some(matcherOf(path))).map((path) => `Not changed: ${path}`);
  const matchers = paths.map(matcherOf);
  return files
    .filter((file) => !matchers.some((fits) => fits(file)))
    .map((file) => `Changed outside: ${file}`);
}

export const describeBuiltIn = (check: BuiltInCheck, paths: string[] = []) =>
  [BUILT_IN_CHECKS[check], paths.join(", ")].filter(Boolean).join(": ");

/** A line for each thing that is wrong. Files are compared with how the run found them. */
export async function builtInFaults(
  project: Project,
  run: RunRow,
  check: BuiltInCheck,
  paths: string[] = [],
  now: Snapshot | null = null,
) {
  if (check === "ticket-unchanged") return project.store.read((db) => ticketFaults(db, run));
  return pathFaults(project, run, check, paths, now);
}
