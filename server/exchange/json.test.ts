import { randomUUID } from "node:crypto";
import { getTableColumns } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MusterError, parse } from "../../shared/error.ts";
import { KINDS, NEW_ITEM } from "../../shared/record.ts";
import { NewTicket, Priority, TicketStatus } from "../../shared/ticket.ts";
import { claimTicket } from "../record/claims.ts";
import { setDeleted } from "../record/deletion.ts";
import { addItem, requireDecision } from "../record/items.ts";
import { acceptProposal } from "../record/proposals.ts";
import { searchTickets } from "../record/ticket-queries.ts";
import { createTicket, setDependency, updateTicket } from "../record/tickets.ts";
import { TABLES } from "../store/history.ts";
import { FIELDS } from "./items.ts";
import { epicDependenciesOf, itemsOf } from "./queries.ts";
import { scratchRecord } from "./test-record.ts";

const AWKWARD = ["=1+1", "'-x", '"a", b', "a;b", "\r\n", "\n  ", "* x", "__proto__", "\u2028", "\0", "7"];
const text = fc
  .array(fc.oneof(fc.string({ unit: "grapheme", maxLength: 6 }), fc.constantFrom(...AWKWARD)), {
    maxLength: 4,
  })
  .map((parts) => parts.join(""));
const name = text.map((value) => value.trim() || "Name");
const names = fc.uniqueArray(name, { maxLength: 3 });
const step = fc.record({
  action: fc.constantFrom(
    "ticket",
    "ticket",
    "edit",
    "clash",
    "depend",
    "drop",
    "delete",
    "require",
    ...Object.keys(NEW_ITEM),
  ),
  title: name,
  text,
  names,
  one: fc.nat(),
  other: fc.nat(),
  status: fc.constantFrom(...TicketStatus.options),
  priority: fc.constantFrom(...Priority.options),
});

/** Changes a record as its users do. */
function carryOut(writer, { action, title, text, names, one, other, status, priority }) {
  const any = (kinds, at = one) => {
    const all = kinds.flatMap((kind) => itemsOf(writer.db, kind).map(({ id }) => ({ id, kind })));
    return all[at % all.length];
  };
  const id = (kind, at = one) => any([kind], at)?.id;
  const requirements = [id("requirement") ?? []].flat();
  const fields = {
    ticket: {
      title,
      description: text,
      status,
      priority,
      labels: names,
      paths: names,
      criteria: names,
      epic: id("epic"),
      goal: id("goal"),
      assignee: title,
    },
    goal: { title, criteria: names, parent: id("goal"), requirements, extra: { [title]: text } },
    epic: { title, description: text },
    requirement: { title, rationale: text, paths: names },
    testCase: { title, ticket: id("ticket"), requirements, result: "passed" },
    decision: { title, reason: title, kind: "rejected", ticket: id("ticket") },
    comment: { text: title, ticket: id("ticket") },
  }[action];
  if (action === "ticket") return createTicket(writer, parse(NewTicket, fields, "It"));
  if (fields) return addItem(writer, action, parse(NEW_ITEM[action], fields, "It"));
  if (action === "require") return requireDecision(writer, id("decision") ?? "none");
  if (action === "delete") return any(KINDS) && setDeleted(writer, any(KINDS).kind, any(KINDS).id, true);
  const [source, target] = [one, other].map((at) => any(["ticket", "epic"], at)?.id ?? "none");
  if (action === "depend" || action === "drop")
    return setDependency(writer, source, target, action === "depend");
  const base = action === "clash" ? { title: "As it never was" } : undefined;
  return updateTicket(writer, id("ticket") ?? "none", { title, status, base });
}

async function play(record, steps) {
  for (const next of steps) {
    await record
      .write((writer) => carryOut(writer, next))
      .catch((error) => {
        if (!(error instanceof MusterError)) throw error;
      });
  }
}

test("any record comes back byte for byte, a clone takes a newer export, and no file adds anything twice", {
  tags: ["full"],
}, async () => {
  const steps = fc.array(step, { minLength: 10, maxLength: 30 });
  const property = fc.asyncProperty(steps, steps, async (first, later) => {
    const [origin, clone, sheet] = await Promise.all([scratchRecord(), scratchRecord(), scratchRecord()]);
    await play(origin, first);
    const early = origin.exported();
    await clone.importText(early);
    expect(clone.exported()).toBe(early);

    await play(origin, later);
    const [json, csv] = [origin.exported(), origin.exported("csv")];
    expect(await clone.importText(json)).toMatchObject({ conflicts: 0, notes: [] });
    expect(clone.exported()).toBe(json);
    for (const file of [json, early, csv]) expect((await clone.importText(file)).hasChanges).toBe(false);

    await sheet.importText(csv);
    expect(sheet.exported("csv")).toBe(csv);
    const texts = (record) =>
      record
        .items("ticket")
        .flatMap(({ deletedAt, title, description, labels, criteria, paths }) =>
          deletedAt ? [] : { title, description, labels, criteria, paths },
        );
    expect(texts(sheet)).toEqual(texts(origin));
  });
  await fc.assert(property, { seed: 5, numRuns: 20, endOnFailure: true });
});

