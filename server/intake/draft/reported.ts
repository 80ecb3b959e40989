import * as v from "valibot";
import { isObject } from "../../../shared/collections.ts";
import { byField, FIELDS, MAX_QUOTES } from "../../../shared/request/request-draft.ts";
import { Text } from "../../../shared/text.ts";

// A model that is told to leave a field empty often writes one of these.
const PLACEHOLDER = /^\s*(unknown|unspecified|n\/a|tbd|not (specified|stated|given|provided)|[?-]+)\.?\s*$/i;

const Words = v.pipe(
  v.nullable(Text, ""),
  v.transform((text) => (PLACEHOLDER.test(text) ? "" : text)),
);
const Quotes = v.nullish(v.union([Text, v.pipe(v.array(Text), v.maxLength(MAX_QUOTES))]));

/**
 * An extraction's data. The engine has checked it against the combo's schema, but a copy may have changed that.
 * Any other key is dropped, so none can approve or direct the request.
 */
export const Reported = v.pipe(
  v.custom(
    (data) => isObject(data) && [...FIELDS, "questions"].some((name) => name in data),
    "it has none of a draft's fields",
  ),
  v.object({
    ...v.partial(
      v.object({
        title: Words,
        problem: Words,
        outcome: Words,
        scope: Words,
        owner: Words,
        criteria: v.nullable(v.array(Words), []),
      }),
    ).entries,
    citations: v.nullish(v.object(byField(() => Quotes))),
    destination: v.nullish(v.object({ to: Text, reason: v.optional(Text, "") })),
    questions: v.nullish(v.array(Text), []),
  }),
);
export type Reported = v.InferOutput<typeof Reported>;

const TYPES: Record<string, string> = { string: "text", array: "a list", object: "an object" };

const NO_DRAFT = `The data has none of a draft's fields: ${FIELDS.join(", ")}.`;

function placeOf(path: string) {
  const keys = path.split("/").slice(1);
  const entry = /^\d+$/.test(keys.at(-1) ?? "") ? `Entry ${Number(keys.pop()) + 1} of ` : "";
  return keys.length > 0 ? `${entry}"${keys.join(".")}"` : "The data";
}

/** Puts what the engine told a model about its data into words for a person. */
export function inPlainWords(dataErrors: string) {
  const faults = dataErrors.split(/; (?=data\b)/);
  const hasNoField = faults.includes("data must match a schema in anyOf");
  const told = faults.map((fault) => {
    if (fault === "data is missing") return "The report came without data.";
    const [, path = "", rule = fault] = /^data(\/.*?)? (must .*)$/s.exec(fault) ?? [];
    if (hasNoField && path === "" && /anyOf|required/.test(rule)) return NO_DRAFT;
    const plain = rule
      .replace(/^must be (\w+)(,\w+)*$/, (_, type: string) => `must be ${TYPES[type] ?? type}`)
      .replace(/^must have required property '(.*)'$/, 'lacks "$1"')
      .replace("must NOT have", "must not have")
      .replace(/ items$/, " entries");
    return `${placeOf(path)} ${plain}.`;
  });
  return [...new Set(told)];
}
