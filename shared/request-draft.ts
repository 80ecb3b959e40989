import * as v from "valibot";
import type { Author } from "./history.ts";
import type { Span } from "./request-source.ts";
import { Text } from "./text.ts";

export const FIELD_NAMES = {
  problem: "Problem",
  outcome: "Outcome",
  scope: "Scope",
  owner: "Owner",
  criteria: "Completion criteria",
};
export type FieldName = keyof typeof FIELD_NAMES;
export const FIELDS = Object.keys(FIELD_NAMES) as FieldName[];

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

/** What is left out stays as it was. `base` is the version that the person saw. */
export const DraftEdit = v.strictObject({
  base: v.optional(v.pipe(v.number(), v.integer())),
  ...v.partial(
    v.object({
      title: Text,
      problem: Text,
      outcome: Text,
      scope: Text,
      owner: Text,
      criteria: v.array(Text),
    }),
  ).entries,
});
export type DraftEdit = v.InferOutput<typeof DraftEdit>;
