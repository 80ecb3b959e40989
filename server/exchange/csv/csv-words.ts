import type { ColumnField } from "../../../shared/exchange.ts";
import type { Priority, TicketStatus } from "../../../shared/ticket.ts";
import { vocabulary, wordOf } from "../incoming.ts";

/** Where a file has columns of several names for one field, the earliest name here wins. */
const COLUMN_NAMES: Partial<Record<ColumnField, string>> = {
  title:
    "title, summary, task name, ticket name, issue name, card name, task title, issue title, name, task, subject, ticket, issue, item, titel, titre, título",
  description: "description, details, body, notes, card description, beschreibung, descripción",
  key: "issue key, work item key, key, id, issue id, ticket id, task id, #, no, nr, number, ref",
  number: "issue id, work item id, iid",
  status: "status, state, column, stage, list name",
  priority: "priority, prio, priorität, priorité, prioridad",
  labels: "labels, label, tags, tag",
  assignee: "assignee, assignees, assigned to, owner",
  due: "due date, due, due on, deadline",
  created: "created, created at, created at (UTC), created on, created date, date created",
  epic: "epic, epic title, epic name, epic link summary, parent summary, parent title, project",
  parent: "parent, parent key, parent id, parent issue, epic link, custom field (epic link)",
  goal: "goal",
  "depends-on": "depends on, blocked by, dependencies, predecessors, inward issue link (blocks)",
  blocks: "blocks, blocking, outward issue link (blocks)",
  criteria: "criteria, acceptance criteria, custom field (acceptance criteria)",
  paths: "paths",
  supervised: "supervised",
  issue: "linked issue",
  comment: "comment, comments",
};

// Jira repeats a column for each value.
const REPEATABLE: ColumnField[] = [
  "labels",
  "depends-on",
  "blocks",
  "parent",
  "comment",
  "criteria",
  "paths",
];

const NAMES = Object.entries(COLUMN_NAMES).map(
  ([field, names]) => [field as ColumnField, names.split(",").map(wordOf)] as const,
);

/** The field of each column. `chosen` holds a person's choices, by column name. */
export function fieldsOf(header: string[], chosen: Map<string, ColumnField>): ColumnField[] {
  const words = header.map(wordOf);
  const fields = words.map((word) => chosen.get(word));
  for (const [field, names] of NAMES) {
    for (const name of names) {
      for (const [at, word] of words.entries()) {
        if (word === name && !fields[at] && (REPEATABLE.includes(field) || !fields.includes(field)))
          fields[at] = field;
      }
    }
  }
  return fields.map((field) => field ?? "extra");
}

const SIGNATURES = {
  "Muster CSV": [["id", "title", "dependson", "criteria", "supervised"]],
  Jira: [
    ["summary", "issuekey"],
    ["summary", "workitemkey"],
  ],
  Linear: [["id", "team", "title", "cyclenumber"]],
  GitLab: [
    ["title", "url", "issueid"],
    ["title", "url", "iid"],
  ],
};
export type CsvSource = keyof typeof SIGNATURES | "CSV";

export function sourceOf(header: string[]): CsvSource {
  const words = new Set(header.map(wordOf));
  const fits = (source: keyof typeof SIGNATURES) =>
    SIGNATURES[source].some((names) => names.every((name) => words.has(name)));
  return (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find(fits) ?? "CSV";
}

export const statusNamed = vocabulary<TicketStatus>({
  backlog:
    "backlog, open, opened, new, triage, icebox, idea, planned, not started, on hold, blocked, reopened",
  ready: "ready, to do, selected for development, ready for development, up next, next, unstarted",
  in_progress: "in progress, doing, started, in development, active, wip, working on it",
  in_review: "in review, review, code review, ready for review, to test, testing, in testing, qa, in qa",
  done: "done, closed, resolved, complete, completed, fixed, finished, shipped, released",
  discarded:
    "discarded, canceled, cancelled, duplicate, won't do, won't fix, rejected, declined, obsolete, cannot reproduce",
});

export const priorityNamed = vocabulary<Priority>({
  low: "low, lowest, minor, trivial, p3, p4",
  normal: "normal, medium, no priority, none, p2",
  high: "high, major, p1",
  critical: "critical, highest, urgent, blocker, p0",
});

export const answerNamed = vocabulary({ yes: "yes, y, true, 1, x", no: "no, n, false, 0" });
