import {
  type Draft,
  type DraftEdit,
  FIELD_NAMES,
  FIELDS,
  isSupported,
} from "../../../shared/request/request-draft.ts";

export const LABELS = { title: "Title", ...FIELD_NAMES };
export type Entry = keyof typeof LABELS;
export const ENTRIES: Entry[] = ["title", ...FIELDS];
type Written = Pick<Draft, "title" | "fields">;

/** What a person reads and types. Criteria are a list with dashes, where an indented line goes on with the last. */
export function textOf({ title, fields }: Written, entry: Entry) {
  if (entry === "title") return title;
  if (entry !== "criteria") return fields[entry];
  return fields.criteria.map((criterion) => `- ${criterion.replaceAll("\n", "\n  ")}`).join("\n");
}

const criteriaIn = (text: string) =>
  text
    .split(/\n(?! {2})/)
    .map((item) =>
      item
        .replace(/^\s*[-*•](\s|$)/, "")
        .replaceAll("\n  ", "\n")
        .trim(),
    )
    .filter(Boolean);

export const editOf = (entry: Entry, text: string): DraftEdit =>
  entry === "criteria" ? { criteria: criteriaIn(text) } : { [entry]: text };

export const changedEntries = (before: Written, after: Written) =>
  ENTRIES.filter((entry) => textOf(before, entry) !== textOf(after, entry));

/** Who last changed an entry. */
export const writerOf = (drafts: Draft[], entry: Entry) =>
  drafts.findLast((draft, index) => {
    const before = drafts[index - 1];
    return !before || textOf(before, entry) !== textOf(draft, entry);
  })?.writer;

/** The fields of the latest version that the model wrote without support in the source. */
export function unsupportedFields(drafts: Draft[]) {
  const latest = drafts.at(-1);
  if (!latest) return [];
  return FIELDS.filter(
    (field) =>
      latest.fields[field].length > 0 && !isSupported(latest, field) && writerOf(drafts, field) === "model",
  );
}
