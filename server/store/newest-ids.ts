import { existsSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { databaseFile } from "./project-folder.ts";

// More would not fit a screen. Typing the start of an id reaches the rest.
const MOST = 50;
// Someone is waiting at a prompt.
const LOCK_WAIT_MS = 200;

type Listing = { table: string; label: string; goneAt?: string };

const item = (table: string, label = "title") => ({ table, label, goneAt: "deleted_at" });

// In plain SQL, since loading the tables' code would take longer than all the rest.
const LISTINGS = {
  ticket: item("tickets", "status || ': ' || title"),
  goal: item("goals"),
  epic: item("epics"),
  requirement: item("requirements", "key || ': ' || title"),
  testCase: item("test_cases"),
  decision: item("decisions"),
  comment: item("comments", "text"),
  proposal: item("proposals", "state || ': ' || kind"),
  agent: { table: "agents", label: "state || ': ' || name" },
  run: { table: "runs", label: "state || ': ' || name" },
  wave: item("waves", "state || ': ' || name"),
  request: item("requests", "state || ': ' || title"),
  reviewComment: item("review_comments", "text"),
  worktree: { table: "worktrees", label: "coalesce(branch, path)", goneAt: "removed_at" },
  rescue: item("rescues", "coalesce(branch || ': ', '') || summary"),
} satisfies Record<string, Listing>;

export type Listed = keyof typeof LISTINGS;
export const LISTED = Object.keys(LISTINGS) as Listed[];

/** The newest ids that begin with `start`. It only reads: no record is made, migrated or backed up. */
export function newestIds(root: string, kind: Listed, start: string, { deleted = false } = {}) {
  const file = databaseFile(root);
  if (!existsSync(file)) return [];
  const { table, label, goneAt = "null" }: Listing = LISTINGS[kind];
  const sqlite = new Sqlite(file, { readonly: true, timeout: LOCK_WAIT_MS });
  try {
    return sqlite
      .prepare<{ start: string }, { id: string; label: string }>(
        `select id, substr(${label}, 1, 400) as label from ${table}
         where ${goneAt} is ${deleted ? "not" : ""} null ${start && "and id between @start and @start || '~'"}
         order by rowid desc limit ${MOST}`,
      )
      .all({ start });
  } finally {
    sqlite.close();
  }
}
