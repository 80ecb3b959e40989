import { diffArrays, diffWordsWithSpace } from "diff";
import { type Draft, FIELD_NAMES, FIELDS, type FieldName, NO_FIELDS } from "./request-draft.ts";

// The cost grows with the square of the changes. Past this, a field counts as rewritten.
const MAX_EDITS = 1000;

export type Piece = { kind: "same" | "added" | "removed"; text: string };

/** The pieces of a text join up without a separator. Those of `criteria` are one criterion each. */
export type FieldChange = { field: FieldName | "title"; label: string; pieces: Piece[] };

type Version = Pick<Draft, "title" | "fields">;

const kindOf = ({ added, removed }: { added: boolean; removed: boolean }) =>
  added ? "added" : removed ? "removed" : "same";

const piecesOf = (kind: Piece["kind"], value: string | string[]) =>
  [value].flat().flatMap((text) => (text ? { kind, text } : []));

/** Changed words with only spaces between them become one removal and one addition. */
function inPhrases(pieces: Piece[]) {
  const joined: Piece[] = [];
  let [removed, added] = ["", ""];
  function endPhrase() {
    joined.push(...piecesOf("removed", removed), ...piecesOf("added", added));
    [removed, added] = ["", ""];
  }
  for (const [at, { kind, text }] of pieces.entries()) {
    const isGap = at > 0 && at < pieces.length - 1 && /^ +$/.test(text);
    if (kind === "same" && !isGap) {
      endPhrase();
      joined.push({ kind, text });
      continue;
    }
    if (kind !== "added") removed += text;
    if (kind !== "removed") added += text;
  }
  endPhrase();
  return joined;
}

function compare(before: string | string[], after: string | string[]): Piece[] {
  const options = { maxEditLength: MAX_EDITS };
  const changes =
    typeof before === "string" && typeof after === "string"
      ? diffWordsWithSpace(before, after, options)
      : diffArrays([before].flat(), [after].flat(), options);
  if (!changes) return [...piecesOf("removed", before), ...piecesOf("added", after)];
  const pieces = changes.flatMap((change) => piecesOf(kindOf(change), change.value));
  return typeof before === "string" ? inPhrases(pieces) : pieces;
}

/** The fields that differ. Without `before`, all of `after` is new. */
export function diffDrafts(before: Version | undefined, after: Version): FieldChange[] {
  const { title, fields } = before ?? { title: "", fields: NO_FIELDS };
  const all: FieldChange[] = [
    { field: "title", label: "Title", pieces: compare(title, after.title) },
    ...FIELDS.map((field) => ({
      field,
      label: FIELD_NAMES[field],
      pieces: compare(fields[field], after.fields[field]),
    })),
  ];
  return all.filter(({ pieces }) => pieces.some(({ kind }) => kind !== "same"));
}
