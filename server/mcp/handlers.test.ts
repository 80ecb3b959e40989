import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { call } from "./test-calls.ts";

test("an agent in a bare terminal works the whole record with AuricIDE's words", async ({ muster }) => {
  const client = await muster.mcp();
  const used = new Set();
  const use = (name, input) => used.add(name) && call(client, name, input);
  const accepted = async (name, input) =>
    (await muster.json("proposal", "accept", (await use(name, input)).proposal.id)).item;

  const epic = await use("create_epic", { name: "Checkout" });
  await use("create_epic", { id: epic.id, name: "Cart" });
  const top = await use("create_goal", { name: "Sell", successCriteria: "One order" });
  const goal = await use("create_goal", { name: "Take money", parentId: top.id });
  const requirement = await accepted("create_requirement", {
    reqId: "REQ-PAY-01",
    title: "Cents",
    appliesTo: ["src/pay"],
  });
  await accepted("update_requirement", { id: "req-pay-01", acceptanceCriteria: "No floats" });
  await accepted("update_goal", { id: top.id, requirementIds: [requirement] });
  const base = await use("create_ticket", { name: "Base", needsHumanSupervision: true });
  const { id } = await use("create_ticket", {
    name: "Pay",
    epicId: epic.id,
    goalId: goal.id,
    labels: ["api"],
    status: "ready",
  });
  await use("claim_ticket");
  await use("create_dependency", { sourceId: id, targetId: base.id });
  await use("create_dependency", { sourceId: epic.id, sourceType: "epic", targetId: base.id });
  const testCase = await accepted("create_test_case", {
    ticketId: id,
    title: "Rounds",
    body: "0.1 + 0.2",
    requirementIds: ["REQ-PAY-01"],
  });
  expect((await use("list_requirements")).requirements).toMatchObject([
    { key: "REQ-PAY-01", unproven: true },
  ]);
  await accepted("update_test_case", { id: testCase, result: "passed" });
  await use("record_decision", { kind: "rejected", title: "Floats", reason: "They round" });
  await use("add_comment", { ticketId: id, text: "Stripe next" });
  await use("update_ticket", { id, dueDate: "2030-01-31" });
  await use("report_result", { status: "done", summary: "It pays" });

  expect(await call(await muster.mcp(), "get_ticket_context", { ticketId: id })).toMatchObject({
    status: "in_review",
    dueDate: "2030-01-31",
    inEpic: { title: "Cart" },
    dependencies: [{ title: "Base" }],
    goals: [{ title: "Take money" }, { criteria: ["One order"] }],
    requirements: [{ key: "REQ-PAY-01", criteria: ["No floats"], paths: ["src/pay"] }],
    testCases: [{ description: "0.1 + 0.2", result: "passed" }],
    rejectedApproaches: [{ title: "Floats", reason: "They round", scope: "ticket" }],
    comments: [{ text: "Stripe next" }, { text: "It pays" }],
    lastHandoff: { status: "done", summary: "It pays" },
  });
  for (const filter of [{ epicId: epic.id }, { goalId: goal.id }, { label: "API" }, { query: "strip" }])
    expect((await use("list_tickets", filter)).tickets).toMatchObject([{ id }]);
  expect(await use("list_epics")).toEqual({ epics: [{ id: epic.id, title: "Cart" }] });
  expect((await use("list_goals", { parentId: top.id })).goals).toMatchObject([{ id: goal.id }]);
  expect((await use("get_goal", { id: top.id })).progress).toEqual({ done: 0, total: 1 });
  expect(await use("get_requirement", { id: "REQ-PAY-01" })).toMatchObject({
    unproven: false,
    testCases: [{ id: testCase }],
  });
  expect((await use("list_records", { kind: "comment", ticketId: id })).items).toHaveLength(2);
  expect((await use("list_records", { kind: "epicDependency" })).items).toEqual([
    { source: epic.id, target: base.id },
  ]);
  expect((await use("list_records", { kind: "history", id })).items[0]).toMatchObject({
    author: { kind: "outside" },
    after: { status: "in_review" },
  });
  expect([...used, "get_ticket_context", "read_handoff", "submit_request"].sort()).toEqual(
    (await client.listTools()).tools.map(({ name }) => name).sort(),
  );
});

test("an agent's edit is based on what it was last shown", async ({ muster }) => {
  const client = await muster.mcp();
  const { id } = await call(client, "create_ticket", { name: "Old", description: "first" });
  await muster.json("ticket", "edit", id, "--title", "New", "--description", "theirs");

  const late = await call(client, "update_ticket", {
    id,
    name: "Old",
    description: "mine",
    priority: "high",
  });
  expect(late).toMatchObject({ title: "New", description: "theirs", priority: "high" });
  expect(late.note).toMatch(/yours are kept.*changed title/);
  expect(await muster.json("proposal", "show", late.conflict.id)).toMatchObject({
    fields: { description: "mine" },
    now: { description: "theirs" },
  });
  expect(await call(client, "update_ticket", { id, description: "both" })).toMatchObject({
    description: "both",
  });
});
