import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { killAndWait } from "../../e2e/fixtures/processes.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { attempt, call } from "./test-calls.ts";

test("the tools work on the board with no server, and a refusal says what to fix", async ({ muster }) => {
  const client = await muster.mcp();
  const { tools } = await client.listTools();
  expect(tools.length).toBeLessThanOrEqual(24);
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(12_000);
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name)).toEqual([
    "list_tickets",
    "get_ticket_context",
    "list_epics",
    "list_goals",
    "get_goal",
    "list_requirements",
    "get_requirement",
    "list_records",
    "read_handoff",
  ]);

  const base = await muster.json("ticket", "add", "Base", "--status", "done");
  const { id } = await call(client, "create_ticket", {
    name: "Fix login",
    description: "Steps",
    status: "ready",
    dependsOn: [base.id],
    wait_for_previous: true,
  });
  expect(await muster.json("ticket", "show", id)).toMatchObject({ title: "Fix login", status: "ready" });
  expect(await call(client, "list_tickets", { status: "ready" })).toEqual({
    tickets: [
      {
        id,
        title: "Fix login",
        status: "ready",
        priority: "normal",
        owner: null,
        dependsOn: [base.id],
        labels: [],
      },
    ],
  });
  expect(await call(client, "claim_ticket")).toMatchObject({ ticket: { id, status: "in_progress" } });
  expect(await call(client, "claim_ticket")).toEqual({ ticket: null });
  await call(client, "update_ticket", { id: id.slice(0, 8), status: "in_review" });
  expect(await call(client, "get_ticket_context", { ticketId: id })).toMatchObject({
    title: "Fix login",
    description: "Steps",
    status: "in_review",
    dependencies: [{ title: "Base", status: "done" }],
    lastHandoff: null,
  });

  for (const [name, input, advice] of [
    ["create_ticket", {}, '"name" is missing'],
    ["create_ticket", { name: "x", status: "open" }, '"backlog" | "ready"'],
    ["create_ticket", { name: "x", colour: "red" }, '"colour" is not a known field'],
    ["create_ticket", { name: "x", description: "x".repeat(2 ** 20 + 1) }, "limit of 1 MB"],
    ["create_ticket", { name: "x", paths: [`${muster.project}/src`] }, "from the project's root"],
    ["create_ticket", { name: "x", status: "done" }, "Only a person"],
    ["update_ticket", { id, status: "done" }, "Set it to in_review"],
    ["list_tickets", { cursor: "2" }, "Pass nextCursor"],
    ["delete_ticket", { id }, "Use one from tools/list"],
  ]) {
    const { isError, content } = await attempt(client, name, input);
    expect([isError, JSON.parse(content[0].text).error]).toEqual([true, expect.stringContaining(advice)]);
  }
  const unclaimed = await attempt(await muster.mcp(), "report_result", { status: "done", summary: "" });
  expect(unclaimed.structuredContent.error).toContain("Update the ticket instead");
  expect(await muster.json("ticket", "list")).toHaveLength(2);
  expect(await muster.json("status")).toMatchObject({ running: false, hostPid: null });
});

test("a claim ends with its MCP process, however that ends", async ({ muster }) => {
  const { id } = await muster.json("ticket", "add", "Fix login", "--status", "ready");
  const show = () => muster.json("ticket", "show", id);
  const released = { status: "ready", owner: null, released: expect.stringContaining("has ended") };
  async function claimer() {
    const client = await muster.mcp();
    expect(await call(client, "claim_ticket")).toMatchObject({ ticket: { id } });
    return client;
  }

  await (await claimer()).close();
  expect(await show()).toMatchObject(released);

  process.kill((await claimer()).transport.pid, "SIGTERM");
  await expect.poll(show).toMatchObject(released);

  await killAndWait((await claimer()).transport.pid);
  expect(await show()).toMatchObject(released);

  await killAndWait((await claimer()).transport.pid);
  const heir = await claimer();

  await muster.json("--no-open");
  expect(await show()).toMatchObject({ status: "in_progress" });
  const device = await muster.device();
  const [project] = (await device.call("GET", "/projects")).body;
  await killAndWait(heir.transport.pid);
  const onPage = async () => (await device.call("GET", `/projects/${project.id}/tickets/${id}`)).body;
  await expect.poll(onPage).toMatchObject(released);
});

test("a call that is piped in is answered before the process ends", async ({ muster }) => {
  const request = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "create_ticket", arguments: { name: "Piped" } },
  };
  const { stdout } = await muster.run(["mcp"], { input: `${JSON.stringify(request)}\n` });
  expect(JSON.parse(stdout).result.structuredContent).toMatchObject({ title: "Piped" });
});

test("a call that is cancelled while it waits for the write lock writes nothing", {
  tags: ["full"],
}, async ({ muster }) => {
  const client = await muster.mcp();
  await call(client, "create_ticket", { name: "Before" });
  const other = new Sqlite(join(muster.project, ".muster/project.db")).exec("BEGIN IMMEDIATE");
  const patience = new AbortController();
  const create = (name) =>
    client.callTool({ name: "create_ticket", arguments: { name } }, undefined, { signal: patience.signal });
  const cancelled = Promise.allSettled([create("Waiting"), create("Behind it")]);
  // The answer to a ping shows that the server has read all that came before it.
  await client.ping();
  patience.abort();
  await Promise.all([cancelled, client.ping()]);
  other.close();

  await call(client, "create_ticket", { name: "After" });
  expect((await muster.json("ticket", "list")).map(({ title }) => title).sort()).toEqual(["After", "Before"]);
});

test("a message that is too long for the SDK ends the process and its claims", { tags: ["full"] }, async ({
  muster,
}) => {
  const { id } = await muster.json("ticket", "add", "Fix login", "--status", "ready");
  const client = await muster.mcp();
  await call(client, "claim_ticket");
  client.onerror = () => {};
  const tooLong = attempt(client, "add_comment", { ticketId: id, text: "x".repeat(11 * 2 ** 20) });
  await expect(tooLong).rejects.toThrow("Connection closed");
  expect(await muster.json("ticket", "show", id)).toMatchObject({ status: "ready", owner: null });
});
