import type { Awaited, RequestState, RequestSummary } from "../../shared/request/request.ts";
import { CHANNEL_NAMES, type Origin } from "../../shared/request/request-source.ts";
import type { Look } from "../ui/State.tsx";

const LOOKS: Record<RequestState, Look> = {
  received: { tone: "waiting", word: "Received" },
  extracting: { tone: "working", word: "Extracting" },
  validation_failed: { tone: "error", word: "Validation failed" },
  needs_clarification: { tone: "stalled", word: "Needs clarification" },
  review_ready: { tone: "input", word: "Ready for review" },
  awaiting_approval: { tone: "input", word: "Awaiting approval" },
  creating_issue: { tone: "working", word: "Creating" },
  integration_failed: { tone: "error", word: "Creation failed" },
  completed: { tone: "ok", word: "Completed" },
};

export const requestLook = ({ state, deletedAt }: RequestSummary): Look =>
  deletedAt === null ? LOOKS[state] : { tone: "ended", word: "Discarded" };

export const AWAITED_NAMES: Record<NonNullable<Awaited>, string> = {
  approver: "Approver",
  requester: "Requester",
  model: "Model",
  destination: "Destination",
};

/** A mail's sender goes by name, where there is one. */
export const senderOf = ({ from, address, channel }: Origin) =>
  from?.split("<", 1)[0]?.trim() || address || `via ${CHANNEL_NAMES[channel]}`;
