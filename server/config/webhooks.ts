import { eq } from "drizzle-orm";
import type { Webhook } from "../../shared/request/request-source.ts";
import type { Database } from "../store/database.ts";
import { sha256 } from "../store/digest.ts";
import { webhooks } from "../store/tables/home-tables.ts";
import { secret } from "./devices.ts";

export const webhookOf = (homeDb: Database, project: string): Webhook => ({
  since:
    homeDb.read((db) => db.select().from(webhooks).where(eq(webhooks.project, project)).get())?.since ?? null,
});

/** Takes the place of the project's earlier token. Only its hash is kept. */
export async function newWebhookToken(homeDb: Database, project: string, since: number) {
  const token = secret();
  const set = { tokenHash: sha256(token), since };
  await homeDb.write(
    (db) =>
      db
        .insert(webhooks)
        .values({ project, ...set })
        .onConflictDoUpdate({ target: webhooks.project, set })
        .run(),
    { durable: true },
  );
  return token;
}

export async function revokeWebhook(homeDb: Database, project: string) {
  await homeDb.write((db) => db.delete(webhooks).where(eq(webhooks.project, project)).run(), {
    durable: true,
  });
}

export const projectWithToken = (homeDb: Database, token: string) =>
  homeDb.read((db) =>
    db
      .select()
      .from(webhooks)
      .where(eq(webhooks.tokenHash, sha256(token)))
      .get(),
  )?.project;
