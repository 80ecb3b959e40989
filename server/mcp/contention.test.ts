import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { killAndWait } from "../../e2e/fixtures/processes.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { PERSON } from "../../shared/history.ts";
import { createTicket } from "../record/tickets.ts";
import { openProjectStore } from "../store/project-store.ts";
import { attempt, call } from "./test-calls.ts";

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

test("16 processes claim 1,000 tickets, each once and with no error", {
  tags: ["full"],
  timeout: 120_000,
}, async ({ muster }) => {
  const clients = await times(16, () => muster.mcp());
  const store = await openProjectStore(muster.home, muster.project);
  const created = await store.write(PERSON, (writer) =>
    Array.from({ length: 1000 }, () => createTicket(writer, { title: "Same", status: "ready" })),
  );
  store.close();
  const claimed = [];
  await Promise.all(
    clients.map(async (client) => {
      for (
        let next = await call(client, "claim_ticket");
        next.ticket;
        next = await call(client, "claim_ticket")
      )
        claimed.push(next.ticket.id);
    }),
  );
  expect(claimed.sort()).toEqual(created.map(({ id }) => id).sort());

  const { id } = await muster.json("ticket", "add", "Contested");
  const answers = await Promise.all(clients.map((client) => attempt(client, "claim_ticket", { id })));
  expect(answers.filter(({ isError }) => !isError)).toHaveLength(1);
});

test("two clients that create each kind of item at once get two", async ({ muster }) => {
  const clients = await times(2, () => muster.mcp());
  const ticketId = (await muster.json("ticket", "add", "Shared")).id;
  for (const [group, tool, inputOf] of [
    ["ticket", "create_ticket", (name) => ({ name })],
    ["goal", "create_goal", (name) => ({ name })],
    ["epic", "create_epic", (name) => ({ name })],
    ["comment", "add_comment", (text) => ({ ticketId, text })],
    ["decision", "record_decision", (title) => ({ ticketId, title, reason: "Why" })],
    ["requirement", "create_requirement", (title) => ({ title })],
    ["test-case", "create_test_case", (title) => ({ title })],
  ]) {
    const answers = await Promise.all(clients.map((client, n) => call(client, tool, inputOf(`Item ${n}`))));
    await Promise.all(
      answers.map(({ proposal }) => proposal && muster.json("proposal", "accept", proposal.id)),
    );
    const ids = (await muster.json(group, "list")).map(({ id }) => id).filter((id) => id !== ticketId);
    expect(new Set(ids).size, group).toBe(2);
  }
});

test("kill -9 in the middle of writing loses nothing that was acknowledged", async ({ muster }) => {
  const acknowledged = [];
  for (const killAfter of [1, 7, 40, 90]) {
    const client = await muster.mcp();
    const { pid } = client.transport;
    let [answered, killed] = [0, undefined];
    // Several calls are always under way, so the process is writing when it dies.
    await times(4, async () => {
      for (;;) {
        const input = { name: "Kept", description: "word ".repeat(4000) };
        const answer = await attempt(client, "create_ticket", input).catch(() => undefined);
        if (!answer) return;
        acknowledged.push(answer.structuredContent.id);
        if (++answered === killAfter) killed = killAndWait(pid);
      }
    });
    await killed;
  }

  const found = (await muster.json("ticket", "search", "word")).map(({ id }) => id);
  expect(found).toEqual(expect.arrayContaining(acknowledged));
  const db = new Sqlite(join(muster.project, ".muster/project.db"), { readonly: true });
  expect(db.pragma("integrity_check", { simple: true })).toBe("ok");
  expect(db.prepare("select entity_id from history").pluck().all().sort()).toEqual(found.sort());
  db.close();
});
