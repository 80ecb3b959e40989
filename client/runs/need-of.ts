import type { Attempt } from "../../shared/run.ts";

/** While a person has taken an attempt over, it needs only to be handed back. */
export const needOf = (attempt: Attempt) => (attempt.isTakenOver ? "hand-back" : attempt.need);
