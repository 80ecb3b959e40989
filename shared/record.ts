import * as v from "valibot";
import type { Author, RecordEntity } from "./history.ts";
import type { Result } from "./result.ts";
import { IdPrefix, Text, Title, Words } from "./text.ts";
import { Extra, Paths, Priority, type Ticket } from "./ticket.ts";

/** What every item of the record has besides its own fields. */
export type Stamp = {
  id: string;
  author: Author;
  createdAt: number;
  /** A deleted item is only hidden, so that it can be brought back. */
  deletedAt: number | null;
};

type Stored<Fields extends v.GenericSchema> = Required<v.InferOutput<Fields>> & Stamp;

const reference = v.optional(v.nullable(IdPrefix));

export const GoalStatus = v.picklist(["draft", "active", "achieved", "failed", "archived"]);
export const NewGoal = v.strictObject({
  title: Title,
  description: v.optional(Text),
  criteria: v.optional(v.array(Text)),
  status: v.optional(GoalStatus),
  priority: v.optional(Priority),
  parent: reference,
  requirements: v.optional(v.array(IdPrefix)),
  extra: v.optional(Extra),
});
export type Goal = Stored<typeof NewGoal>;

export const NewEpic = v.strictObject({
  title: Title,
  description: v.optional(Text),
  extra: v.optional(Extra),
});
export type Epic = Stored<typeof NewEpic>;

export const RequirementStatus = v.picklist(["draft", "active", "implemented", "verified", "deprecated"]);
export const NewRequirement = v.strictObject({
  /** A unique name such as REQ-7, which works wherever the id does. Without one it gets the next number. */
  key: v.optional(Title),
  title: Title,
  description: v.optional(Text),
  rationale: v.optional(Text),
  criteria: v.optional(v.array(Text)),
  status: v.optional(RequirementStatus),
  priority: v.optional(Priority),
  /** With paths, it goes to the tickets that own any of them; without, to every ticket. */
  paths: v.optional(Paths),
  extra: v.optional(Extra),
});
export type Requirement = Stored<typeof NewRequirement>;

export const TestResult = v.picklist(["passed", "failed"]);
export const NewTestCase = v.strictObject({
  title: Title,
  description: v.optional(Text),
  ticket: reference,
  requirements: v.optional(v.array(IdPrefix)),
  result: v.optional(v.nullable(TestResult)),
});
export type TestCase = Stored<typeof NewTestCase>;

export const DecisionKind = v.picklist(["decided", "rejected"]);
export const DecisionScope = v.picklist(["ticket", "project"]);
export const NewDecision = v.strictObject({
  kind: v.optional(DecisionKind),
  title: Title,
  reason: Words,
  /** Where it was made. With the scope "project" it applies to every ticket. */
  ticket: reference,
  scope: v.optional(DecisionScope),
});
export type Decision = Stored<typeof NewDecision> & {
  /** The requirement that was made from it. */
  requirement: string | null;
};

export const NewComment = v.strictObject({
  ticket: IdPrefix,
  text: v.pipe(Text, v.nonEmpty("it is empty")),
});
export type Comment = Stored<typeof NewComment> & {
  /** Set where the comment is an agent's reported result, whose summary is the text. */
  handoff: Pick<Result, "status" | "questions" | "data"> | null;
};

export const NEW_ITEM = {
  goal: NewGoal,
  epic: NewEpic,
  requirement: NewRequirement,
  testCase: NewTestCase,
  decision: NewDecision,
  comment: NewComment,
};

export type Items = {
  goal: Goal;
  epic: Epic;
  requirement: Requirement;
  testCase: TestCase;
  decision: Decision;
  comment: Comment;
};
export const ItemKind = v.picklist(["goal", "epic", "requirement", "testCase", "decision", "comment"]);
export type ItemKind = keyof Items;

export const KINDS = ["ticket", ...ItemKind.options] as const;
export type Kind = (typeof KINDS)[number];

export const KIND_NAMES: Record<RecordEntity, string> = {
  ticket: "ticket",
  goal: "goal",
  epic: "epic",
  requirement: "requirement",
  testCase: "test case",
  decision: "decision",
  comment: "comment",
  proposal: "proposal",
};

export const Fields = v.record(v.string(), v.unknown());
export type Fields = v.InferOutput<typeof Fields>;

export type NewItem<K extends ItemKind> = v.InferOutput<(typeof NEW_ITEM)[K]>;

/** `base` has the fields as the edit found them. One that someone has changed since becomes a conflict. */
export type ItemChange<K extends ItemKind> = Partial<NewItem<K>> & { base?: Fields };

export function changeOf<K extends ItemKind>(kind: K) {
  const fields = v.partial(v.object<v.ObjectEntries>(NEW_ITEM[kind].entries)).entries;
  // A comment stays on its ticket.
  if (kind === "comment") delete fields.ticket;
  const change: v.GenericSchema = v.strictObject({ ...fields, base: v.optional(Fields) });
  return change as v.GenericSchema<unknown, ItemChange<K>>;
}

/** A dependency with an epic at either end. It shows in the graph and blocks nothing. */
export type EpicDependency = { source: string; target: string };

/** A change that waits for a person: one that an agent may not make itself, or the later of two edits of one field. */
export type Proposal = Stamp & {
  cause: "proposed" | "conflict";
  kind: Kind;
  /** The item to change. For one to create, it is null until that is accepted. */
  item: string | null;
  /** The ticket on which it shows. */
  ticket: string | null;
  fields: Record<string, unknown>;
  /** Those fields as its author saw them. */
  base: Record<string, unknown>;
  reason: string;
  state: "open" | "accepted" | "rejected";
};

const FIELD_NAMES: Record<string, string> = {
  dependsOn: "dependencies",
  dueDate: "due date",
  parent: "parent goal",
  extra: "imported fields",
  supervised: "supervision",
};
export const fieldName = (field: string) => FIELD_NAMES[field] ?? field;

export function describeProposal({ cause, kind, item, fields }: Proposal) {
  const names = Object.keys(fields).map(fieldName).join(", ");
  if (cause === "conflict") return `Two edits of this ${KIND_NAMES[kind]} conflict: ${names}`;
  if (!item) return `An agent proposes a new ${KIND_NAMES[kind]}`;
  return `An agent proposes to change this ${KIND_NAMES[kind]}: ${names}`;
}

/** The parts of an edit that were not written, and wait for a person. */
export type Unapplied = { conflict?: Proposal; proposal?: Proposal };
export type Edited<Item> = Item & Unapplied;

/** A ticket with all of the record that applies to it. */
export type TicketContext = Ticket & {
  /** Its goal, and then the goals above that. */
  goals: Goal[];
  inEpic: Epic | null;
  requirements: Requirement[];
  testCases: TestCase[];
  dependencies: Pick<Ticket, "id" | "title" | "status">[];
  decisions: Decision[];
  rejectedApproaches: Decision[];
  /** The open ones. */
  proposals: Proposal[];
  /** Oldest first. */
  comments: Comment[];
  commentCount: number;
  lastHandoff: (Result & { author: Author }) | null;
};
