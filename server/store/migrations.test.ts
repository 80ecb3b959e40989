import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { ticketContext } from "../record/ticket-context.ts";
import { searchTickets } from "../record/ticket-queries.ts";
import { openDatabase } from "./database.ts";
import { historyOf } from "./history.ts";
import FIRST_FORMAT from "./migrations/project/0000_start.sql?raw";
import { databaseFile, stateFolder } from "./project-folder.ts";
import { openProjectStore } from "./project-store.ts";
import * as tables from "./tables/project-tables.ts";
import { scratchFolder } from "./test-store.ts";

const ROWS = `
  insert into tickets values
    ('aaaa', 'Base', 'done', 'low', 'a0', null, null, null, 1, ''),
    ('bbbb', 'Fix login', 'in_progress', 'high', 'a1', 'cccc', null, 'It was stopped', 2, 'Cookies expire');
  insert into dependencies values ('bbbb', 'aaaa');
  insert into history (at, actor_kind, actor_id, entity, entity_id, before, after) values
    (2, 'outside', 'dddd', 'ticket', 'bbbb', null, '{"title":"Fix login"}'),
    (3, 'person', null, 'ticket', 'aaaa', '{"status":"ready"}', '{"status":"done"}');
  insert into agents (id, driver, name, provider, headless, has_mcp, has_signals, has_spoken, is_shell, cwd, ticket,
    state, since, alive, signal_seq, reports, was_resting, attempt, launched_at, skips_queue, counted, is_counted,
    started_at, prompt)
    values ('cccc', '', 'Worker', 'any', 0, 1, 1, 1, 0, '/', 'bbbb', 'working', 4, 1, 0, '{}', 0, 0, 4, 0, '{}', 0, 4, '');
  insert into results values ('eeee', 'cccc', 5, 'blocked', 'Halfway', '["Which one?"]', '{"files":2}');`;

test("a record of the first format is whole after the migration, and can be searched", async () => {
  const [home, root] = [scratchFolder(), scratchFolder()];
  mkdirSync(stateFolder(root));
  const backupFolder = join(home, "backups");
  (await openDatabase({ file: databaseFile(root), migrations: [FIRST_FORMAT + ROWS], backupFolder })).close();

  const store = await openProjectStore(home, root, { verify: true });
  onTestFinished(store.close);
  store.read((db) => {
    expect(ticketContext(db, "bbbb")).toMatchObject({
      title: "Fix login",
      description: "Cookies expire",
      status: "in_progress",
      priority: "high",
      rank: "a1",
      owner: "cccc",
      released: "It was stopped",
      createdAt: 2,
      labels: [],
      supervised: false,
      author: { kind: "outside", id: "dddd" },
      dependencies: [{ id: "aaaa", title: "Base", status: "done" }],
      lastHandoff: { status: "blocked", summary: "Halfway", questions: ["Which one?"], data: { files: 2 } },
    });
    expect(ticketContext(db, "aaaa").verdict).toEqual({ by: "person", passed: true, at: 3 });
    expect(historyOf(db, "bbbb", 9)).toHaveLength(1);
    expect(searchTickets(db, "cookie halfway")).toEqual(["bbbb"]);
    expect(db.all(sql`pragma foreign_key_check`)).toEqual([]);
    // Every column that the code names is there.
    for (const table of Object.values(tables).filter((value) => typeof value === "object"))
      db.select().from(table).all();
  });
});
