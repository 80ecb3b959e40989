import type { Attention } from "../../shared/attention.ts";
import type { RequestState } from "../../shared/request/request.ts";
import { requestsIn } from "../intake/queries.ts";
import { awaitedBy } from "../intake/view.ts";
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

// A full inbox must not bury an agent that is waiting.
const LATEST_LISTED = 5;

/** The requests that wait for the approver: each that has failed, and the latest of the rest. */
export function requestItems(db: Db): Item[] {
  const items = requestsIn(db, Object.keys(NEEDS) as Needy[])
    .filter((request) => request.since > (request.dismissedAt ?? 0) && awaitedBy(db, request) === "approver")
    .map(({ id, title, state, since, reason }): Item => {
      const [kind, usualReason] = NEEDS[state as Needy];
      // A fault such as a wrong type does not say whose it is.
      const isFault = state === "validation_failed" && reason;
      return {
        kind,
        request: id,
        name: title,
        since,
        reason: isFault ? `${usualReason}: ${reason}` : (reason ?? usualReason),
      };
    })
    .sort((a, b) => b.since - a.since);
  const ofKind = (kind: Item["kind"]) => items.filter((item) => item.kind === kind);
  return [...ofKind("error"), ...ofKind("input").slice(0, LATEST_LISTED)];
}
