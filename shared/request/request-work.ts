import * as v from "valibot";
import type { ForgeKind } from "../forge.ts";
import type { RequestState } from "./request.ts";
import { type DraftFields, FIELD_NAMES, missingFields } from "./request-draft.ts";

// As long as a path can be.
const MAX_TO_CHARS = 4096;

/** A destination as a person writes it. */
export const To = v.pipe(
  v.string(),
  v.trim(),
  v.nonEmpty("it is empty"),
  v.maxLength(MAX_TO_CHARS, `it is over the limit of ${MAX_TO_CHARS} characters`),
);

/** `to` is written as for `--to`, and means one place only. `name` is that place's full name. */
export type Destination = { kind: "board" | ForgeKind; to: string; name: string };

/** `why` it is on offer. */
export type OfferedDestination = Destination & { why: string };

/** Exactly what approving a version for a destination makes. Only a ticket has `criteria` and `assignee`. */
export type WorkAction = {
  draft: number;
  destination: Destination;
  summary: string;
  title: string;
  body: string;
  criteria?: string[];
  assignee?: string;
  /** Differs if any of the above does. */
  digest: string;
};

const Version = v.pipe(v.number("give a version's number"), v.safeInteger("give a version's number"));

/** With the `digest` of the action that was shown, any other action is refused. */
export const Approve = v.strictObject({ draft: Version, to: To, digest: v.optional(v.string()) });
export type Approve = v.InferOutput<typeof Approve>;

/** What keeps a version of an open request from being approved. */
export function whyUnready(
  {
    state,
    draft,
    fields,
    provider,
  }: { state: RequestState; draft: number; fields: DraftFields; provider: string | null },
  version: number,
) {
  if (draft === 0) {
    const isComing = provider !== null && state !== "validation_failed";
    return `This request has no draft yet. ${isComing ? "Wait for it" : "Have a model write one"}, or fill it in.`;
  }
  if (version !== draft)
    return `Version ${version} is not the latest. Read version ${draft}, and approve that.`;
  if (state === "received" || state === "extracting")
    return "A new version is being drafted. Wait for it, and approve that.";
  if (state === "validation_failed")
    return "The latest extraction failed. Retry it, or edit the draft, and then approve.";
  const missing = missingFields(fields).map((name) => FIELD_NAMES[name].toLowerCase());
  return missing.length > 0
    ? `Version ${version} lacks: ${missing.join(", ")}. Complete it, or ask the requester.`
    : undefined;
}

/** `isAbsent` is a person's word that no earlier attempt made the work, for where Muster cannot look. */
export const RetryWork = v.strictObject({ isAbsent: v.optional(v.boolean()) });
export type RetryWork = v.InferOutput<typeof RetryWork>;

export type RequestApproval = WorkAction & { at: number };

/** A ticket has `project` and `ticket`; an issue has `url` and `number`. */
export type Created = { name: string; project?: string; ticket?: string; url?: string; number?: number };

/** `status` is null where no answer came. `unchecked` may hold the work already, and could not be looked into. */
export type Failure = {
  at: number;
  status: number | null;
  response: string;
  message: string;
  unchecked?: string;
};
