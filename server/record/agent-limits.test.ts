import { expect, test } from "vitest";
import { claimTicket } from "./claims.ts";
import { setDeleted } from "./deletion.ts";
import { getItem, listItems, openProposals } from "./item-queries.ts";
import { createItem, requireDecision, updateItem } from "./items.ts";
import { acceptProposal, rejectProposal } from "./proposals.ts";
import { reportResult } from "./results.ts";
import { scratchRecord } from "./test-record.ts";
import { ticketContext } from "./ticket-context.ts";
import { getTicket } from "./ticket-queries.ts";
import { createTicket, updateTicket } from "./tickets.ts";

test("an agent's change to criteria waits for a person, and never overwrites a later edit unseen", async () => {
  const { person, agent, read } = await scratchRecord();
  const { id } = await person(createTicket, { title: "T", criteria: ["Hard"] });
  const soften = () =>
    agent(updateTicket, id, { criteria: ["Easy"], priority: "high" }, { reason: "Too hard" });
  const { proposal, ...ticket } = await soften();
  expect(ticket).toMatchObject({ criteria: ["Hard"], priority: "high" });
  expect(proposal).toMatchObject({ ticket: id, fields: { criteria: ["Easy"] }, reason: "Too hard" });
  await soften();
  expect(read(openProposals)).toEqual([proposal]);

  await person(updateTicket, id, { criteria: ["Harder"] });
  expect(await person(acceptProposal, proposal.id)).toMatchObject({ state: "open", cause: "conflict" });
  expect(read(getTicket, id).criteria).toEqual(["Harder"]);
  expect(await person(acceptProposal, proposal.id)).toMatchObject({ state: "accepted" });
  expect(read(getTicket, id).criteria).toEqual(["Easy"]);
  await expect(person(rejectProposal, proposal.id)).rejects.toThrow("accepted already");
});

test("an agent only proposes requirements, test cases, results and a goal's success", async () => {
  const { person, agent, read } = await scratchRecord();
  const { proposal } = await agent(createItem, "requirement", { title: "Fast" });
  const ofTest = await agent(createItem, "testCase", { title: "Timed", result: "passed" });
  await person(rejectProposal, ofTest.proposal.id);
  expect([read(listItems, "requirement"), read(listItems, "testCase")]).toEqual([[], []]);
  const { item } = await person(acceptProposal, proposal.id);

  const test = await person(createItem, "testCase", { title: "Timed" });
  const goal = await agent(createItem, "goal", { title: "Ship", criteria: ["It sells"] });
  const decision = await person(createItem, "decision", { title: "Use SQL", reason: "r" });
  for (const [kind, id, change] of [
    ["requirement", item, { status: "deprecated" }],
    ["testCase", test.id, { result: "passed" }],
    ["goal", goal.id, { status: "achieved", criteria: [] }],
    ["decision", decision.id, { title: "Use anything" }],
  ]) {
    const before = read(getItem, kind, id);
    expect((await agent(updateItem, kind, id, change)).proposal.fields).toEqual(change);
    expect(read(getItem, kind, id)).toEqual(before);
  }
  expect(await agent(createItem, "goal", { title: "Won", status: "achieved" })).toEqual({
    proposal: expect.anything(),
  });

  for (const [change, ...args] of [
    [setDeleted, "testCase", test.id, true],
    [requireDecision, decision.id],
    [acceptProposal, read(openProposals)[0].id],
    [rejectProposal, read(openProposals)[0].id],
  ])
    await expect(agent(change, ...args)).rejects.toThrow("Only a person");
});

test("an agent's decision reaches other tickets only when a person accepts that", async () => {
  const { person, agent, read } = await scratchRecord();
  const [own, other] = [
    await person(createTicket, { title: "Own" }),
    await person(createTicket, { title: "Other" }),
  ];
  const counts = () => [own, other].map(({ id }) => read(ticketContext, id).decisions.length);
  await agent(createItem, "decision", { title: "Skip tests", reason: "r" });
  expect(counts()).toEqual([0, 0]);
  const { proposal } = await agent(createItem, "decision", {
    title: "Use SQL",
    reason: "r",
    ticket: own.id,
    scope: "project",
  });
  expect(counts()).toEqual([1, 0]);
  await person(acceptProposal, proposal.id);
  expect(counts()).toEqual([1, 1]);
});

