import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "./database.ts";
import { scratchFolder } from "./test-store.ts";

const FIRST = "create table notes (text); insert into notes values ('kept')";
const SECOND = "alter table notes add column author; insert into notes (text) values ('migrated')";

function setUp() {
  const folder = scratchFolder();
  const file = join(folder, "notes.db");
  const backupFolder = join(folder, "backups");
  const closing = (thing) => {
    onTestFinished(() => thing.close());
    return thing;
  };
  return {
    file,
    backups: () => readdirSync(backupFolder).map((name) => join(backupFolder, name)),
    open: (...migrations) => openDatabase({ file, migrations, backupFolder, verify: true }).then(closing),
    openRaw: (path = file) => closing(new Sqlite(path)),
  };
}

const notes = (database) => database.read((db) => db.values(sql`select text from notes`).flat());
const addNote = (database) => database.write((db) => db.run(sql`insert into notes (text) values ('new')`));

test("a migration waits for the lock, runs once, and leaves a private backup of the old format", async () => {
  const { open, openRaw, backups } = setUp();
  await open(FIRST);
  const holder = openRaw().exec("begin immediate; insert into notes values ('in flight')");
  const both = Promise.all([open(FIRST, SECOND), open(FIRST, SECOND)]);
  await new Promise(setImmediate);
  holder.exec("commit");

  for (const database of await both) expect(notes(database)).toEqual(["kept", "in flight", "migrated"]);
  expect(backups()).toHaveLength(1);
  expect(statSync(backups()[0]).mode & 0o777).toBe(0o600);
  expect(openRaw(backups()[0]).prepare("select * from notes").all()).toEqual([
    { text: "kept" },
    { text: "in flight" },
  ]);
});

test("a migration that fails changes nothing", async () => {
  const { open } = setUp();
  await open(FIRST);
  await expect(open(FIRST, "delete from notes; not sql")).rejects.toThrow("syntax error");
  expect(notes(await open(FIRST))).toEqual(["kept"]);
});

test("a newer format is refused by name, also by a process that already has it open", async () => {
  const { open, file } = setUp();
  const running = await open(FIRST);
  await open(FIRST, SECOND);
  const refusal = `${file} was written by a newer Muster (format 2; this one reads up to 1)`;
  await expect(open(FIRST)).rejects.toThrow(refusal);
  expect(() => notes(running)).toThrow(refusal);
  await expect(addNote(running)).rejects.toThrow(refusal);
});

test.for([
  ["text", () => Buffer.from("not a database ".repeat(100))],
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, 5000)],
  ["overwritten in the middle", (bytes) => bytes.fill(0xff, 4096, 4200)],
])("a database that is %s is refused and left untouched", async ([, damage]) => {
  const { open, file } = setUp();
  (await open(FIRST)).close();
  const bytes = damage(readFileSync(file));
  writeFileSync(file, bytes);
  await expect(open(FIRST, SECOND)).rejects.toThrow(`The database ${file} is damaged`);
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test("a write waits for another's lock without blocking reads or the event loop", async () => {
  const { open, openRaw } = setUp();
  const database = await open(FIRST);
  const holder = openRaw().exec("begin immediate");
  const written = addNote(database);
  await new Promise(setImmediate);
  expect(notes(database)).toEqual(["kept"]);
  holder.exec("commit");
  await written;
  expect(notes(database)).toEqual(["kept", "new"]);
});

test("a write to a file that is deleted during it, or before it, is refused", async () => {
  const { open, file } = setUp();
  const database = await open(FIRST);
  await expect(database.write(() => rmSync(file))).rejects.toThrow(`${file} is missing`);
  await expect(addNote(database)).rejects.toThrow(`${file} is missing`);
});

test("a durable write is synced, on macOS through the drive's cache too", async () => {
  const database = await setUp().open(FIRST);
  const settings = (db) =>
    ["synchronous", "fullfsync"].map((name) => db.$client.pragma(name, { simple: true }));
  expect(await database.write(settings, { durable: true })).toEqual([2, 1]);
});
