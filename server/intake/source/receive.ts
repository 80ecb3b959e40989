import { randomUUID } from "node:crypto";
import { and, count, eq, isNull, ne, sql } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import { CHANNEL_NAMES, type Channel } from "../../../shared/request-source.ts";
import { shortId } from "../../../shared/text.ts";
import { ticketsInHand } from "../../record/claims.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { requestEvents, requests } from "../../store/project-tables.ts";
import { audit } from "../audit.ts";
import type { StoredRequest } from "../queries.ts";
import { restore } from "./discard.ts";
import type { Reading } from "./read.ts";

// Each new request may cost a model call, and each repeat a line of the audit log.
export const MAX_OPEN_UNATTENDED = 100;
export const MAX_REPEATS_LOGGED = 100;

export type Delivery = Pick<StoredRequest, "driver" | "provider"> & { channel: Channel };
export type Receipt = { id: string; isRepeat: boolean };

/** No person is there to see what such a sender does. */
const isUnattended = (channel: Channel) => channel === "webhook" || channel === "agent";

const repeatsOf = (db: Db, request: string) =>
  db
    .select({ count: count() })
    .from(requestEvents)
    .where(and(eq(requestEvents.request, request), eq(requestEvents.action, "repeated")))
    .get()?.count ?? 0;

const openFrom = (db: Db, channel: Channel) =>
  db
    .select({ count: count() })
    .from(requests)
    .where(
      and(
        isNull(requests.deletedAt),
        ne(requests.state, "completed"),
        sql`${requests.origin} ->> 'channel' = ${channel}`,
      ),
    )
    .get()?.count ?? 0;

/** Only a person's own repeat brings back a request that a person discarded. */
function noteRepeat(writer: Writer, request: StoredRequest, { channel, driver }: Delivery) {
  const repeats = isUnattended(channel) ? repeatsOf(writer.db, request.id) + 1 : 0;
  if (repeats > MAX_REPEATS_LOGGED) return;
  const last =
    repeats === MAX_REPEATS_LOGGED ? " Further repeats by the webhook or an agent are not logged." : "";
  audit(writer, request.id, "repeated", `Received it again from ${CHANNEL_NAMES[channel]}.${last}`);
  if (!isUnattended(channel)) restore(writer, request, driver);
}

function insert(writer: Writer, { title, fingerprint, mail, part }: Reading, delivery: Delivery) {
  const { channel, driver, provider } = delivery;
  if (isUnattended(channel) && openFrom(writer.db, channel) >= MAX_OPEN_UNATTENDED) {
    throw new MusterError(
      "refused",
      `${MAX_OPEN_UNATTENDED} requests from ${CHANNEL_NAMES[channel]} are open, which is the limit. A person must complete or discard some first.`,
    );
  }
  const [id, { now }] = [randomUUID(), writer];
  const ticket = ticketsInHand(writer).at(-1)?.id;
  writer.insert("request", {
    ...{ id, driver, provider, fingerprint, title, origin: { channel, ...mail, ticket } },
    ...{ state: "received", since: now, createdAt: now },
  });
  writer.insert("requestPart", { ...part, id: randomUUID(), request: id, kind: "request", at: now });
  const what = part.name ?? "the request";
  const during = ticket ? ` that was working on ticket ${shortId(ticket)}` : "";
  audit(writer, id, "received", `Received ${what} from ${CHANNEL_NAMES[channel]}${during}.`);
  return id;
}

/** The one way in, for every channel. It looks for a repeat under the write lock, so that two at once give one request. */
export const receive = (store: ProjectStore, actor: Actor, reading: Reading, delivery: Delivery) =>
  store.write(
    actor,
    (writer): Receipt => {
      const same = writer.db
        .select()
        .from(requests)
        .where(eq(requests.fingerprint, reading.fingerprint))
        .get();
      if (!same) return { id: insert(writer, reading, delivery), isRepeat: false };
      noteRepeat(writer, same, delivery);
      return { id: same.id, isRepeat: true };
    },
    { durable: true },
  );
