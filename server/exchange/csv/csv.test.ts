import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { createTicket, updateTicket } from "../../record/tickets.ts";
import { readDate } from "../dates.ts";
import { sample, scratchRecord } from "../test-record.ts";

const SHEET = readFileSync(sample("sheet.csv"), "utf8");
const JIRA = readFileSync(sample("jira.csv"), "utf8");
const delimited = (by) =>
  parse(SHEET)
    .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(by))
    .join("\n");

async function imported(content, options) {
  const record = await scratchRecord();
  const report = await record.importText(content, options);
  expect((await record.importText(content, options)).hasChanges).toBe(false);
  return { ...record, report };
}

test.for([
  ["as it is", SHEET],
  ["with a BOM and CRLF", `\ufeff${SHEET.replaceAll("\n", "\r\n")}`],
  ["with semicolons", delimited(";")],
  ["with a space after each comma", delimited(", ")],
  ["with keys as decimals", SHEET.replace(/^(\d),/gm, "$1.0,")],
  ["with tabs", delimited("\t")],
  ["with a sep= line", `sep=;\n${delimited(";")}`],
  ["with a heading and empty rows", `Task\nSpring plan,,\n,,\n\n${SHEET.replace("\n2,", "\n,,,\n\n2,")},,\n`],
  [
    "in other letter case",
    SHEET.replace(/^.*/, (header) => header.toUpperCase()).replace("In progress", "IN_PROGRESS"),
  ],
  ["with the day first", SHEET.replace("2026-03-04", "4/3/2026").replace("2026-03-25", "25/3/2026")],
  ["with the month first", SHEET.replace("2026-03-04", "3/4/26").replace("2026-03-25", "3/25/26")],
])("a sheet %s gives the same tickets", async ([, content]) => {
  const { tickets, report } = await imported(content);
  expect(report).toMatchObject({
    source: "CSV",
    notes: [],
    counts: { ticket: { added: 3 }, epic: { added: 2 } },
  });
  expect(tickets()).toMatchObject({
    "Design the cart": {
      description: "Lines, totals and tax.\nKeep it on one page.",
      status: "done",
      priority: "high",
      labels: ["ui", "cart"],
      assignee: "dev-a",
      dueDate: "2026-03-04",
      epic: "Checkout",
      verdict: { by: "CSV", passed: true },
    },
    "Pay by card": { description: 'Say "declined" plainly', status: "in_progress", dueDate: "2026-03-25" },
    "Send a reçu by mail": { status: "ready", dueDate: null, dependsOn: ["Design the cart", "Pay by card"] },
  });
});

test("Jira's repeated columns, links, epics and sub-tasks are mapped", async () => {
  const { tickets, items, report } = await imported(JIRA);
  expect(report).toMatchObject({ source: "Jira", notes: [{ examples: ["OPS-9"] }] });
  expect(tickets()).toMatchObject({
    "Design the cart": {
      status: "done",
      labels: ["ui", "cart"],
      epic: "Checkout",
      dueDate: "2026-03-04",
      createdAt: Date.UTC(2026, 2, 2, 13, 30),
      extra: { "Issue key": "SHOP-2", Sprint: "Sprint 1\nSprint 2" },
    },
    "Pay by card": {
      status: "in_progress",
      priority: "critical",
      dependsOn: ["Design the cart"],
      extra: { Status: "Waiting for bank" },
    },
    "Check the card number": { status: "ready", priority: "low", epic: "Checkout" },
    "Pay by cheque": { status: "discarded", epic: "Old payments" },
  });
  expect(
    items("epic")
      .map(({ description }) => description)
      .sort(),
  ).toEqual(["", "From cart to receipt."]);
  expect(items("comment")).toMatchObject([{ text: "Looks good; ship it", author: { id: "dev-b in Jira" } }]);
});

test("a parent is found when a spreadsheet has grouped its digits", async () => {
  const { tickets } = await imported(JIRA.replace(",10003,Pay by card", ',"10,003",Pay by card'));
  expect(tickets()["Check the card number"].epic).toBe("Checkout");
});

test("Linear's and GitLab's exports are mapped", async () => {
  const cart = {
    status: "done",
    epic: "Checkout",
    dueDate: "2026-03-04",
    createdAt: Date.UTC(2026, 2, 2, 13, 30),
  };
  const linear = await imported(readFileSync(sample("linear.csv")));
  expect(linear.report).toMatchObject({ source: "Linear", notes: [] });
  expect(linear.tickets()).toMatchObject({
    "Design the cart": { ...cart, description: "- Lines and totals", labels: ["ui", "cart"] },
    "Pay by card": { status: "in_review", priority: "critical", dependsOn: ["Design the cart"] },
    "Check the card number": { status: "ready", priority: "normal", epic: "Checkout" },
    "Pay by cheque": { status: "discarded" },
  });
  // Both have the number 1, in different projects.
  const gitlab = await imported(readFileSync(sample("gitlab.csv")));
  expect(gitlab.report).toMatchObject({ source: "GitLab", notes: [] });
  expect(gitlab.tickets()).toMatchObject({
    "Design the cart": {
      ...cart,
      assignee: "Dev A",
      labels: ["cart", "priority::high"],
      extra: { Milestone: "v1" },
    },
    "Pay by card": { status: "backlog" },
  });
});

