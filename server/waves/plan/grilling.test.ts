import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import {
  ask,
  asks,
  HOW_LONG,
  proposes,
  row,
  scriptGrilling,
  WHERE,
} from "../../../e2e/fixtures/grill-scripts.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { addReviewers, BUGGY, DOUBLED, done, settled } from "../../../e2e/fixtures/review-scripts.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { draftOf } from "../../../shared/grill.ts";
import type { Decision } from "../../../shared/record.ts";
import type { Run } from "../../../shared/run.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import { databaseFile } from "../../store/project-folder.ts";

const FULL = { tags: ["full"], timeout: 180_000 };
const CYCLE = [row("P1", ["P2"]), row("P2", ["P1"])];
const CHAIN = [row("P1"), row("P2", ["P1"])];

const open = ({ attempts }: Run) => attempts.find(({ question }) => question)?.question;
const accept = (muster: Muster, run: Run) =>
  settled(muster, "run", "answer", run.id, "--accept", open(run)?.id ?? "");
const draftIn = (muster: Muster, run: Run) => muster.json<Wave>("wave", "show", draftOf(run) ?? "");
const decisionsIn = (muster: Muster) => muster.json<Decision[]>("decision", "list");
const eventsOf = ({ attempts }: Run) => attempts.flatMap(({ events }) => events.map(({ text }) => text));

test("grilling asks one decision at a time, and ends with a draft that holds the answers", async ({
  muster,
}) => {
  scriptGrilling(muster, {
    start: [
      asks(["One?", "Two?"], WHERE),
      asks(["Free?"], { recommended: { answer: "Yes" } }),
      ask(WHERE),
    ].join(""),
    first: ask(HOW_LONG),
    second: [
      proposes([row("P1", [], { authorization: "You may commit." })]),
      proposes(CHAIN, { scopes: [{ decision: 2, rows: ["P2"] }] }),
    ].join(""),
  });
  const first = await settled(muster, "grill", "Save drafts");
  expect(open(first), first.reason).toMatchObject(WHERE);
  expect(eventsOf(first).join("\n")).toMatch(/has 2 questions.*\n.*data.recommended.cost is missing/);

  const second = await accept(muster, first);
  const [again, attention] = await Promise.all([
    muster.run(["run", "answer", first.id, "--accept", open(first)?.id ?? ""]),
    muster.run(["attention"]),
  ]);
  expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("has been answered") });
  expect(attention.stdout).toMatch(/Recommended: For 30 days.\s+Cost: A job that deletes them./);

  const own = "!Until its owner deletes it.\nNo job.";
  const run = await settled(muster, "run", "answer", second.id, own);
  expect(run.state, run.reason).toBe("succeeded");
  const [decisions, wave] = await Promise.all([decisionsIn(muster), draftIn(muster, run)]);
  expect(decisions).toMatchObject([
    { title: "Where are drafts kept? In the database.", reason: expect.stringContaining("One migration.") },
    { reason: expect.stringContaining(own), scope: "ticket", ticket: null },
  ]);
  expect(wave).toMatchObject({ state: "draft", shape: "chain", plan: { combo: "Reviewed change" } });
  expect(wave.plan.decisions).toEqual([
    { question: WHERE.text, answer: "In the database.", id: decisions[0]?.id },
    { question: HOW_LONG.text, answer: own, id: decisions[1]?.id, rows: ["P2"] },
  ]);
  expect(
    wave.rows.map(({ goal, grant }) => [goal.includes("In the database."), goal.includes(own), grant]),
  ).toEqual([
    [true, false, "none"],
    [true, true, "none"],
  ]);
});

