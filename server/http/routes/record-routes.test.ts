import { expect, test } from "../../../e2e/fixtures/vitest.ts";

async function openPage(muster) {
  await muster.json("--no-open");
  const device = await muster.device();
  const [{ id }] = (await device.call("GET", "/projects")).body;
  const socket = await device.socket(`/events?project=${id}`);
  const attempt = (method, path, json) => device.call(method, `/projects/${id}${path}`, json);
  return {
    attempt,
    async call(method, path, json) {
      const { status, body } = await attempt(method, path, json);
      expect(status, body.error).toBe(200);
      return body;
    },
    /** Every version of a row that the page has been sent. */
    sent: (list, row) =>
      socket.messages.flatMap(({ rows }) => rows?.[list].filter(({ id }) => id === row.id) ?? []),
    needsYou: () => socket.messages.findLast(({ type }) => type === "attention")?.items,
  };
}

test("a page is sent each row that a change makes read differently", async ({ muster }) => {
  const { call, attempt, sent } = await openPage(muster);
  const epic = await call("POST", "/record/epic", { title: "Cart" });
  const base = await call("POST", "/tickets", { title: "Base" });
  const ticket = await call("POST", "/tickets", { title: "Top", epic: epic.id, dependsOn: [base.id] });
  const testCase = await call("POST", "/record/testCase", { title: "Test", ticket: base.id });
  const latest = (list, row) => expect.poll(() => sent(list, row).at(-1));
  await latest("testCases", testCase).toEqual(testCase);
  expect(await call("GET", `/tickets/${ticket.id}/obstacles`)).toEqual({
    blockers: [{ id: base.id, title: "Base" }],
    overlaps: [],
  });

  await call("DELETE", `/record/epic/${epic.id}`);
  await latest("tickets", ticket).toMatchObject({ epic: null });
  await call("POST", "/tickets/batch", { ids: [base.id], deleted: true });
  await latest("tickets", ticket).toMatchObject({ dependsOn: [] });
  await latest("testCases", testCase).toMatchObject({ deletedAt: expect.any(Number) });
  expect(await call("GET", "/tickets/deleted")).toMatchObject([{ id: base.id }]);
  await call("POST", `/record/epic/${epic.id}/restore`);
  await latest("tickets", ticket).toMatchObject({ epic: epic.id });

  const versions = sent("tickets", ticket).length;
  await call("POST", "/record/comment", { ticket: ticket.id, text: "Safari only" });
  await expect.poll(() => sent("tickets", ticket)).toHaveLength(versions + 1);
  expect(await call("GET", "/tickets/search?q=safa")).toEqual([ticket.id]);

  for (const [method, path, json, cause] of [
    ["POST", "/record/agent", {}, "The kind is not valid"],
    ["POST", "/record/decision", { title: "x" }, '"reason" is missing'],
    ["PATCH", `/record/epic/${epic.id}`, { deletedAt: 1 }, "not a known field"],
    ["POST", "/tickets", { title: "x", dueDate: "2030-02-31" }, "no such day"],
    ["POST", "/tickets/batch", { ids: [] }, '"change" is missing'],
  ])
    expect(await attempt(method, path, json)).toEqual({
      status: 400,
      body: { error: expect.stringContaining(cause) },
    });
});

test("proposals and conflicts need a person until they are settled or dismissed", async ({ muster }) => {
  const { call, needsYou } = await openPage(muster);
  const { id } = await call("POST", "/tickets", { title: "Fix login", description: "theirs" });
  const { conflict } = await call("PATCH", `/tickets/${id}`, {
    description: "mine",
    base: { description: "" },
  });
  await (await muster.mcp()).callTool({ name: "update_ticket", arguments: { id, criteria: ["Easy"] } });
  await expect.poll(needsYou).toMatchObject([
    { kind: "input", name: "Fix login", ticket: id, proposal: conflict.id },
    { kind: "input", ticket: id, reason: "An agent proposes to change this ticket: criteria" },
  ]);

  await call("POST", "/dismiss", { proposal: needsYou()[1].proposal });
  await call("POST", `/proposals/${conflict.id}/accept`);
  await expect.poll(needsYou).toEqual([]);
  expect(await call("GET", `/tickets/${id}/context`)).toMatchObject({
    description: "mine",
    proposals: [{ cause: "proposed" }],
  });
});
