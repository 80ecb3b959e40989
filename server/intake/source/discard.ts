import { desc, isNotNull } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { requests } from "../../store/tables/project-tables.ts";
import { audit, moveTo } from "../audit.ts";
import { type StoredRequest, storedRequest } from "../queries.ts";
import { storedMessages } from "../questions.ts";
import { summaryOf } from "../view.ts";

function refuseWhileLeaving({ db }: Writer, { id, state }: StoredRequest) {
  const isAsking = storedMessages(db, id).some(({ state }) => state === "sending");
  if (state !== "creating_issue" && !isAsking) return;
  const what = isAsking ? "question is being sent" : "work is being created";
  throw new MusterError("refused", `This request's ${what}. Discard it once that has ended.`);
}

/** Takes it off the list, and ends its extraction. Its source, drafts and log stay. */
export const discardRequest = ({ store }: Project, actor: Actor, prefix: string) =>
  store.write(actor, (writer) => {
    const request = storedRequest(writer.db, prefix, true);
    if (request.deletedAt !== null) return;
    refuseWhileLeaving(writer, request);
    writer.update("request", request, { deletedAt: writer.now });
    if (request.state === "extracting") moveTo(writer, request, { state: "received" });
    audit(writer, request.id, "discarded", "Discarded the request.");
  });

/** One that still lacks its extraction gets it here. */
export function restore(writer: Writer, request: StoredRequest, driver: string | null) {
  if (request.deletedAt === null) return;
  writer.update("request", request, { deletedAt: null, ...(request.state === "received" && { driver }) });
  audit(writer, request.id, "restored", "Restored the request.");
}

export const restoreRequest = ({ store, id }: Project, actor: Actor, prefix: string) =>
  store.write(actor, (writer) => restore(writer, storedRequest(writer.db, prefix, true), id));

export const discardedRequests = (db: Db) =>
  db
    .select()
    .from(requests)
    .where(isNotNull(requests.deletedAt))
    .orderBy(desc(requests.deletedAt))
    .all()
    .map((request) => summaryOf(db, request));
