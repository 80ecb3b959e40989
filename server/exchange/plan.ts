import { isDeepStrictEqual as isEqual } from "node:util";
import { generateKeyBetween } from "fractional-indexing";
import type { RecordEntity } from "../../shared/history.ts";
import type { EpicDependency, Fields } from "../../shared/record.ts";
import { pick } from "../record/edits.ts";
import type { Db } from "../store/database.ts";
import { derivedId } from "../store/digest.ts";
import { createNotes, type Incoming, type Notes, OWN_EXPORT } from "./incoming.ts";
import { type Change, KINDS, nameOf, perKind } from "./items.ts";
import {
  type EpicEdge,
  type Index,
  indexOfBoth,
  makeKeysUnique,
  withoutCycles,
  withoutDanglingLinks,
} from "./links.ts";
import { asNew, type Merge, merge } from "./merge.ts";
import { changesReader, epicDependenciesOf, itemsOf } from "./queries.ts";

export type Plan = ReturnType<typeof planImport>;

type Setting = {
  source: string;
  now: number;
  record: Index;
  notes: Notes;
  changesOf(kind: RecordEntity, id: string): Change[];
};

const keyOf = ({ source, target }: EpicDependency) => `${source} ${target}`;

/** A dependency of an epic holds if either side has it, unless its last change on either side dropped it. */
function mergeEpicDependencies(
  setting: Setting,
  known: Index,
  merges: Merge[],
  ours: EpicDependency[],
  theirs: EpicDependency[],
) {
  const had = new Set(ours.map(keyOf));
  const sources = new Set([...ours, ...theirs].map(({ source }) => source));
  const holds = new Map<string, boolean>();
  for (const { kind, id, changes } of merges.filter((item) => sources.has(item.id))) {
    for (const { before, after } of [...setting.changesOf(kind, id), ...changes].sort(
      (a, b) => a.at - b.at,
    )) {
      if ("waitsFor" in after)
        holds.set(`${id} ${after.waitsFor ?? before?.waitsFor}`, after.waitsFor !== null);
    }
  }
  const exists = (id: string) => known.epic.has(id) || known.ticket.has(id);
  return [...new Map([...ours, ...theirs].map((edge) => [keyOf(edge), edge]))].flatMap(
    ([key, edge]): EpicEdge | [] => {
      if (exists(edge.source) && exists(edge.target))
        return holds.get(key) === false ? [] : { ...edge, isNew: !had.has(key) };
      setting.notes.add(
        "One end of an epic's dependency does not exist; the link was left out",
        nameOf(known.epic.get(edge.source) ?? { id: edge.source }),
      );
      return [];
    },
  );
}

/** Gives a ticket that is new or has moved its place in the column, and says who judged it done. */
function placeTickets({ source, now, record }: Setting, tickets: Merge[]) {
  const lastRanks = new Map<unknown, string>();
  const taken = new Set<string>();
  const inFile = new Set(tickets.map(({ id }) => id));
  for (const [id, { status, rank }] of record.ticket) {
    if (!inFile.has(id)) taken.add(`${status} ${rank}`);
    if (String(rank) > (lastRanks.get(status) ?? "")) lastRanks.set(status, String(rank));
  }
  for (const { mine, fields, isExplained } of tickets) {
    if (!mine)
      Object.assign(fields, {
        status: fields.status ?? "backlog",
        priority: fields.priority ?? "normal",
        description: fields.description ?? "",
      });
    const status = fields.status ?? mine?.status;
    if (fields.rank) {
      // No card can be dropped between two of the same rank.
      while (!mine && taken.has(`${status} ${fields.rank}`)) fields.rank = `${fields.rank}V`;
    } else if (fields.status && !(mine && isExplained))
      fields.rank = generateKeyBetween(lastRanks.get(status), null);
    if (fields.rank && String(fields.rank) > (lastRanks.get(status) ?? ""))
      lastRanks.set(status, String(fields.rank));
    if (!fields.status || isExplained) continue;
    fields.verdict ??= status === "done" ? { by: source, passed: true, at: now } : null;
    fields.released ??= null;
  }
}

