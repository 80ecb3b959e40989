import { sql } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import { overlapping } from "../../shared/paths.ts";
import { headline, named, shortId } from "../../shared/text.ts";
import type { Obstacles } from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import { prepared } from "../store/prepared.ts";
import { IS_LIVE_WITH_PATHS, tickets } from "../store/tables/project-tables.ts";
import { blockersOf } from "./ticket-queries.ts";

type Work = { id: string; paths: string[] };

const NAMES_SHOWN = 10;

const liveWithPaths = prepared((db) =>
  db
    .select({ id: tickets.id, title: tickets.title, paths: tickets.paths, owner: tickets.owner })
    .from(tickets)
    .where(sql.raw(IS_LIVE_WITH_PATHS)),
);

/** The tickets in progress or claimed that own any of these paths. An owner is not in its own way. */
export function overlapsOf(db: Db, { id, paths }: Work, owner?: string): Obstacles["overlaps"] {
  if (paths.length === 0) return [];
  return liveWithPaths(db)
    .all()
    .filter((other) => other.id !== id && other.owner !== owner)
    .map((other) => ({ id: other.id, title: other.title, paths: overlapping(other.paths, paths) }))
    .filter((other) => other.paths.length > 0);
}

export const obstaclesTo = (db: Db, work: Work, owner?: string): Obstacles => ({
  blockers: blockersOf(db, work.id),
  overlaps: overlapsOf(db, work, owner),
});

const nameOf = ({ id, title }: { id: string; title: string }) => `${shortId(id)} ("${headline(title, 40)}")`;

const listed = (names: string[]) => named(names, NAMES_SHOWN);

export function refuseObstacles(id: string, { blockers, overlaps }: Obstacles, advice: string) {
  const shared = overlaps.map((other) => `${listed(other.paths)} with ${nameOf(other)}`);
  const causes = [
    blockers.length > 0 && `waits for ${listed(blockers.map(nameOf))}`,
    overlaps.length > 0 && `shares paths with live work: ${listed(shared)}`,
  ].filter(Boolean);
  if (causes.length > 0)
    throw new MusterError("refused", `Ticket ${shortId(id)} ${causes.join(", and ")}. ${advice}`);
}
