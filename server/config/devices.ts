import { randomBytes, randomUUID } from "node:crypto";
import { and, eq, gt, lte } from "drizzle-orm";
import { MusterError } from "../../shared/error.ts";
import type { Database } from "../store/database.ts";
import { sha256 } from "../store/digest.ts";
import { devices, pairingCodes, webhooks } from "../store/home-tables.ts";

export const CODE_MINUTES = 10;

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
export function pair(homeDb: Database, code: string, name: string, now: number, held?: string) {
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
      .values({ id: randomUUID(), tokenHash: sha256(token), name, pairedAt: now })
      .run();
    return token;
  });
}

export const deviceWithToken = (homeDb: Database, token: string) =>
  homeDb.read((db) =>
    db
      .select()
      .from(devices)
      .where(eq(devices.tokenHash, sha256(token)))
      .get(),
  )?.id;

export const listDevices = (homeDb: Database) =>
  homeDb.read((db) =>
    db.select({ id: devices.id, name: devices.name, pairedAt: devices.pairedAt }).from(devices).all(),
  );

export async function revokeDevice(homeDb: Database, id: string) {
  await homeDb.write((db) => db.delete(devices).where(eq(devices.id, id)).run(), { durable: true });
}

/** With the webhooks, whose senders would have given their tokens to whoever held the port. */
export async function revokeEveryDevice(homeDb: Database) {
  await homeDb.write(
    (db) => {
      db.delete(devices).run();
      db.delete(pairingCodes).run();
      db.delete(webhooks).run();
    },
    { durable: true },
  );
}
