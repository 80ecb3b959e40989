import type { Attention } from "../../shared/attention.ts";
import type { RequestState } from "../../shared/request.ts";
import { requestsIn } from "../intake/queries.ts";
import { summaryOf } from "../intake/view.ts";
import type { Db } from "../store/database.ts";

type Item = Omit<Attention, "project">;

const NEEDS = {
  received: ["input", "A request needs its draft"],
  validation_failed: ["error", "The model gave no valid draft"],
  needs_clarification: ["input", "A request has facts missing"],
  review_ready: ["input", "A draft is ready to review"],
  awaiting_approval: ["input", "A draft awaits your approval"],
  integration_failed: ["error", "Its work could not be created"],
} satisfies Partial<Record<RequestState, [Item["kind"], string]>>;
type Needy = keyof typeof NEEDS;

/** The requests that wait for the approver. */
export const requestItems = (db: Db): Item[] =>
  requestsIn(db, Object.keys(NEEDS) as Needy[]).flatMap((request) => {
    const { id, title, state, since, reason, dismissedAt } = request;
    if (since <= (dismissedAt ?? 0) || summaryOf(db, request).waitsFor !== "approver") return [];
    const [kind, usualReason] = NEEDS[state as Needy];
    return { kind, request: id, name: title, since, reason: reason ?? usualReason };
  });
