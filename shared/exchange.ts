import * as v from "valibot";
import type { RecordEntity } from "./history.ts";
import { KIND_NAMES } from "./record.ts";
import { counted } from "./text.ts";
import type { Priority, TicketStatus } from "./ticket.ts";

export const ExportFormat = v.picklist(["json", "csv", "markdown"]);
export type ExportFormat = v.InferOutput<typeof ExportFormat>;

export const DateOrder = v.picklist(["day-first", "month-first"]);
export type DateOrder = v.InferOutput<typeof DateOrder>;

/** Ends the refusal of a date such as 01/02/2026. The page shows a choice in its place. */
export const DATE_ORDER_ADVICE = "Say which, with --dates day-first or --dates month-first.";

/** What a column of a table can stand for. */
export const COLUMN_LABELS = {
  title: "Title",
  description: "Description",
  key: "Key",
  number: "Second key",
  status: "Status",
  priority: "Priority",
  labels: "Labels",
  assignee: "Assignee",
  due: "Due date",
  created: "Created",
  epic: "Epic",
  parent: "Parent",
  goal: "Goal",
  "depends-on": "Depends on",
  blocks: "Blocks",
  criteria: "Criteria",
  paths: "Paths",
  supervised: "Supervised",
  issue: "Linked issue",
  comment: "Comment",
  extra: "Extra field",
};
export type ColumnField = keyof typeof COLUMN_LABELS;
export const ColumnField = v.picklist(Object.keys(COLUMN_LABELS) as ColumnField[]);

export const ImportOptions = v.object({
  dryRun: v.optional(v.boolean()),
  dates: v.optional(DateOrder),
  /** Overrules what a column's name suggests. */
  columns: v.optional(v.array(v.object({ name: v.string(), field: ColumnField }))),
});
export type ImportOptions = v.InferOutput<typeof ImportOptions>;

export const AURIC_DATABASE = ".auric/project.db";

export type ImportCounts = { added: number; updated: number; unchanged: number };

export type ImportReport = {
  /** The program that wrote the file, or "CSV". */
  source: string;
  dryRun: boolean;
  counts: Partial<Record<RecordEntity, ImportCounts>>;
  /** New ones, between tickets and with epics. */
  dependencies: number;
  /** Fields changed on both sides. Each now has a proposal that holds the file's version. */
  conflicts: number;
  /** False if the record already has everything. */
  hasChanges: boolean;
  sample: {
    title: string;
    status: TicketStatus;
    priority: Priority;
    labels: string[];
    dueDate: string | null;
    epic: string | null;
  }[];
  columns: { name: string; field: ColumnField }[];
  /** What could not be mapped, and what was done instead. */
  notes: { text: string; count: number; examples: string[] }[];
};

/** What is new, updated and unchanged, each in words. */
export function describeCounts({ counts, dependencies }: ImportReport) {
  const kinds = Object.entries(counts) as [RecordEntity, ImportCounts][];
  const ticketsFirst = kinds.toSorted(([a], [b]) => Number(b === "ticket") - Number(a === "ticket"));
  const outcomes = [
    ["added", "New"],
    ["updated", "Updated"],
    ["unchanged", "Unchanged"],
  ] as const;
  return outcomes.flatMap(([outcome, word]) => {
    const parts = ticketsFirst.flatMap(([kind, all]) =>
      all[outcome] > 0 ? counted(all[outcome], KIND_NAMES[kind]) : [],
    );
    if (outcome === "added" && dependencies > 0)
      parts.push(`${dependencies} ${dependencies === 1 ? "dependency" : "dependencies"}`);
    return parts.length > 0 ? { word, text: parts.join(", ") } : [];
  });
}

export const describeConflicts = (count: number) =>
  `${counted(count, "field")} changed both here and in the file. The record keeps its value, and the file's waits as a proposal.`;

export type Backup = {
  id: number;
  /** The time of the last change that it holds. */
  at: number;
  tickets: number;
  /** The newest ticket, by which a person can tell whose record it is. */
  lastTitle: string | null;
  /** It follows the record. The others are from before the record was replaced or migrated. */
  isCurrent: boolean;
  /** Where the project was. */
  path: string;
  /** False if the project's folder has been made anew since, as by a fresh clone or an unrelated project. */
  isSameFolder: boolean;
};

/** A record that cannot be used, and what can take its place. */
export type Loss = { state: "missing" | "damaged"; backup: Backup | null };

export const describeBackup = ({ at, tickets }: Backup) =>
  `${new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })}, with ${counted(tickets, "ticket")}`;
