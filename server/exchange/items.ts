import { generateKeyBetween } from "fractional-indexing";
import * as v from "valibot";
import { isObject } from "../../shared/collections.ts";
import { IssueAddress } from "../../shared/forge.ts";
import type { HistoryEntry, RecordEntity } from "../../shared/history.ts";
import type { Fields } from "../../shared/record.ts";
import {
  DecisionKind,
  DecisionScope,
  GoalStatus,
  type Items,
  NEW_ITEM,
  type Proposal,
  RequirementStatus,
  TestResult,
} from "../../shared/record.ts";
import { ResultStatus } from "../../shared/result.ts";
import { Text, Title } from "../../shared/text.ts";
import { NewTicket, Paths, Priority, type Ticket, TicketStatus } from "../../shared/ticket.ts";

/** The record's items as they travel. A claim stays behind, with the process that holds it. */
export type Item = Items & { ticket: Omit<Ticket, "owner">; proposal: Proposal };
export type Change = Omit<HistoryEntry, "seq" | "entity" | "entityId">;

function isRank(rank: string) {
  try {
    return /^[0-9A-Za-z]+$/.test(rank) && Boolean(generateKeyBetween(rank, null));
  } catch {
    return false;
  }
}

export const Id = v.pipe(v.string(), v.uuid("it is not a UUID"), v.toLowerCase());
const Time = v.pipe(v.number(), v.safeInteger(), v.minValue(-8.64e15), v.maxValue(8.64e15));
// Valibot's own objects would reorder or drop keys, and an export must come back byte for byte.
const AnyObject = v.custom<Fields>(isObject, "it is not an object");
const verbatim = <S extends v.GenericSchema>(schema: S, what: string) =>
  v.custom<v.InferOutput<S>>((value) => v.is(schema, value), `it is not ${what}`);
const AuthorKind = v.picklist(["person", "muster", "agent", "outside", "import"]);

const { optional, nullish } = v;
const stamp = {
  author: optional(verbatim(v.object({ kind: AuthorKind, id: v.nullable(v.string()) }), "an author")),
  createdAt: optional(Time),
  deletedAt: nullish(Time),
};
const named = { id: Id, title: Title, description: optional(Text) };
const extra = optional(
  verbatim(v.pipe(AnyObject, v.record(Title, Text)), "a set of named texts under 1 MB each"),
);
const ids = optional(v.array(Id));
const criteria = optional(v.array(Text));
const priority = optional(Priority);

/** In the order of an export. What a file leaves out keeps its value, or gets its default. */
export const FIELDS = {
  goal: {
    ...named,
    status: optional(GoalStatus),
    priority,
    parent: nullish(Id),
    criteria,
    requirements: ids,
    extra,
    ...stamp,
  },
  epic: { ...named, extra, ...stamp },
  ticket: {
    ...named,
    status: optional(TicketStatus),
    priority,
    rank: optional(v.pipe(v.string(), v.check(isRank, "it is not a rank"))),
    labels: optional(v.array(Title)),
    assignee: nullish(Title),
    dueDate: NewTicket.entries.dueDate,
    issue: nullish(IssueAddress),
    epic: nullish(Id),
    goal: nullish(Id),
    dependsOn: ids,
    criteria,
    paths: optional(Paths),
    supervised: optional(v.boolean()),
    released: nullish(v.string()),
    verdict: nullish(verbatim(v.object({ by: v.string(), passed: v.boolean(), at: Time }), "a verdict")),
    extra,
    ...stamp,
  },
  requirement: {
    ...named,
    key: Title,
    status: optional(RequirementStatus),
    priority,
    rationale: optional(Text),
    criteria,
    paths: optional(Paths),
    extra,
    ...stamp,
  },
  testCase: { ...named, ticket: nullish(Id), requirements: ids, result: nullish(TestResult), ...stamp },
  decision: {
    id: Id,
    title: Title,
    reason: Text,
    kind: optional(DecisionKind),
    scope: DecisionScope,
    ticket: nullish(Id),
    requirement: nullish(Id),
    ...stamp,
  },
  comment: {
    id: Id,
    ticket: Id,
    text: Text,
    handoff: nullish(
      verbatim(v.object({ status: ResultStatus, questions: v.array(v.string()) }), "a handoff"),
    ),
    ...stamp,
  },
  proposal: {
    id: Id,
    cause: v.picklist(["proposed", "conflict"]),
    state: v.picklist(["open", "accepted", "rejected"]),
    kind: v.picklist(["ticket", ...Object.keys(NEW_ITEM)]),
    item: nullish(Id),
    ticket: nullish(Id),
    reason: optional(Text),
    fields: AnyObject,
    base: AnyObject,
    ...stamp,
  },
} satisfies { [Kind in RecordEntity]: Record<keyof Item[Kind], v.GenericSchema> };

/** Each comes after the kinds that it must refer to. */
export const KINDS = Object.keys(FIELDS) as RecordEntity[];

export const perKind = <T>(make: (kind: RecordEntity) => T) =>
  Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<RecordEntity, T>;

export const Change = v.strictObject({
  at: Time,
  actorKind: AuthorKind,
  actorId: v.nullable(v.string()),
  before: v.nullable(AnyObject),
  after: AnyObject,
});

/** How a report names an item. */
export const nameOf = (fields: Fields) => String(fields.title ?? fields.text ?? fields.id);