test("a faulty plan goes back with the decisions, into the same draft", FULL, async ({ muster }) => {
  scriptGrilling(muster, { start: ask(WHERE), first: proposes(CYCLE), refused: proposes(CHAIN) });
  const run = await accept(muster, await settled(muster, "grill", "Save drafts"));
  expect(run.attempts.map(({ state }) => state)).toEqual(["succeeded", "failed", "succeeded", "succeeded"]);
  expect(run.attempts[2]?.prompt).toMatch(/1\. Where are drafts kept\?\nIn the database\..*cycle/s);
  const wave = await draftIn(muster, run);
  expect(wave).toMatchObject({ version: 2, shape: "chain" });

  const { call } = await muster.device();
  const [project] = (await call("GET", "/projects")).body as { id: string }[];
  const edit = await call("PUT", `/projects/${project?.id}/waves/${wave.id}/plan`, {
    plan: { ...wave.plan, name: "Mine" },
  });
  expect(edit.status).toBe(200);
  await settled(muster, "run", "retry", run.id, "--from", "Draft");
  expect(await muster.json("wave", "list")).toMatchObject([{ id: wave.id, name: "Mine" }]);

  // Another plan overwrites no edit.
  scriptGrilling(muster, { anew: proposes([row("P9")]) });
  await settled(muster, "run", "retry", run.id, "--from", "Grill");
  expect(await muster.json("wave", "list")).toHaveLength(2);
  expect(await muster.json("wave", "show", wave.id)).toMatchObject({ name: "Mine", total: 2 });
});

test(
  "draft-wave takes no authorization, provider or mode from a step without a schema",
  FULL,
  async ({ muster }) => {
    const rights = { provider: "shell", mode: "full", combo: "Feature" };
    const rows = [{ ...row("P1", [], { authorization: "You may commit." }), ...rights, isBuilt: true }];
    scriptGrilling(muster, { start: proposes(rows, rights) });
    const { run } = await muster.runCombo(
      [
        { role: "worker", prompt: "Question the person about this work" },
        { kind: "action", action: "draft-wave", input: "steps.one.data" },
      ],
      "--wait",
    );
    const { plan } = await draftIn(muster, run as Run);
    expect(plan).toEqual({
      name: "Saved drafts",
      combo: "Reviewed change",
      decisions: [],
      rows: [row("P1")],
    });
  },
);

test("a plan that stays faulty is kept whole when the run fails", FULL, async ({ muster }) => {
  const context = "x".repeat(4000);
  scriptGrilling(muster, { start: proposes([row("P1", [], { context })]) });
  const run = await settled(muster, "grill", "Save drafts");
  expect(run).toMatchObject({ state: "failed", reason: expect.stringContaining("4,000") });
  expect(run.attempts.filter(({ kind }) => kind === "agent")).toHaveLength(3);
  expect(await muster.json("wave", "list")).toHaveLength(1);
  expect((await draftIn(muster, run)).plan.rows[0]?.goal.context).toBe(context);
});

test("decisions outlast a stop, and reach only the wave's own tickets", FULL, async ({ muster }) => {
  scriptGrilling(muster, {
    start: ask(WHERE),
    first: ask(HOW_LONG),
    anew: ask(HOW_LONG),
    enough: ask(WHERE) + proposes(CHAIN),
  });
  const { id } = await accept(muster, await settled(muster, "grill", "Save drafts"));
  await muster.json("run", "stop", id);
  const [decision] = await decisionsIn(muster);
  await muster.json("decision", "edit", decision?.id ?? "", "--reason", "It is backed up");

  expect(open(await settled(muster, "run", "retry", id))).toMatchObject(HOW_LONG);
  expect((await muster.run(["run", "answer", id])).exitCode).toBe(2);
  const run = await settled(muster, "run", "answer", id, "--enough");
  expect(eventsOf(run).at(-1)).toContain("no more questions");
  const { plan, id: wave } = await draftIn(muster, run);
  expect(plan.decisions).toMatchObject([{ id: decision?.id }]);

  const other = await muster.json<{ id: string }>("ticket", "add", "Unrelated");
  const { rows } = await muster.json<Wave>("wave", "start", wave);
  expect(await decisionsIn(muster)).toMatchObject([{ ticket: rows[0]?.ticket, scope: "ticket" }]);
  const client = await muster.mcp();
  const told = async (ticketId: unknown) =>
    JSON.stringify(await client.callTool({ name: "get_ticket_context", arguments: { ticketId } }));
  expect(await told(rows[0]?.ticket)).toContain("In the database.");
  expect(await told(other.id)).not.toContain("In the database.");
});

