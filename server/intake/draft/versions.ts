import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { MAX_TITLE_CHARS } from "../../../shared/limits.ts";
import type { RequestState } from "../../../shared/request/request.ts";
import {
  byField,
  type Draft,
  type DraftFields,
  FIELD_NAMES,
  FIELDS,
  type FieldName,
  missingFields,
  NO_FIELDS,
} from "../../../shared/request/request-draft.ts";
import type { Destination } from "../../../shared/request/request-work.ts";
import { headline, oneLine, withoutControls } from "../../../shared/text.ts";
import { authorOf, type Writer } from "../../store/history.ts";
import { audit, moveTo } from "../audit.ts";
import type { StoredRequest } from "../queries.ts";

export type Content = Pick<Draft, "title" | "fields" | "citations" | "proposal">;

const QUESTIONS: Record<FieldName, string> = {
  problem: "What is going wrong today, or what is missing?",
  outcome: "What should be different once this is done?",
  scope: "What should this cover, and what can be left out?",
  owner: "Who is responsible for this on your side?",
  criteria: "How will you tell that this is done?",
};

export const plainQuestions = (fields: DraftFields) => missingFields(fields).map((name) => QUESTIONS[name]);

function settledState(fields: DraftFields, destination: Destination | null): RequestState {
  if (missingFields(fields).length > 0) return "needs_clarification";
  return destination ? "awaiting_approval" : "review_ready";
}

/** The latest version, or the blank from which the first is made. */
export const latestContent = ({ title }: StoredRequest, drafts: Content[]): Content =>
  drafts.at(-1) ?? { title, fields: NO_FIELDS, citations: byField(() => []), proposal: null };

const tidy = (text: string) => withoutControls(text).trim();

export const tidyTitle = (title = "") => headline(oneLine(title), MAX_TITLE_CHARS);

/** What is not given stays as it was. */
export function withFields(old: DraftFields, given: Partial<DraftFields>): DraftFields {
  const text = (name: Exclude<FieldName, "criteria">) => tidy(given[name] ?? old[name]);
  return {
    problem: text("problem"),
    outcome: text("outcome"),
    scope: text("scope"),
    owner: text("owner"),
    criteria: (given.criteria ?? old.criteria).map(tidy).filter(Boolean),
  };
}

export const changedFields = (old: DraftFields, fields: DraftFields) =>
  FIELDS.filter((name) => !isDeepStrictEqual(old[name], fields[name]));

export const nameFields = (names: FieldName[]) =>
  names.map((name) => FIELD_NAMES[name].toLowerCase()).join(", ");

/** Puts the request in the state that these fields call for. Any extraction of it is then unwanted. */
export function settle(
  writer: Writer,
  request: StoredRequest,
  fields: DraftFields,
  more: Partial<StoredRequest> = {},
) {
  const missing = missingFields(fields);
  moveTo(writer, request, {
    state: settledState(fields, request.destination),
    errors: [],
    ...more,
    reason: missing.length > 0 ? `Missing: ${nameFields(missing)}` : null,
  });
}

/** `told` is for the audit log, and follows the version's number. */
export function addVersion(writer: Writer, request: StoredRequest, content: Content, told: string) {
  const version = request.draft + 1;
  const isPerson = writer.actor.kind === "person";
  const { title, fields, citations, proposal } = content;
  writer.insert("requestDraft", {
    id: randomUUID(),
    request: request.id,
    version,
    at: writer.now,
    title,
    fields,
    citations,
    proposal,
    writer: isPerson ? "person" : "model",
    author: authorOf(writer.actor),
  });
  settle(writer, request, fields, { draft: version, title, approval: null, failure: null });
  audit(writer, request.id, isPerson ? "edited" : "drafted", `Wrote version ${version}${told}`);
  if (request.approval)
    audit(
      writer,
      request.id,
      "approval-voided",
      `The approval of version ${request.approval.draft} is void.`,
    );
}
