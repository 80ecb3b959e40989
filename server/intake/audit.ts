import { randomUUID } from "node:crypto";
import { authorOf, type Writer } from "../store/history.ts";
import type { StoredRequest } from "./queries.ts";

/** Appends to the audit log, in the transaction of the change itself. Open pages then read the request again. */
export function audit(writer: Writer, request: string, action: string, text: string) {
  const { actor, now } = writer;
  const via = "via" in actor ? actor.via : null;
  writer.insert("requestEvent", {
    id: randomUUID(),
    request,
    author: authorOf(actor),
    via,
    action,
    text,
    at: now,
  });
}

/** A reason holds for one state only. */
export function moveTo(
  writer: Writer,
  request: StoredRequest,
  fields: Pick<StoredRequest, "state"> & Partial<StoredRequest>,
) {
  const since = fields.state === request.state ? undefined : writer.now;
  writer.update("request", request, { reason: null, since, ...fields });
}