test("a newer file updates what only it has changed, and overwrites no edit", async () => {
  const { tickets, items, write, importText } = await imported(JIRA);
  const { id } = tickets()["Pay by card"];
  await write((writer) => updateTicket(writer, id, { priority: "low", assignee: "dev-c" }));
  const newer = JIRA.replace("Waiting for bank,In Progress,,Highest,dev-b", "Done,Done,Done,Highest,dev-d");
  expect(await importText(newer)).toMatchObject({
    conflicts: 1,
    counts: { ticket: { added: 0, updated: 1 } },
  });
  expect(tickets()["Pay by card"]).toMatchObject({ status: "done", priority: "low", assignee: "dev-c" });
  expect(items("proposal")).toMatchObject([{ item: id, fields: { assignee: "dev-d" } }]);
  expect((await importText(newer)).hasChanges).toBe(false);
});

test("a renamed row keeps its ticket, and another sheet with the same keys gets its own", async () => {
  const { tickets, importText } = await imported("ID,Title\n1,Cart\n2,Card\n3,Mail\n");
  await importText("ID,Title\n1,Cart\n2,Pay by card\n3,Mail\n");
  for (let times = 0; times < 2; times++) await importText("ID,Title\n1,Logo\n2,Fonts\n");
  expect(Object.keys(tickets()).sort()).toEqual(["Cart", "Fonts", "Logo", "Mail", "Pay by card"]);
});

test("what cannot be mapped is kept and reported", async () => {
  const long = "long ".repeat(200).trim();
  const { items, tickets, report } = await imported(
    `Title,Status,Due,Depends on\nA,Someday,next week,B\nB,,2026-02-30,A\n,Done,,\nSame,,,\nSame,,,\n${long},,,\nTotal,,,\n`,
  );
  expect(items("ticket")).toHaveLength(5);
  expect(tickets()).toMatchObject({
    A: { status: "backlog", dueDate: null, extra: { Status: "Someday", Due: "next week" }, dependsOn: ["B"] },
    B: { extra: { Due: "2026-02-30" }, dependsOn: [] },
  });
  expect(items("ticket").map(({ description }) => description)).toContain(long);
  expect(report.notes.flatMap(({ examples }) => examples)).toEqual(
    expect.arrayContaining(["row 4: Done", "Someday", "next week", "2026-02-30", "A → B → A"]),
  );
});

test("the order of a date and the meaning of a column can be given", async () => {
  const columns = [
    { name: "aufgabe", field: "title" },
    { name: "Name", field: "assignee" },
  ];
  const { tickets } = await imported("Name;Aufgabe;Due\ndev-a;Cart;01/02/2026\n", {
    dates: "month-first",
    columns,
  });
  expect(tickets().Cart).toMatchObject({ assignee: "dev-a", dueDate: "2026-01-02" });
});

test.for([
  ["Title,Due\nA,2026-01-01\nB,01/02/2026", '"01/02/2026" in row 3 could have the day or the month first'],
  ["Title,Due\nA,13/01/2026\nB,01/13/2026", "Write them all one way"],
  ["Title,Status\nA,Done\nB, and C,Done", "Row 3 of file has 3 cells"],
  ['Title\nA\n"B\nC', "Quote Not Closed"],
  ["Colour,Size\nred,1", "no column of titles"],
  ["Title,Status\n,Done", 'No row has a title in the column "Title"'],
  ["\n \n", "is empty"],
  [`Title,Description\nA,\nB,${"x".repeat(2 ** 20 + 1)}`, "over the limit of 1 MB"],
  [Buffer.from("Title\nReçu", "latin1"), "not UTF-8"],
  [Buffer.from("\ufeffTitle\nA", "utf16le"), "not UTF-8"],
  ["PK\x03\x04", "Save the sheet as CSV"],
])("a bad file is refused by its cause, and nothing of it is written: %#", async ([content, cause]) => {
  const { importText, items } = await scratchRecord();
  await expect(importText(content)).rejects.toThrow(cause);
  expect(items("ticket")).toEqual([]);
});

test.for([
  "2026-03-04",
  "2026/3/4",
  "20260304",
  "04.03.2026",
  "4.3.26",
  "04/Mar/26 9:00 PM",
  "4-Mar-2026",
  "March 4, 2026",
  "4 March 2026",
  "Wednesday, March 4, 2026",
  "2026-03-04T23:30:00-08:00",
  "46085",
])("%s is the 4th of March", (text) => expect(readDate(text)?.day).toBe("2026-03-04"));

test("no exported cell starts a formula", async () => {
  const { write, exported } = await scratchRecord();
  const texts = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"];
  for (const description of texts)
    await write((writer) => createTicket(writer, { title: "=A1", description }));
  const rows = parse(exported("csv"), { bom: true, columns: true });
  expect(rows.map(({ Title, Description }) => [Title, Description])).toEqual(
    texts.map((text) => ["'=A1", `'${text}`]),
  );
});