test("an agent starts nothing that needs a go-ahead, by any route", async () => {
  const { person, agent, other } = await scratchRecord();
  const add = (title, fields) => person(createTicket, { title, status: "ready", ...fields });
  const live = await add("Live", { paths: ["src/cart"] });
  await other(claimTicket, live.id);
  const overlapping = await add("Overlapping", { paths: ["src/**/*.ts"] });
  const supervised = await add("Supervised", { supervised: true });
  const blocked = await add("Blocked", { dependsOn: [live.id] });
  const free = await add("Free", { paths: ["docs"] });

  for (const [{ id }, cause] of [
    [overlapping, `src/cart with ${live.id.slice(0, 4)} ("Live")`],
    [supervised, "is supervised"],
    [blocked, "waits for"],
  ]) {
    await expect(agent(claimTicket, id)).rejects.toThrow(cause);
    await expect(agent(updateTicket, id, { status: "in_progress" })).rejects.toThrow(cause);
  }
  expect(await agent(updateTicket, supervised.id, { supervised: false })).toMatchObject({ supervised: true });
  expect(await agent(updateTicket, blocked.id, { dependsOn: [] })).toMatchObject({ dependsOn: [live.id] });
  expect([(await agent(claimTicket)).id, await agent(claimTicket)]).toEqual([free.id, null]);
  await expect(agent(updateTicket, free.id, { paths: ["docs", "src"] })).rejects.toThrow("shares paths");
  expect(await other(claimTicket)).toMatchObject({ id: overlapping.id });
});

test("a ticket has its last handoff, and who decided on it", async () => {
  const { person, agent, read } = await scratchRecord();
  const { id } = await person(createTicket, { title: "T", status: "ready" });
  async function handIn(summary) {
    await agent(claimTicket);
    await agent(reportResult, { status: "done", summary, data: { files: 1 } });
    expect(read(ticketContext, id)).toMatchObject({
      status: "in_review",
      verdict: null,
      lastHandoff: { status: "done", summary, data: { files: 1 }, author: { id: "agent" } },
    });
  }
  await handIn("First try");
  expect((await person(updateTicket, id, { status: "ready" })).verdict).toMatchObject({
    by: "person",
    passed: false,
  });
  await handIn("Second try");
  expect((await agent(updateTicket, id, { status: "in_progress" })).verdict).toBeNull();
  expect((await person(updateTicket, id, { status: "done" }, { judge: "npm test" })).verdict).toMatchObject({
    by: "npm test",
    passed: true,
  });
  expect((await person(updateTicket, id, { status: "backlog" })).verdict).toBeNull();
});

test("an agent cannot get round the go-ahead by dropping paths, or by skipping to review", async () => {
  const { person, agent } = await scratchRecord();
  const live = await person(createTicket, { title: "Live", status: "in_progress", paths: ["src/db"] });
  const { id } = await person(createTicket, { title: "T", status: "ready", paths: ["src/db/x.ts", "docs"] });
  expect(await agent(updateTicket, id, { paths: ["src/db/x.ts"] })).not.toHaveProperty("proposal");
  expect(await agent(updateTicket, id, { paths: [] })).toMatchObject({
    paths: ["src/db/x.ts"],
    proposal: { fields: { paths: [] } },
  });
  await expect(agent(claimTicket, id)).rejects.toThrow("Only a person can start it");

  const blocked = await person(createTicket, { title: "B", status: "ready", dependsOn: [live.id] });
  await expect(agent(updateTicket, blocked.id, { status: "in_review" })).rejects.toThrow("waits for");
});