/** One proposal for each field, with an id that the same conflict will have again. */
function proposalsFor({ source, record }: Setting, known: Index, { kind, id, mine = {}, conflicts }: Merge) {
  return Object.entries(conflicts).flatMap(([field, value]) => {
    const fields = {
      id: derivedId("conflict", id, field, value),
      cause: "conflict",
      state: "open",
      kind,
      item: id,
      ticket: kind === "ticket" ? id : (mine.ticket ?? null),
      reason: `The file imported from ${source} has another value.`,
      fields: { [field]: value },
      base: { [field]: mine[field] },
    };
    if (record.proposal.has(fields.id) || known.proposal.has(fields.id)) return [];
    return asNew({ kind: "proposal", id: fields.id, fields }, source);
  });
}

const byImport = ({ source }: Setting, at: number, before: Fields | null, after: Fields): Change => ({
  at,
  before,
  after,
  actorKind: "import",
  actorId: source,
});

function addOwnChange(setting: Setting, item: Merge) {
  const { mine, fields, isExplained, changes } = item;
  if (!mine) {
    fields.author ??= { kind: "import", id: setting.source };
    fields.createdAt ??= setting.now;
  }
  if (isExplained || Object.keys(fields).length === 0) return;
  if (mine)
    item.changes = [...changes, byImport(setting, setting.now, pick(mine, Object.keys(fields)), fields)];
  else {
    const at = Math.min(Number(fields.createdAt), setting.now, changes[0]?.at ?? setting.now);
    item.changes = [byImport(setting, at, null, fields), ...changes];
  }
}

/** Works out every write of an import, and makes none. */
export function planImport(db: Db, incoming: Incoming, now: number) {
  const { source } = incoming;
  const record: Index = perKind((kind) => new Map(itemsOf(db, kind).map((item) => [item.id, item])));
  const known = indexOfBoth(record, incoming.items);
  const notes = createNotes(incoming.notes.all());
  const setting = { source, now, record, notes, changesOf: changesReader(db) };
  const deleted = new Set<unknown>(
    KINDS.flatMap((kind) =>
      [...record[kind].values()].filter((item) => item.deletedAt !== null).map(({ id }) => id),
    ),
  );

  const items = incoming.items.flatMap((item) => withoutDanglingLinks(item, known, notes));
  makeKeysUnique(items, record, notes);
  const merges = items.map((item) => {
    const mine = record[item.kind].get(item.id);
    if (!mine) return asNew(item, source);
    return merge(item, source, {
      mine,
      changes: setting.changesOf(item.kind, item.id),
      isDeleted: (id) => deleted.has(id),
    });
  });

  const had = epicDependenciesOf(db);
  const wanted = mergeEpicDependencies(setting, known, merges, had, incoming.epicDependencies);
  const withEpics = withoutCycles(merges, wanted, record, known, notes);
  const kept = new Set(withEpics.map(keyOf));
  const epicDependencies = {
    added: withEpics.filter(({ isNew }) => isNew),
    dropped: had.filter((edge) => !kept.has(keyOf(edge))),
  };

  for (const { mine, fields, isAhead } of merges) {
    // Leaving out a cycle may have undone a change.
    for (const field of ["dependsOn", "parent"])
      if (mine && isEqual(fields[field], mine[field])) delete fields[field];
    if (mine && isAhead) notes.add("The record has a later change than the file, which stays", nameOf(mine));
  }
  placeTickets(
    setting,
    merges.filter(({ kind }) => kind === "ticket"),
  );
  const conflicts = merges.flatMap((item) => proposalsFor(setting, known, item));
  for (const item of [...merges, ...conflicts]) addOwnChange(setting, item);
  if (source !== OWN_EXPORT) {
    const ends = new Map(merges.map((item) => [item.id, item]));
    for (const edge of epicDependencies.added) {
      const item = ends.get(edge.source);
      if (item)
        item.changes = [
          ...item.changes,
          byImport(setting, now, { waitsFor: null }, { waitsFor: edge.target }),
        ];
    }
  }
  return { merges, conflicts, epicDependencies, known, notes: notes.all() };
}
