import * as v from "valibot";
import { isObject } from "../collections.ts";
import { parse } from "../error.ts";
import { parseJson } from "../json.ts";
import { MAX_ROWS } from "../limits.ts";
import { IdPrefix, Title } from "../text.ts";
import { WavePlan } from "./wave-plan.ts";

// The most rows with the longest goals fill a third of it.
export const MAX_PLAN_BYTES = 10 * 1024 * 1024;

/** `name` is the file's. */
export const PlanFile = v.strictObject({
  name: Title,
  text: v.pipe(v.string(), v.maxBytes(MAX_PLAN_BYTES, "it is over the limit of 10 MB")),
});
export type PlanFile = v.InferOutput<typeof PlanFile>;

export const TicketSelection = v.strictObject({
  tickets: v.pipe(
    v.array(IdPrefix),
    v.nonEmpty("choose at least one ticket"),
    v.maxLength(MAX_ROWS, `it is over the limit of ${MAX_ROWS} rows`),
  ),
  name: v.optional(Title),
});
export type TicketSelection = v.InferOutput<typeof TicketSelection>;

/** A plan without a name takes its file's. */
export function planInFile({ name, text }: PlanFile) {
  const json = parseJson(text, name);
  const stem = name.replace(/^.*[\\/]|\.json\w?$/gi, "");
  return parse(WavePlan, isObject(json) ? { name: stem, ...json } : json, name);
}