test("the export has every column but those of a claim and of the list of what needs a person", () => {
  for (const [kind, fields] of Object.entries(FIELDS)) {
    const left = Object.keys(getTableColumns(TABLES[kind])).filter((column) => !(column in fields));
    expect(left).toEqual({ ticket: ["owner", "ownerPid"], proposal: ["dismissedAt"] }[kind] ?? []);
  }
});

async function twoCopies() {
  const [ours, theirs] = await Promise.all([scratchRecord(), scratchRecord()]);
  const add = (title) => ours.write((writer) => createTicket(writer, { title, status: "ready" }).id);
  const ids = [await add("One"), await add("Two")];
  await theirs.importText(ours.exported());
  const edit = (record, change, id = ids[0]) => record.write((writer) => updateTicket(writer, id, change));
  return { ours, theirs, ids, edit };
}

test("edits of different fields merge, and two edits of one become a conflict that holds both", async () => {
  const { ours, theirs, edit } = await twoCopies();
  await edit(ours, { description: "Our text", priority: "high" });
  await edit(theirs, { description: "Their text", labels: ["ui"] });

  expect(await ours.importText(theirs.exported())).toMatchObject({ conflicts: 1 });
  expect((await ours.importText(theirs.exported())).hasChanges).toBe(false);
  expect(ours.tickets().One).toMatchObject({ description: "Our text", priority: "high", labels: ["ui"] });
  const [conflict] = ours.items("proposal");
  expect(conflict).toMatchObject({
    cause: "conflict",
    state: "open",
    fields: { description: "Their text" },
    base: { description: "Our text" },
  });

  await ours.write((writer) => acceptProposal(writer, conflict.id));
  expect(await theirs.importText(ours.exported())).toMatchObject({ conflicts: 0 });
  expect(theirs.tickets()).toEqual(ours.tickets());
  expect(theirs.store.read((db) => searchTickets(db, "their"))).toEqual([conflict.item]);
});

test("dependencies from two copies never add up to a cycle", async () => {
  const { ours, theirs, ids, edit } = await twoCopies();
  await edit(ours, { dependsOn: [ids[1]] }, ids[0]);
  await edit(theirs, { dependsOn: [ids[0]] }, ids[1]);
  const { notes } = await ours.importText(theirs.exported());
  expect(notes).toContainEqual(expect.objectContaining({ text: expect.stringContaining("cycle") }));
  expect(ours.tickets()).toMatchObject({ One: { dependsOn: ["Two"] }, Two: { dependsOn: [] } });
  expect(ours.store.read(epicDependenciesOf)).toEqual([]);
});

test("a claim is not exported, and an import moves no ticket that is claimed", async () => {
  const { ours, theirs, ids, edit } = await twoCopies();
  const agent = { kind: "outside", id: randomUUID(), pid: process.pid };
  await ours.store.write(agent, (writer) => claimTicket(writer, ids[0]));
  await theirs.importText(ours.exported());
  expect(theirs.tickets().One).toMatchObject({ status: "in_progress", owner: null });

  await edit(theirs, { status: "done" });
  expect(await ours.importText(theirs.exported())).toMatchObject({ conflicts: 1 });
  expect(ours.tickets().One).toMatchObject({ status: "in_progress", owner: agent.id, verdict: null });
});

test("a requirement whose key is taken gets another, once", async () => {
  const { ours, theirs } = await twoCopies();
  for (const record of [ours, theirs])
    await record.write((writer) => addItem(writer, "requirement", { title: "Fast" }));
  await ours.importText(theirs.exported());
  expect((await ours.importText(theirs.exported())).hasChanges).toBe(false);
  expect(
    ours
      .items("requirement")
      .map(({ key }) => key)
      .sort(),
  ).toEqual(["REQ-1", "REQ-1-2"]);
});

test.for([
  [(json) => json.replace('"version": 1', '"version": 2'), "from a newer Muster"],
  [
    (json) => json.replace(/"priority": "normal"(?!.*"priority": )/s, '"priority": "soon"'),
    "ticket 2 of file",
  ],
  [(json) => json.replace('"title": "Two"', '"title": "Two", "colour": 1'), '"colour" is not a known field'],
  [(json) => json.replace('"rank": "a1"', '"rank": "a10"'), "it is not a rank"],
  [(json) => json.slice(0, -30), "is not JSON"],
  [(json) => json.replace("\n", "\n<<<<<<< HEAD\n"), "git's conflict marks"],
  [() => "{}", 'not from "muster export"'],
])("a bad export is refused by its cause, and nothing of it is written: %#", async ([spoil, cause]) => {
  const [{ ours }, empty] = await Promise.all([twoCopies(), scratchRecord()]);
  await expect(empty.importText(spoil(ours.exported()))).rejects.toThrow(cause);
  expect(empty.items("ticket")).toEqual([]);
});
