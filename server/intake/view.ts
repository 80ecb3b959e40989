import { type IntakeRequest, type RequestSummary, WAITS_FOR } from "../../shared/request/request.ts";
import { NO_FIELDS } from "../../shared/request/request-draft.ts";
import type { QuestionState } from "../../shared/request/request-question.ts";
import type { Db } from "../store/database.ts";
import { preparedForIds } from "../store/ids.ts";
import { requestEvents } from "../store/tables/project-tables.ts";
import {
  allRequests,
  draftsOf,
  eventsOf,
  partsOf,
  requestsById,
  type StoredRequest,
  storedRequest,
} from "./queries.ts";
import { messagesOf, questionsOf } from "./questions.ts";

/** With no model to draft it, or with a question that has not gone out, the next move is the approver's. */
export function awaitedBy(db: Db, { id, state, provider, deletedAt }: StoredRequest) {
  if (deletedAt !== null) return null;
  if (state === "received" && !provider) return "approver";
  if (state !== "needs_clarification") return WAITS_FOR[state];
  const questions = questionsOf(db, id);
  const has = (...states: QuestionState[]) => questions.some(({ state }) => states.includes(state));
  return has("sending", "sent", "copied") && !has("failed", "unknown") ? "requester" : "approver";
}

export function summaryOf(db: Db, request: StoredRequest): RequestSummary {
  const { id, title, state, since, reason, origin, draft, destination, createdAt, deletedAt } = request;
  return {
    id,
    title,
    state,
    waitsFor: awaitedBy(db, request),
    since,
    reason,
    origin,
    draft,
    destination,
    created: request.created ?? undefined,
    createdAt,
    deletedAt,
  };
}

export const listRequests = (db: Db, ids?: string[]) =>
  (ids ? requestsById(db, ids) : allRequests(db)).map((request) => summaryOf(db, request));

const owners = preparedForIds<{ request: string }>((db, isListed) =>
  db.select({ request: requestEvents.request }).from(requestEvents).where(isListed(requestEvents.id)),
);

export const requestsOfEvents = (db: Db, events: string[]) =>
  owners(db, events).map(({ request }) => request);

export function getRequest(db: Db, prefix: string): IntakeRequest {
  const request = storedRequest(db, prefix, true);
  const { id, driver, provider, run, errors, approval, failure } = request;
  const parts = partsOf(db, id).map(({ original: _original, request: _request, ...part }) => part);
  const drafts = draftsOf(db, id).map(({ id: _id, request: _request, ...draft }) => draft);
  return {
    ...summaryOf(db, request),
    source: parts[0]?.text ?? "",
    parts,
    fields: drafts.at(-1)?.fields ?? NO_FIELDS,
    drafts,
    driver,
    provider,
    run,
    errors,
    questions: questionsOf(db, id),
    messages: messagesOf(db, id),
    approval,
    failure,
    events: eventsOf(db, id).map(({ id: _id, request: _request, ...event }) => event),
  };
}
