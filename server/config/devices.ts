import { randomBytes, randomUUID } from "node:crypto";
import { and, eq, getTableColumns, gt, lte } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import type { Database, Db } from "../store/database.ts";
import { sha256 } from "../store/digest.ts";
import { oneWithPrefix } from "../store/ids.ts";
import { devices, pairingCodes, webhooks } from "../store/tables/home-tables.ts";

const CODE_MINUTES = 10;
// A page makes many calls a second, and each note of use is a write.
const USE_NOTED_EVERY_MS = 60_000;

const { tokenHash: _hash, ...SHOWN } = getTableColumns(devices);

export const secret = () => randomBytes(32).toString("base64url");

export async function newPairingCode(homeDb: Database, now: number) {
  const code = secret();
  await homeDb.write((db) => {
    db.delete(pairingCodes).where(lte(pairingCodes.expiresAt, now)).run();
    db.insert(pairingCodes)
      .values({ hash: sha256(code), expiresAt: now + CODE_MINUTES * 60_000 })
      .run();
  });
  return code;
}

/** Spends a code on a token for one device. Only the token's hash is kept. A paired device keeps the one it `held`. */
export function pair(
  homeDb: Database,
  { code, name, origin, held }: { code: string; name: string; origin: string; held?: string },
  now: number,
) {
  return homeDb.write((db) => {
    const valid = and(eq(pairingCodes.hash, sha256(code)), gt(pairingCodes.expiresAt, now));
    if (db.delete(pairingCodes).where(valid).run().changes === 0) {
      throw new MusterError(
        "unpaired",
        'This link has been used or has expired. Run "muster link" for a new one.',
      );
    }
    if (held && deviceWithToken(homeDb, held)) return held;
    const token = secret();
    db.insert(devices)
      .values({ id: randomUUID(), tokenHash: sha256(token), name, origin, pairedAt: now })
      .run();
    return token;
  });
}

export const deviceWithToken = (homeDb: Database, token: string) =>
  homeDb.read((db) =>
    db
      .select(SHOWN)
      .from(devices)
      .where(eq(devices.tokenHash, sha256(token)))
      .get(),
  );

export const listDevices = (homeDb: Database) =>
  homeDb.read((db) => db.select(SHOWN).from(devices).orderBy(devices.pairedAt).all());

/** No call waits for this, or fails with it. */
export function noteUse(homeDb: Database, device: { id: string; lastUsedAt?: number | null }, now: number) {
  if (Math.abs(now - (device.lastUsedAt ?? 0)) < USE_NOTED_EVERY_MS) return;
  homeDb
    .write((db) => db.update(devices).set({ lastUsedAt: now }).where(eq(devices.id, device.id)).run())
    .catch(() => {});
}

/** Gives their ids. Unused links end too, since one of these devices may have made them. */
export function deleteDevices(db: Db, which: { id: string } | { origin: string }) {
  db.delete(pairingCodes).run();
  const chosen = "id" in which ? eq(devices.id, which.id) : eq(devices.origin, which.origin);
  const deleted = db.delete(devices).where(chosen).returning({ id: devices.id }).all();
  return deleted.map(({ id }) => id);
}

export async function revokeDevice(homeDb: Database, prefix: string) {
  const device = oneWithPrefix(listDevices(homeDb), prefix, "device");
  await homeDb.write((db) => deleteDevices(db, { id: device.id }), { durable: true });
  return device;
}

function deleteEveryDevice(db: Db) {
  db.delete(pairingCodes).run();
  return db.delete(devices).returning(SHOWN).all();
}

/** Unused links end too, even while nothing is paired. */
export const revokeDevices = (homeDb: Database) => homeDb.write(deleteEveryDevice, { durable: true });

/** With the webhooks, whose senders would have given their tokens to whoever held the port. */
export async function revokeEveryToken(homeDb: Database) {
  await homeDb.write(
    (db) => {
      deleteEveryDevice(db);
      db.delete(webhooks).run();
    },
    { durable: true },
  );
}
