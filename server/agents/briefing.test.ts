import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { MAX_TEXT_BYTES } from "../../shared/limits.ts";
import { createItem } from "../record/items.ts";
import { scratchRecord } from "../record/test-record.ts";
import { createTicket } from "../record/tickets.ts";
import { briefingOn } from "./briefing.ts";
import { ticketPrompt } from "./prompt.ts";

test("every launch from a ticket carries the record as it then stands", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const saved = join(muster.root, "prompt");
  const { id } = await muster.json(
    "ticket",
    "add",
    "Fix login",
    "--criterion",
    "Safari works",
    "--description",
    `[[save ${saved}]]`,
  );
  const reject = (title) =>
    muster.json("decision", "add", title, "--kind", "rejected", "--reason", "It broke", "--ticket", id);
  const prompt = () => expect.poll(() => existsSync(saved) && readFileSync(saved, "utf8"));
  const rejected = (title) =>
    new RegExp(`- Safari works[^]*<record-\\w+ label="complete">[^]*- ${title}\\n  Reason: It broke`);

  await reject("Cookies");
  const report = '[[mcp report_result {"status":"failed","summary":"Got halfway"}]]';
  const first = await muster.json("agent", "start", "--provider", "scripted", "--ticket", id, report);
  await prompt().toMatch(rejected("Cookies"));
  await muster.json("agent", "wait", first.id);
  await muster.json("agent", "stop", first.id);

  await reject("Tokens");
  await muster.json("agent", "resume", first.id);
  await prompt().toMatch(rejected("Tokens"));

  await reject("Sessions");
  const heir = await muster.json("agent", "continue", first.id, "--provider", "scripted");
  await prompt().toMatch(rejected("Sessions"));
  await muster.json("agent", "stop", heir.id);

  const { run } = await muster.runCombo([{ provider: "scripted", prompt: "Go" }], "--ticket", id, "--wait");
  expect(run.steps[0].prompt).toMatch(rejected("Sessions"));
  expect(run.steps[0].prompt).toContain("- failed: Got halfway");
});

test("a start on a blocked ticket, or on another's paths, needs the go-ahead", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const live = await muster.json("ticket", "add", "Cart", "--status", "in_progress", "--path", "src/cart");
  const add = () => muster.json("ticket", "add", "Prices", "--path", "src/**/*.ts", "--depends-on", live.id);
  const named = `${live.id.slice(0, 4)} ("Cart")`;
  for (const start of [
    (...flags) => muster.run(["agent", "start", "--provider", "scripted", ...flags]),
    (...flags) => muster.runCombo([{ provider: "scripted", prompt: "Go" }], ...flags),
  ]) {
    const { id } = await add();
    const { stderr } = await start("--ticket", id);
    for (const words of [`waits for ${named}`, `src/cart with ${named}`, "--go-ahead"])
      expect(stderr).toContain(words);
    expect(await muster.json("ticket", "show", id)).toMatchObject({ status: "backlog", owner: null });
    expect(await start("--ticket", id, "--go-ahead")).toMatchObject({ exitCode: 0 });
  }
});

test("a record too long for the prompt is cut and says so, and keeps every decision's title", async () => {
  const { person, read } = await scratchRecord();
  const { id } = await person(createTicket, {
    title: "Long",
    description: "x".repeat(MAX_TEXT_BYTES - 20_000),
  });
  const titles = ["One", "Two", "Three"];
  for (const title of titles)
    await person(createItem, "decision", { title, reason: "🚀\x1b".repeat(200_000) });

  const prompt = ticketPrompt(read(briefingOn, id), "Go", true);
  expect(Buffer.byteLength(prompt)).toBeLessThanOrEqual(MAX_TEXT_BYTES);
  const record = prompt.slice(prompt.indexOf("<record-"));
  for (const words of [...titles, 'label="truncated"', "get_ticket_context"]) expect(record).toContain(words);
  expect(record).not.toMatch(/[^\P{Cc}\n]|\p{Cs}/u);
});
