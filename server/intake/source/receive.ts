import { randomUUID } from "node:crypto";
import { and, count, eq, isNull, ne, sql } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import { CHANNEL_NAMES, type Channel } from "../../../shared/request/request-source.ts";
import { shortId } from "../../../shared/text.ts";
import { ticketsInHand } from "../../record/claims.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { requestEvents, requestParts, requests } from "../../store/tables/project-tables.ts";
import { joinAnswer, requestAskedBy } from "../ask/answer.ts";
import { audit } from "../audit.ts";
import { partsOf, type StoredRequest, storedRequest } from "../queries.ts";
import { restore } from "./discard.ts";
import type { Reading } from "./read.ts";

// Each new request or answer may cost a model call, and each repeat a line of the audit log.
export const MAX_OPEN_UNATTENDED = 100;
export const MAX_ANSWERS_UNATTENDED = 20;
export const MAX_REPEATS_LOGGED = 100;

export type Delivery = Pick<StoredRequest, "driver" | "provider"> & { channel: Channel };
export type Receipt = { id: string; isRepeat: boolean };

export class TooManyRequests extends MusterError {
  constructor(message: string) {
    super("refused", message);
  }
}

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
    throw new TooManyRequests(
      `${MAX_OPEN_UNATTENDED} requests from ${CHANNEL_NAMES[channel]} are open, which is the limit. A person must complete or discard some first.`,
    );
  }
  const [id, { now }] = [randomUUID(), writer];
  const ticket = ticketsInHand(writer).at(-1)?.id;
  writer.insert("request", {
    id,
    driver,
    provider,
    fingerprint,
    title,
    origin: { channel, ...mail, ticket },
    state: "received",
    since: now,
    createdAt: now,
  });
  writer.insert("requestPart", { ...part, id: randomUUID(), request: id, kind: "request", at: now });
  const what = part.name ?? "the request";
  const during = ticket ? ` that was working on ticket ${shortId(ticket)}` : "";
  audit(writer, id, "received", `Received ${what} from ${CHANNEL_NAMES[channel]}${during}.`);
  return id;
}

/** A reply may have joined a request that takes no more answers by now. */
function requestWith(db: Db, { fingerprint, repliesTo, part }: Reading) {
  const same = db.select().from(requests).where(eq(requests.fingerprint, fingerprint)).get();
  if (same || repliesTo.length === 0) return same;
  const joined = db
    .select({ request: requestParts.request })
    .from(requestParts)
    .where(and(eq(requestParts.kind, "answer"), eq(requestParts.text, part.text)))
    .get();
  return joined && storedRequest(db, joined.request, true);
}

function takeReply(writer: Writer, asked: StoredRequest, reading: Reading, delivery: Delivery): Receipt {
  if (reading.isAutomatic) {
    // An out-of-office note or a bounce answers nothing, and is not worth a model's call.
    const id = insert(writer, reading, { ...delivery, provider: null });
    audit(
      writer,
      asked.id,
      "automatic-reply",
      `Kept an automatic reply apart, as request ${shortId(id)}: ${reading.title}`,
    );
    return { id, isRepeat: false };
  }
  const isByPerson = !isUnattended(delivery.channel);
  if (!isByPerson && partsOf(writer.db, asked.id).length > MAX_ANSWERS_UNATTENDED)
    throw new TooManyRequests(
      `That request has ${MAX_ANSWERS_UNATTENDED} answers, which is the limit. A person can add more.`,
    );
  const { isRepeat } = joinAnswer(writer, asked, reading, (isByPerson && delivery.driver) || undefined);
  if (isRepeat) noteRepeat(writer, asked, delivery);
  return { id: asked.id, isRepeat };
}

function take(writer: Writer, reading: Reading, delivery: Delivery): Receipt {
  const known = requestWith(writer.db, reading);
  if (known) {
    noteRepeat(writer, known, delivery);
    return { id: known.id, isRepeat: true };
  }
  // An agent cannot answer in a requester's name.
  const asked = delivery.channel !== "agent" && requestAskedBy(writer.db, reading.repliesTo);
  if (asked) return takeReply(writer, asked, reading, delivery);
  return { id: insert(writer, reading, delivery), isRepeat: false };
}

/** The one way in, for every channel. It looks for a repeat under the write lock, so that two at once give one request. */
export const receive = (store: ProjectStore, actor: Actor, reading: Reading, delivery: Delivery) =>
  store.write(actor, (writer) => take(writer, reading, delivery), { durable: true });
