import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

test("the whole record is kept from the command line, with no server", { tags: ["full"] }, async ({
  muster,
}) => {
  const { json } = muster;
  const text = async (...args) => (await muster.run(args)).stdout;
  const [goal, epic] = [await json("goal", "add", "Sell"), await json("epic", "add", "Cart")];
  const { id } = await json(
    "ticket",
    "add",
    "Pay",
    "--goal",
    goal.id,
    "--epic",
    epic.id,
    "--label",
    "api",
    "--label",
    "money",
    "--due",
    "2030-01-31",
    "--supervised",
    "--status",
    "Done",
  );
  expect(await json("ticket", "edit", id, "--epic", "", "--label", "", "--no-supervised")).toMatchObject({
    goal: goal.id,
    dueDate: "2030-01-31",
    epic: null,
    labels: [],
    supervised: false,
  });
  expect(await text("goal", "list")).toMatch(/active +1 of 1 done +Sell/);

  const decision = await json("decision", "add", "Use cents", "--reason", "Floats round", "--ticket", id);
  await json("decision", "require", decision.id);
  expect(await json("requirement", "list", "--unproven")).toMatchObject([
    { key: "REQ-1", title: "Use cents" },
  ]);
  await json("test-case", "add", "Rounds", "--requirement", "REQ-1", "--result", "passed");
  expect(await json("requirement", "list", "--unproven")).toEqual([]);
  await json("comment", "add", id, "Checked in Safari");
  expect(await text("ticket", "context", id)).toMatch(
    /Reason: Floats round.*REQ-1: Use cents.*person: Checked/s,
  );

  await json("ticket", "delete", id);
  expect([await json("ticket", "search", "safari"), await json("ticket", "list", "--deleted")]).toMatchObject(
    [[], [{ id }]],
  );
  await json("ticket", "restore", id);
  expect(await text("ticket", "history", id)).toMatch(
    /restored\n.*deleted\n.*labels: api, money → none.*\n.*created/,
  );
  expect(await json("status")).toMatchObject({ running: false });
});

test("an edit with --base overwrites nothing that has changed since", async ({ muster }) => {
  const ticket = await muster.json("ticket", "add", "First");
  writeFiles(muster.root, { "base.json": ticket });
  await muster.json("ticket", "edit", ticket.id, "--title", "Theirs");
  const late = await muster.run([
    "--json",
    "ticket",
    "edit",
    ticket.id,
    "--title",
    "Mine",
    "--base",
    join(muster.root, "base.json"),
  ]);
  const { title, conflict } = JSON.parse(late.stdout);
  expect([late.exitCode, title]).toEqual([1, "Theirs"]);
  expect((await muster.run(["proposal", "show", conflict.id])).stdout).toMatch(
    /now:\nTheirs\n\ntitle, proposed:\nMine/,
  );
});

test("inside an agent the commands have the rights of the tools", async ({ muster }) => {
  await muster.addScripted();
  const ticket = await muster.json("ticket", "add", "Pay", "--status", "ready");
  const agent = await muster.json("agent", "start", "--provider", "scripted", "[[hang]]");
  const inside = (...args) => muster.run(["--json", ...args], { env: { MUSTER_AGENT: agent.id } });
  expect(JSON.parse((await inside("ticket", "claim")).stdout).ticket).toMatchObject({
    id: ticket.id,
    owner: agent.id,
  });
  const { proposal } = JSON.parse((await inside("requirement", "add", "Be lax", "--why", "Easier")).stdout);
  expect(proposal).toMatchObject({
    ticket: ticket.id,
    reason: "Easier",
    author: { kind: "agent", id: agent.id },
  });
  for (const command of [
    ["proposal", "accept", proposal.id],
    ["ticket", "delete", ticket.id],
  ])
    expect(await inside(...command)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("Only a person"),
    });
});
