import * as v from "valibot";
import { parse } from "../../shared/error.ts";
import type { ImportReport } from "../../shared/exchange.ts";
import type { RecordEntity } from "../../shared/history.ts";
import { MAX_TITLE_CHARS } from "../../shared/limits.ts";
import type { Fields } from "../../shared/record.ts";
import { type EpicDependency, KIND_NAMES } from "../../shared/record.ts";
import { headline } from "../../shared/text.ts";
import { type Change, FIELDS, Id, type Item, nameOf, perKind } from "./items.ts";

export type IncomingItem = { kind: RecordEntity; id: string; fields: Fields; history?: Change[] };
export type Incoming = ReturnType<typeof createIncoming>;

/** The source whose files carry the record's own history. */
export const OWN_EXPORT = "Muster";

const EXAMPLES_KEPT = 3;
const SCHEMAS = perKind(
  (kind): v.GenericSchema<unknown, Fields & { id: string }> => v.strictObject(FIELDS[kind]),
);

/** Gathers what could not be mapped, each kind of thing once. */
export function createNotes(earlier: ImportReport["notes"] = []) {
  const notes = new Map(structuredClone(earlier).map((note) => [note.text, note]));
  return {
    add(text: string, example?: string) {
      const note = notes.get(text) ?? { text, count: 0, examples: [] };
      notes.set(text, note);
      note.count++;
      if (example === undefined || note.examples.length >= EXAMPLES_KEPT) return;
      const shown = headline(example, 120);
      if (!note.examples.includes(shown)) note.examples.push(shown);
    },
    all: () => [...notes.values()],
  };
}
export type Notes = ReturnType<typeof createNotes>;

/** What a reader makes of a file, whatever its format. */
export function createIncoming(source: string) {
  const items: IncomingItem[] = [];
  const epicDependencies: EpicDependency[] = [];
  const columns: ImportReport["columns"] = [];
  const notes = createNotes();

  /** `where` names the item's place in the file, for the error. */
  function addUnchecked(kind: RecordEntity, given: unknown, where: string, history?: Change[]) {
    const fields = parse(SCHEMAS[kind], given, where);
    items.push({ kind, id: fields.id, fields, history });
  }

  return {
    source,
    items,
    epicDependencies,
    columns,
    notes,
    addUnchecked,
    /** Takes another program's item, whose title may not fit ours. */
    add<Kind extends RecordEntity>(kind: Kind, item: Partial<Item[Kind]>, history?: Change[]) {
      const fields: Fields = { ...item };
      if (typeof fields.title === "string" && fields.title.trim().length > MAX_TITLE_CHARS) {
        notes.add(
          `A title over ${MAX_TITLE_CHARS} characters was cut, and heads the description in full`,
          fields.title,
        );
        fields.description = [fields.title, fields.description].filter(Boolean).join("\n\n");
        fields.title = shortName(fields.title);
      }
      addUnchecked(kind, fields, `The ${KIND_NAMES[kind]} "${headline(nameOf(fields), 60)}"`, history);
    },
  };
}

/** Fits a name into the limit of a title. */
export const shortName = (name: string) =>
  name.length > MAX_TITLE_CHARS ? headline(name, MAX_TITLE_CHARS / 2) : name;

export const asId = (text: string) => (v.is(Id, text) ? text.toLowerCase() : undefined);

/** Letter case, spaces and punctuation say nothing in the name of a column or a status. */
export const wordOf = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]+/gu, "");

/** From each meaning's names, parted by commas, to the way of looking one up. */
export function vocabulary<Meaning extends string>(names: Partial<Record<Meaning, string>>) {
  const entries = Object.entries(names) as [Meaning, string][];
  const meanings = new Map(
    entries.flatMap(([meaning, all]) => all.split(",").map((name) => [wordOf(name), meaning])),
  );
  return (text: string) => meanings.get(wordOf(text));
}

const BULLET = /^(?:[-*•]|\d+[.)])(?: \[[ xX]\])? /;

/** One entry for each line or Markdown list item. An indented line belongs to the item above it. */
export function listIn(text: string) {
  const entries: string[] = [];
  for (const line of text.split("\n")) {
    if (line.startsWith("  ") && entries.length > 0) entries.push(`${entries.pop()}\n${line.slice(2)}`);
    else if (line.trim()) entries.push(line.replace(BULLET, ""));
  }
  return entries;
}

/** The reverse of `listIn`. */
export const asList = (entries: string[]) =>
  entries.map((entry) => `* ${entry.replaceAll("\n", "\n  ")}`).join("\n");