for (const [moment, toldAt] of [
  ["before it is told", () => []],
  ["as it is about to be typed", () => [Date.now() - 14_000]],
] as const) {
  test(`an answer reaches its agent once after a kill ${moment}`, FULL, async ({ muster }) => {
    const log = join(muster.root, "told");
    scriptGrilling(muster, { start: ask(WHERE), first: `[[sh echo told >> ${log}]] ${proposes(CHAIN)}` });
    const asking = await settled(muster, "grill", "Save drafts");
    // As if the server had died at that moment.
    await muster.killServer();
    const db = new Database(databaseFile(muster.project));
    const answer = {
      question: open(asking),
      answer: "Here",
      decision: "a",
      at: Date.now(),
      toldAt: toldAt(),
    };
    db.prepare("update attempts set answers = ?").run(JSON.stringify([answer]));
    db.exec("update runs set state = 'running'");
    db.close();
    expect(existsSync(log)).toBe(false);

    expect(await muster.json("run", "wait", asking.id)).toMatchObject({ state: "succeeded" });
    expect(readFileSync(log, "utf8")).toBe("told\n");
  });
}

test(
  "answers that race, and a kill after them, leave one decision and one draft",
  FULL,
  async ({ muster }) => {
    scriptGrilling(muster, { start: ask(WHERE), first: proposes(CHAIN) });
    const asking = await settled(muster, "grill", "Save drafts");
    const answer = () => muster.run(["run", "answer", asking.id, "--accept", open(asking)?.id ?? ""]);
    const codes = (await Promise.all([answer(), answer(), answer()])).map(({ exitCode }) => exitCode);
    expect(codes.sort()).toEqual([0, 1, 1]);
    await muster.killServer();
    expect(await muster.json("run", "wait", asking.id)).toMatchObject({ state: "succeeded" });
    expect(await decisionsIn(muster)).toHaveLength(1);
    expect(await muster.json("wave", "list")).toHaveLength(1);
  },
);

test("any step can grill, headless too, and later steps are told the decisions", FULL, async ({ muster }) => {
  scriptGrilling(muster, { anew: done(), first: done(), start: ask(WHERE) });
  const asker = {
    role: "worker",
    grills: true,
    headless: true,
    prompt: "Question the person about this work",
  };
  const { run: asking } = await muster.runCombo([asker, { role: "worker", prompt: "Build it" }], "--wait");
  const run = await settled(muster, "run", "answer", asking?.id ?? "", "In the browser.");
  expect(run.state, run.reason).toBe("succeeded");
  expect(run.steps[1]?.prompt).toContain("1. Where are drafts kept?\nIn the browser.");
  expect(await decisionsIn(muster)).toMatchObject([
    { reason: expect.stringContaining("stay on one device") },
  ]);
});

test("a dart's plan becomes one draft, and the dart stops with its work kept", FULL, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  writeFiles(muster.project, { "pay.sh": BUGGY });
  await sh("git add pay.sh; git commit -qm Pay");
  addReviewers(muster).script({
    diagnose: done({ reproduction: DOUBLED.reproduction, hypothesis: "A stray factor", falsifiedIf: "20" }),
    plan: done({
      message: "Pay",
      rows: [{ title: "Once", outcome: "Paid once", files: ["pay.sh"], verify: "true" }],
    }),
    fix: `[[sh echo half > pay.sh]] ${done()}`,
  });
  const { id, cwd } = await settled(
    muster,
    "combo",
    "run",
    "Dart",
    "--input",
    "bug=Refunds double",
    "--worktree",
  );
  expect((await muster.run(["run", "to-wave", id])).stderr).toContain("no plan");
  expect((await settled(muster, "run", "allow", id)).state).toBe("waiting");

  const wave = await muster.json<Wave>("run", "to-wave", id);
  const goal = { outcome: "Paid once", context: expect.stringContaining("A stray factor"), verify: ["true"] };
  expect(wave).toMatchObject({
    state: "draft",
    name: "Refunds double",
    plan: { rows: [{ paths: ["pay.sh"], goal }] },
  });
  expect(await muster.json("run", "show", id)).toMatchObject({ state: "stopped" });
  expect(await sh("cat pay.sh", cwd)).toBe("half");
  expect(await muster.json("run", "to-wave", id)).toMatchObject({ id: wave.id });
});
