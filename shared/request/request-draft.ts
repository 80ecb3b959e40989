import * as v from "valibot";
import type { Author } from "../history.ts";
import { MAX_TITLE_CHARS } from "../limits.ts";
import { Text, Title } from "../text.ts";
import type { Span } from "./request-source.ts";

export const FIELD_NAMES = {
  problem: "Problem",
  outcome: "Outcome",
  scope: "Scope",
  owner: "Owner",
  criteria: "Completion criteria",
};
export type FieldName = keyof typeof FIELD_NAMES;
export const FIELDS = Object.keys(FIELD_NAMES) as FieldName[];

export const byField = <Value>(make: (name: FieldName) => Value) =>
  Object.fromEntries(FIELDS.map((name) => [name, make(name)])) as Record<FieldName, Value>;

export type DraftFields = Record<Exclude<FieldName, "criteria">, string> & { criteria: string[] };

export const NO_FIELDS: DraftFields = { problem: "", outcome: "", scope: "", owner: "", criteria: [] };

export const missingFields = (fields: DraftFields) => FIELDS.filter((name) => fields[name].length === 0);

/** `found` is null where the source does not hold the words. */
export type Citation = { quote: string; found: (Span & { part: string }) | null };

export type Draft = {
  version: number;
  writer: "model" | "person";
  author: Author;
  at: number;
  title: string;
  fields: DraftFields;
  citations: Record<FieldName, Citation[]>;
  /** `to` is written as for `--to`. */
  proposal: { to: string; reason: string } | null;
};

export const isSupported = ({ citations }: Draft, field: FieldName) =>
  citations[field].some(({ found }) => found);

// Each quote is looked for in the whole source.
export const MAX_QUOTES = 10;

const Quotes = v.optional(
  v.pipe(
    v.union([Text, v.array(Text)]),
    v.transform((quotes) => [quotes].flat()),
    v.maxLength(MAX_QUOTES, `a field has at most ${MAX_QUOTES} citations`),
  ),
);

/** What is left out stays as it was. `base` is the version that the person saw. */
export const DraftEdit = v.strictObject({
  base: v.optional(v.pipe(v.number(), v.integer())),
  ...v.partial(
    v.object({
      title: v.pipe(
        v.string(),
        v.maxLength(MAX_TITLE_CHARS, `it is over the limit of ${MAX_TITLE_CHARS} characters`),
      ),
      problem: Text,
      outcome: Text,
      scope: Text,
      owner: Text,
      criteria: v.array(Text),
      /** Words of the source, in place of a field's citations. A changed field loses the ones that it had. */
      citations: v.strictObject(byField(() => Quotes)),
    }),
  ).entries,
});
export type DraftEdit = v.InferOutput<typeof DraftEdit>;

/** By default, the provider that the request had, and then the one in the user's settings. */
export const NewExtraction = v.strictObject({ provider: v.optional(Title) });
export type NewExtraction = v.InferOutput<typeof NewExtraction>;
