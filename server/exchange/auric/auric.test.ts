import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { createTicket } from "../../record/tickets.ts";
import { scratchFolder } from "../../store/test-store.ts";
import { epicDependenciesOf } from "../queries.ts";
import { sample, scratchRecord } from "../test-record.ts";

/** The sample after `script`, with the files as they are while AuricIDE has it open. */
function auricFile(script = "") {
  const [live, file] = [scratchFolder(), scratchFolder()].map((folder) => join(folder, "project.db"));
  writeFileSync(live, readFileSync(sample("auric.db")));
  const auric = new Sqlite(live).exec(
    `pragma journal_mode = wal; pragma foreign_keys = off; select 1 from pm_epics; ${script}`,
  );
  for (const part of ["", "-wal"]) copyFileSync(live + part, file + part);
  auric.close();
  return file;
}

async function imported(file) {
  const record = await scratchRecord();
  const report = await record.importFile(file);
  expect((await record.importFile(file)).hasChanges).toBe(false);
  return { ...record, report };
}

test("the whole sample arrives", async () => {
  const { report, tickets, items, store, exported } = await imported(sample("auric.db"));
  expect(report).toMatchObject({
    counts: {
      goal: { added: 2 },
      epic: { added: 2 },
      ticket: { added: 15 },
      requirement: { added: 5 },
      testCase: { added: 8 },
    },
    dependencies: 12,
    notes: [],
  });
  expect(store.read(epicDependenciesOf)).toHaveLength(4);
  expect(exported().match(/"actorId":"AuricIDE \(/g)).toHaveLength(30);
  expect(items("testCase").flatMap(({ requirements }) => requirements)).toHaveLength(6);
  expect(items("goal").flatMap(({ requirements }) => requirements)).toHaveLength(3);
  expect(tickets()).toMatchObject({
    "Design the recipe table": {
      status: "done",
      createdAt: Date.UTC(2026, 7, 3, 11),
      extra: { Status: "archived" },
    },
    "Save and edit a recipe": {
      id: "afbd67f9-6196-49cf-a198-8ad9f06c144a",
      priority: "critical",
      epic: "Recipes",
      goal: "Launch the recipe box",
      createdAt: Date.UTC(2026, 7, 3, 16),
      dependsOn: ["Design the recipe table"],
      extra: { "Model power": "medium" },
    },
    "Scale a recipe by servings": {
      status: "in_review",
      extra: { Context: expect.stringContaining("factor") },
    },
    "Delete all recipes of a closed account": { status: "ready", supervised: true, dueDate: "2026-09-15" },
  });
  expect(items("requirement").find(({ key }) => key === "REQ-REC-01")).toMatchObject({
    status: "verified",
    paths: ["src/recipes"],
    extra: { Category: "recipes" },
    criteria: ["Reload shows the last save", "A failed save keeps the draft"],
  });
  expect(items("goal").filter(({ parent }) => parent)).toMatchObject([{ title: "Shop from the plan 🛒" }]);
});

test("rows that are only in the log arrive, kv_store does not, and the files are not touched", async () => {
  const file = auricFile(`
    insert into pm_tickets (id, epic_id, name) select 'late', id, 'Only in the log' from pm_epics limit 1;
    insert into pm_ticket_reviews (id, ticket_id, verdict, reason) values ('r', 'late', 0, 'No test');
    insert into pm_goal_stations (id, goal_id, name) select 's', id, 'First milestone' from pm_goals limit 1;
    insert into blueprints (id, name) values ('b', 'Web app');
    insert into kv_store (namespace, key, value) values ('llm', 'key', 'made-up-secret')`);
  const files = () =>
    readdirSync(dirname(file)).map((name) => [name, readFileSync(join(dirname(file), name), "hex")]);
  const before = files();
  const { report, exported, home } = await imported(file);

  expect(files()).toEqual(before);
  for (const text of ["Only in the log", "No test", "First milestone"]) expect(exported()).toContain(text);
  expect(exported() + JSON.stringify(report)).not.toContain("made-up-secret");
  expect(report.notes).toMatchObject([
    { text: expect.stringContaining("kv_store") },
    { examples: ["blueprints"] },
  ]);
  expect(readdirSync(join(home, "imports"))).toEqual([]);
});

test("an older database arrives with defaults for what it lacks", async () => {
  const tables =
    "goals goal_requirement_links goal_runs goal_stations requirements requirement_test_links status_history ticket_reviews";
  const columns =
    "context working_directory priority model_power needs_human_supervision goal_id due_date skills";
  const { report, tickets } = await imported(
    auricFile(
      [
        ...tables.split(" ").map((table) => `drop table pm_${table}`),
        ...columns.split(" ").map((column) => `alter table pm_tickets drop column ${column}`),
      ].join(";"),
    ),
  );
  expect(report).toMatchObject({ counts: { ticket: { added: 15 }, testCase: { added: 8 } }, notes: [] });
  expect(tickets()["Save and edit a recipe"]).toMatchObject({
    status: "done",
    priority: "normal",
    goal: null,
    supervised: false,
  });
});

test("an inconsistent database arrives, and the report names each fault", async () => {
  const { report, tickets, items } = await imported(
    auricFile(`
      insert into pm_tickets (id, epic_id, name, status, priority, goal_id, due_date, created_at, context) values
        ('a', 'gone', 'A', 'paused', 'asap', 'gone', 'soon', 'yesterday', '{not json'), ('b', 'gone', ' ', 'open', 'low', null, null, '2026-08-03T10:00:00+02:00', '[]');
      insert into pm_dependencies values ('1', 'ticket', 'a', 'ticket', 'b'), ('2', 'ticket', 'b', 'ticket', 'a'),
        ('3', 'ticket', 'a', 'ticket', 'gone'), ('4', 'ticket', 'lost', 'ticket', 'a'), ('5', 'ticket', 'b', 'ticket', 'b');
      insert into pm_status_history (id, ticket_id, to_status) values ('h', 'lost', 'done');
      update pm_goals set parent_id = (select id from pm_goals where parent_id is not null) where parent_id is null;
      update pm_requirements set applies_to = '[oops' where req_id = 'REQ-REC-01'`),
  );
  expect(tickets()).toMatchObject({
    A: {
      status: "backlog",
      priority: "normal",
      epic: null,
      goal: null,
      dueDate: null,
      dependsOn: ["Untitled"],
      extra: {
        Status: "paused",
        Priority: "asap",
        "Due date": "soon",
        "Created at": "yesterday",
        Context: "{not json",
      },
    },
    Untitled: { dependsOn: [], createdAt: Date.UTC(2026, 7, 3, 8) },
  });
  expect(items("goal").filter(({ parent }) => parent)).toHaveLength(1);
  const faults = [
    "paused",
    "asap",
    "soon",
    "yesterday",
    "[oops",
    "pm_dependencies",
    "pm_status_history",
    "A → Untitled → A",
    "inside itself",
    "The epic that",
    "The goal that",
    "depends on",
  ];
  for (const fault of faults) expect(JSON.stringify(report.notes)).toContain(fault);
});

test("another database, or a damaged one, is refused", async () => {
  const { importFile, importText } = await scratchRecord();
  await expect(importFile(auricFile("drop table pm_tickets; drop table _migrations"))).rejects.toThrow(
    "not AuricIDE's",
  );
  await expect(importText(readFileSync(sample("auric.db")).subarray(0, 9000))).rejects.toThrow(
    "damaged database",
  );
});

test("Markdown keeps its outline, whatever the tickets hold", async () => {
  const { write, exported } = await imported(sample("auric.db"));
  await write((writer) => createTicket(writer, { title: "<b>*x*</b>", description: "## Mine\n```\nopen" }));
  const html = new MarkdownIt({ html: true }).render(exported("markdown"));
  const outline = html.replace(/<blockquote>.*?<\/blockquote>/gs, "").matchAll(/<h2>(.*)<\/h2>/g);
  expect([...outline].map(([, heading]) => heading).join()).toBe(
    "Goals,Epics,Backlog,Ready,In progress,In review,Done,Discarded,Requirements",
  );
  expect(html).toContain("<h3>&lt;b&gt;*x*&lt;/b&gt; (");
});
