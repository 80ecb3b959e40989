import * as v from "valibot";
import type { Author } from "./history.ts";
import { MAX_PATHS } from "./limits.ts";
import { IdPrefix, Text, Title } from "./text.ts";

export const TicketStatus = v.picklist(["backlog", "ready", "in_progress", "in_review", "done", "discarded"]);
export type TicketStatus = v.InferOutput<typeof TicketStatus>;

export const STATUS_LABELS: Record<TicketStatus, string> = {
  backlog: "Backlog",
  ready: "Ready",
  in_progress: "In progress",
  in_review: "In review",
  done: "Done",
  discarded: "Discarded",
};

export const CLOSED_STATUSES: TicketStatus[] = ["done", "discarded"];

/** Least urgent first. */
export const Priority = v.picklist(["low", "normal", "high", "critical"]);
export type Priority = v.InferOutput<typeof Priority>;

export const PRIORITY_LABELS: Record<Priority, string> = {
  low: "Low",
  normal: "Normal",
  high: "High",
  critical: "Critical",
};

/** Fields of an import that Muster has no field for, by their names there. */
export const Extra = v.record(Title, Text);

export const Paths = v.pipe(
  v.array(Title),
  v.maxLength(MAX_PATHS, `it is over the limit of ${MAX_PATHS} paths, so name folders or globs`),
);

// Agents often give whole paths, which would overlap nothing.
const isInProject = (path: string) => !/^(\/|~\/|\w:\\)|(^|[\\/])\.\.($|[\\/])/.test(path);
const OwnedPaths = v.pipe(
  Paths,
  v.everyItem(isInProject, "give each from the project's root, as in src/cart"),
);

// The pattern of an ISO date lets the 31st of February pass.
const isDay = (day: string) => new Date(day).toJSON()?.startsWith(day) ?? false;
const Day = v.pipe(v.string(), v.isoDate("write it as YYYY-MM-DD"), v.check(isDay, "there is no such day"));

export const NewTicket = v.strictObject({
  title: Title,
  description: v.optional(Text),
  status: v.optional(TicketStatus),
  priority: v.optional(Priority),
  dependsOn: v.optional(v.array(IdPrefix)),
  labels: v.optional(v.array(Title)),
  criteria: v.optional(v.array(Text)),
  /** The files, folders and globs that it owns, from the project's root. */
  paths: v.optional(OwnedPaths),
  epic: v.optional(v.nullable(IdPrefix)),
  goal: v.optional(v.nullable(IdPrefix)),
  /** The person who looks after it. `owner` is whoever works on it now. */
  assignee: v.optional(v.nullable(Title)),
  dueDate: v.optional(v.nullable(Day)),
  /** Only a person starts an agent on it. */
  supervised: v.optional(v.boolean()),
});
export type NewTicket = v.InferOutput<typeof NewTicket>;

export const TicketChange = v.strictObject({
  ...v.partial(NewTicket).entries,
  /** Places the ticket above this one in its column; null is the end. */
  before: v.optional(v.nullable(IdPrefix)),
  /** The fields as the edit found them. One that someone has changed since becomes a conflict. */
  base: v.optional(v.record(v.string(), v.unknown())),
});
export type TicketChange = v.InferOutput<typeof TicketChange>;

const ids = v.array(IdPrefix);
const BatchChange = v.strictObject({ ids, change: v.omit(TicketChange, ["base"]) });
const BatchDeletion = v.strictObject({ ids, deleted: v.boolean() });
export const TicketBatch = v.lazy((input) => ("deleted" in Object(input) ? BatchDeletion : BatchChange));
export type TicketBatch = v.InferOutput<typeof TicketBatch>;

/** What needs a person's go-ahead before work on a ticket starts. `paths` are the other ticket's. */
export type Obstacles = {
  blockers: { id: string; title: string }[];
  overlaps: { id: string; title: string; paths: string[] }[];
};

/** `by` is "person", a check's name, or the source of an import. */
export type TicketVerdict = { by: string; passed: boolean; at: number };

export type Ticket = {
  id: string;
  title: string;
  description: string;
  status: TicketStatus;
  priority: Priority;
  /** The id of the run, agent or MCP process that holds the claim. */
  owner: string | null;
  /** Why the last claim ended with the work unfinished. */
  released: string | null;
  dependsOn: string[];
  /** Sorts the ticket within its column. */
  rank: string;
  labels: string[];
  criteria: string[];
  paths: string[];
  epic: string | null;
  goal: string | null;
  assignee: string | null;
  dueDate: string | null;
  /** The address of the GitHub or GitLab issue that it was made from. */
  issue: string | null;
  supervised: boolean;
  /** Who moved it to Done, or sent it back from review. */
  verdict: TicketVerdict | null;
  extra: Record<string, string>;
  author: Author;
  createdAt: number;
  deletedAt: number | null;
};

/** A ticket as lists show it. */
export type TicketCard = Omit<Ticket, "description" | "criteria" | "extra" | "author">;
