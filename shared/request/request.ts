import type { Author } from "../history.ts";
import type { Draft, DraftFields } from "./request-draft.ts";
import type { RequestMessage, RequestQuestion } from "./request-question.ts";
import type { Origin, SourcePart } from "./request-source.ts";
import type { Created, Destination, Failure, RequestApproval } from "./request-work.ts";

/** Who a request waits for in each state. */
export const WAITS_FOR = {
  received: "model",
  extracting: "model",
  validation_failed: "approver",
  needs_clarification: "requester",
  review_ready: "approver",
  awaiting_approval: "approver",
  creating_issue: "destination",
  integration_failed: "approver",
  completed: null,
} as const;

export type RequestState = keyof typeof WAITS_FOR;
export type Awaited = (typeof WAITS_FOR)[RequestState];

export type RequestSummary = {
  id: string;
  title: string;
  state: RequestState;
  waitsFor: Awaited;
  since: number;
  reason: string | null;
  origin: Origin;
  /** The latest version, or 0 while there is none. */
  draft: number;
  /** What a person chose. A model only proposes. */
  destination: Destination | null;
  created?: Created;
  createdAt: number;
  deletedAt: number | null;
};

/** An entry of the audit log. `via` says from where the author acted, such as a device's name. */
export type RequestEvent = { at: number; author: Author; via: string | null; action: string; text: string };

export type IntakeRequest = RequestSummary & {
  /** The text of the first part. */
  source: string;
  parts: SourcePart[];
  /** Of the latest version. */
  fields: DraftFields;
  drafts: Draft[];
  /** The registration that carries it out. */
  driver: string | null;
  provider: string | null;
  /** The latest extraction, and what was wrong with its data. */
  run: string | null;
  errors: string[];
  questions: RequestQuestion[];
  messages: RequestMessage[];
  approval: RequestApproval | null;
  failure: Failure | null;
  events: RequestEvent[];
};
