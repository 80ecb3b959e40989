import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { PERSON } from "../../../shared/history.ts";
import { listTickets, searchTickets } from "../../record/ticket-queries.ts";
import { createTicket, updateTicket } from "../../record/tickets.ts";
import { databaseFile, stateFolder } from "../project-folder.ts";
import { openProjectStore } from "../project-store.ts";
import { scratchFolder } from "../test-store.ts";
import { backupFile, backupFolder, removeAbandonedBackups } from "./backup-file.ts";
import { listBackups, restoreRecord } from "./backup-restore.ts";

async function open(home, root, options) {
  const store = await openProjectStore(home, root, options);
  onTestFinished(store.close);
  return {
    ...store,
    add: (title) => store.write(PERSON, (writer) => createTicket(writer, { title })),
    titles: () => store.read((db) => listTickets(db).map(({ title }) => title)),
  };
}

async function setUp(...titles) {
  const [home, root] = [scratchFolder(), join(scratchFolder(), "project")];
  mkdirSync(root);
  const store = await open(home, root);
  for (const title of titles) await store.add(title);
  return {
    home,
    root,
    store,
    file: databaseFile(root),
    clean: () => rmSync(stateFolder(root), { recursive: true }),
    restore: (choice = {}) => restoreRecord(home, root, choice),
    counts: () => listBackups(home, root).map(({ tickets }) => tickets),
  };
}

const everyRow = (store) =>
  store.read((db) =>
    ["tickets", "dependencies", "history"].map((table) => db.all(sql.raw(`select rowid, * from ${table}`))),
  );

test("a deleted record refuses all work, and comes back with every acknowledged write", async () => {
  const { home, root, store, file, clean, restore, counts } = await setUp("One");
  const other = await open(home, root);
  const [two, three] = [await other.add("Two"), await store.add("Three")];
  for (const dependsOn of [[two.id], []])
    await other.write(PERSON, (writer) => updateTicket(writer, three.id, { dependsOn }));
  const before = everyRow(store);

  clean();
  const late = await open(home, root);
  const offer = /is missing.*with 3 tickets.*"muster restore"/;
  for (const user of [store, late]) {
    await expect(user.add("Lost")).rejects.toThrow(offer);
    expect(user.titles).toThrow(offer);
  }
  expect(existsSync(file)).toBe(false);

  expect(await restore()).toMatchObject({ backup: { tickets: 3, lastTitle: "Three" }, movedTo: null });
  expect(everyRow(late)).toEqual(before);
  await store.add("Four");
  // It closes the deleted file, whose log has the name of the new one's.
  other.close();
  expect(late.titles()).toEqual(["One", "Two", "Three", "Four"]);
  expect(late.read((db) => searchTickets(db, "two"))).toEqual([two.id]);
  expect(counts()).toEqual([4]);
});

test("a write during which the record is deleted is neither acknowledged nor backed up", async () => {
  const { store, clean, counts } = await setUp("One");
  await expect(
    store.write(PERSON, (writer) => [createTicket(writer, { title: "Lost" }), clean()]),
  ).rejects.toThrow("is missing");
  expect(counts()).toEqual([1]);
});

test("a damaged record is moved aside, byte for byte", async () => {
  const { store, file, restore } = await setUp("One");
  const { home, root } = await setUp();
  await expect(restoreRecord(home, root, {})).rejects.toThrow("The record is sound");
  store.close();
  const bytes = readFileSync(file).fill(0xff, 4096, 20_000);
  writeFileSync(file, bytes);
  const { movedTo, backup } = await restore();
  expect(backup.tickets).toBe(1);
  expect(readFileSync(movedTo).equals(bytes)).toBe(true);
});

test("a record that has gone back in time takes no write", async () => {
  const { home, root, store, file, restore } = await setUp("One");
  store.close();
  copyFileSync(file, `${file}.old`);
  const later = await open(home, root);
  await later.add("Two");
  later.close();
  renameSync(`${file}.old`, file);
  const reverted = await open(home, root);
  await expect(reverted.add("Three")).rejects.toThrow("lacks changes that its backup has");
  await restore();
  expect(reverted.titles()).toEqual(["One", "Two"]);
});

test("starting empty keeps the backups, and pruning keeps the fullest", async () => {
  const { home, root, store, clean, restore, counts } = await setUp("One", "Two");
  for (let round = 0; round < 7; round++) {
    clean();
    await restore({ empty: true });
    expect(store.titles()).toEqual([]);
    await store.add(`Round ${round}`);
  }
  expect(counts()).toEqual([1, 1, 1, 1, 1, 2]);

  await restore({ backup: listBackups(home, root).at(-1).id });
  await store.add("Three");
  expect(store.titles()).toEqual(["One", "Two", "Three"]);
  expect(counts()).toEqual([3, 1, 1, 1, 1, 1]);
});

test("a write that cannot be backed up is saved and reported, and the next catches up", async () => {
  const { root, store, counts } = await setUp("One");
  const [home, errors] = [scratchFolder(), []];
  writeFileSync(backupFolder(home), "in the way");
  await (await open(home, root, { onBackupError: (error) => errors.push(error.message) })).add("Two");
  expect(errors).toEqual([expect.stringContaining("The record is saved, but its backup")]);
  expect(counts()).toEqual([1]);
  await store.backUp();
  expect(counts()).toEqual([2]);
});

test.for([
  ["deleted", (file) => rmSync(file)],
  ["damaged", (file) => writeFileSync(file, "not a database ".repeat(100))],
])("a backup that is %s is made anew", async ([, spoil]) => {
  const { home, root, store, counts } = await setUp("One");
  store.close();
  spoil(backupFile(home, root));
  await (await open(home, root)).add("Two");
  expect(counts()).toEqual([2]);
});

test("a new folder at the same path is told apart, and a moved one is found", async () => {
  const { home, root, store, clean } = await setUp("One");
  store.close();
  clean();
  const moved = `${root}-moved`;
  renameSync(root, moved);
  mkdirSync(root);
  expect((await open(home, root)).titles).toThrow("made for an earlier folder at this path");

  const there = await open(home, moved);
  expect(there.titles).toThrow("with 1 ticket. A person");
  await restoreRecord(home, moved, {});
  expect(there.titles()).toEqual(["One"]);

  const copy = scratchFolder();
  await expect(restoreRecord(home, copy, {})).rejects.toThrow("There is no backup");
  await restoreRecord(home, copy, { from: root });
  expect((await open(home, copy)).titles()).toEqual(["One"]);
});

test("backups go half a year after their last change, and only if the project has gone", async () => {
  const { home, root, store } = await setUp("One");
  store.close();
  const isKeptAfter = (days) => {
    removeAbandonedBackups(home, Date.now() + days * 86_400_000);
    return existsSync(backupFile(home, root));
  };
  expect(isKeptAfter(200)).toBe(true);
  rmSync(root, { recursive: true });
  expect([isKeptAfter(100), isKeptAfter(200)]).toEqual([true, false]);
});
