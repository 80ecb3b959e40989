import { eq } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import { parseOrigin } from "../../shared/origin.ts";
import { headline, named } from "../../shared/text.ts";
import type { Database } from "../store/database.ts";
import { origins } from "../store/tables/home-tables.ts";
import { deleteDevices, listDevices, revokeDevice } from "./devices.ts";

/** The addresses of a person's tunnels and proxies, at which Muster answers besides its own. */
export const listOrigins = (homeDb: Database) =>
  homeDb.read((db) => db.select().from(origins).orderBy(origins.addedAt).all());

export async function addOrigin(homeDb: Database, typed: string, now: number) {
  const origin = parseOrigin(typed);
  await homeDb.write((db) => db.insert(origins).values({ origin, addedAt: now }).onConflictDoNothing().run());
  return origin;
}

/** A named origin, given whole or by a host that only one has. */
export function findOrigin(homeDb: Database, typed: string) {
  const all = listOrigins(homeDb).map(({ origin }) => origin);
  const wanted = typed.includes("://") ? parseOrigin(typed) : typed.trim().toLowerCase();
  const [found, ...others] = all.filter((origin) => {
    const { host, hostname } = new URL(origin);
    return [origin, host, hostname].includes(wanted);
  });
  if (found && others.length === 0) return found;
  const shown = headline(typed, 80);
  if (found)
    throw new MusterError("invalid", `"${shown}" fits ${named([found, ...others])}. Give the whole origin.`);
  const known = all.length > 0 ? `Use one of ${named(all)}, or name` : "Name";
  throw new MusterError(
    "not-found",
    `"${shown}" is not a named origin. ${known} it first with "muster origin add".`,
  );
}

/** Its devices go too, since whoever has the name next could read their tokens. */
export async function removeOrigin(homeDb: Database, typed: string) {
  const origin = findOrigin(homeDb, typed);
  const revoked = await homeDb.write(
    (db) => {
      db.delete(origins).where(eq(origins.origin, origin)).run();
      return deleteDevices(db, { origin });
    },
    { durable: true },
  );
  return { origin, revoked };
}

/** Revokes the devices that paired at a port which Muster has left, where another program could read their tokens. */
export async function revokeLeftBehind(homeDb: Database, own: string[]) {
  const served = [...own, ...listOrigins(homeDb).map(({ origin }) => origin)];
  for (const { id, origin } of listDevices(homeDb))
    if (origin && !served.includes(origin)) await revokeDevice(homeDb, id);
}
