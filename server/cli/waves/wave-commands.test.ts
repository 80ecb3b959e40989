import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { done } from "../../../e2e/fixtures/review-scripts.ts";
import { SCRIPTED_PROVIDERS } from "../../../e2e/fixtures/scripted-providers.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row, standings } from "../../../e2e/fixtures/waves.ts";
import type { Agent } from "../../../shared/agent.ts";
import type { Run } from "../../../shared/run.ts";
import type { Ticket } from "../../../shared/ticket.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import type { Opinion } from "../../../shared/wave/wave-opinion.ts";

const FULL = { tags: ["full"], timeout: 180_000 };

const planText = (rows: object[], fields = {}) =>
  JSON.stringify({ name: "Morning", provider: "plain", ...fields, rows }, null, 2);

const wave = (muster: Muster, args: string[], input?: string) => muster.run(["wave", ...args], { input });

async function drafted(muster: Muster, rows: object[], fields = {}): Promise<Wave> {
  await muster.addScripted();
  const { stdout, stderr } = await wave(muster, ["add", "-", "--json"], planText(rows, fields));
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("a plan is refused whole or drafted, and lands as far as it is authorized", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  const refused = await wave(muster, ["add", "-"], planText([row("A", { dependsOn: ["A"] })]));
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringContaining("Row A: It depends on itself"),
  });

  const rows = [row("A"), row("B", { dependsOn: ["A"], goal: { authorization: undefined } })];
  const typed = planText(rows, { name: undefined }).replace(/\n}$/, ",\n} // For today");
  writeFiles(muster.root, { "today.json": `\uFEFF${typed.replaceAll("\n", "\r\n")}` });
  const { id, ...draft } = await muster.json<Wave>("wave", "add", join(muster.root, "today.json"));
  expect(draft).toMatchObject({ name: "today", state: "draft", shape: "chain" });
  expect(draft.rows.map(({ goal }) => goal.split("\n").at(-1))).toEqual([
    'Authorization: "You may commit." Muster commits for you.',
    "Authorization: None. Leave the work uncommitted.",
  ]);
  expect(await muster.json("wave", "list")).toMatchObject([{ id }]);

  const started = await wave(muster, ["start", id, "--authorize-merge", "--wait"]);
  expect(started).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Row B: Merging is authorized, but"),
  });
  expect(started.stdout).toMatch(/^A +Make A +- +landed .* [0-9a-f]{7}$/m);
  expect(started.stdout).toContain(`muster wave merge ${id.slice(0, 8)} B`);
  expect(await muster.json("wave", "merge", id, "B", "--wait")).toMatchObject({
    state: "succeeded",
    landed: 2,
  });
});

test(
  "a wait times out, outlasts the server, and a changed plan waits for a new yes",
  FULL,
  async ({ muster }) => {
    const gate = join(muster.root, "gate");
    const A = row("A", { goal: { outcome: `[[await ${gate}]] [[sh touch A.txt]]` } });
    const { id } = await drafted(muster, [A, row("B", { script: "touch other.txt" })]);
    await muster.json("wave", "start", id);
    const early = await wave(muster, ["wait", id, "--timeout", "0.1", "--json"]);
    expect([early.exitCode, JSON.parse(early.stdout).state]).toEqual([1, "running"]);
    const shown = async () => standings(await muster.json<Wave>("wave", "show", id));
    await expect.poll(shown, { timeout: 30_000 }).toEqual({ A: "working", B: "blocked: failed" });
    const edit = (rows: object[], fields = {}) => wave(muster, ["edit", id, "-"], planText(rows, fields));
    expect((await edit([row("A"), row("B")])).stderr).toContain("Row A cannot be changed: it is at work");

    const waiting = wave(muster, ["wait", id, "--json"]);
    await muster.killServer();
    writeFiles(muster.root, { gate: "" });
    expect(standings(JSON.parse((await waiting).stdout))).toEqual({
      A: "ready: unmerged",
      B: "blocked: failed",
    });

    const saved = await wave(muster, ["plan", id]);
    expect(
      JSON.parse((await wave(muster, ["edit", id, "-", "--json"], saved.stdout)).stdout).isConfirmed,
    ).toBe(true);
    expect((await edit([A, row("B")])).stdout).toContain("no row starts or lands until you confirm it");
    expect((await wave(muster, ["show", id, "--row", "B"])).stdout).toContain("Verify:\n- test -f B.txt");
    expect(await muster.json("wave", "pause", id)).toMatchObject({ isPaused: true });
    await muster.json("wave", "start", id);
    expect(await muster.json("wave", "authorize", id)).toMatchObject({ isMergeAuthorized: true });
    expect(await muster.json("wave", "withdraw", id)).toMatchObject({ isMergeAuthorized: false });
    await muster.json("wave", "resume", id);
    expect(await muster.json("wave", "authorize", id, "--wait")).toMatchObject({ state: "succeeded" });
    expect((await wave(muster, ["delete", id])).stderr).toContain("has started");
  },
);

test("a stop ends every wait, and leaves the wave paused", FULL, async ({ muster }) => {
  const gate = join(muster.root, "gate");
  const A = row("A", { goal: { outcome: `[[await ${gate}]] [[sh touch A.txt]]` } });
  const { id } = await drafted(muster, [A, row("B")], { concurrency: 1 });
  const waiting = wave(muster, ["start", id, "--authorize-merge", "--wait"]);
  const names = async () => (await muster.json<Agent[]>("agent", "list")).map(({ name }) => name);
  await expect.poll(names, { timeout: 30_000 }).toEqual(["A · Build · Make A"]);
  await muster.json("restart");
  expect(await muster.json("wave", "show", id)).toMatchObject({ isPaused: false });

  await muster.json("stop");
  expect(await waiting).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("was stopped") });
  expect(await muster.json("status")).toMatchObject({ running: false, hostPid: null });
  const held: Wave = JSON.parse((await wave(muster, ["wait", id, "--json"])).stdout);
  expect([held.reason, standings(held)]).toEqual(["Paused", { A: "blocked: interrupted", B: "pending" }]);
  expect(await muster.json("attention")).toMatchObject([
    { wave: id, row: "A", run: held.rows[0]?.run, name: "A · Build · Make A" },
  ]);

  writeFiles(muster.root, { gate: "" });
  await muster.json("wave", "retry", id);
  expect(await muster.json("wave", "start", id, "--wait")).toMatchObject({ state: "succeeded" });
});

test("a wait sees a merge by hand, and an edit loses track of no row", FULL, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const [A, B, C] = [row("A"), row("B"), row("C", { script: "touch other.txt" })];
  const { id } = await drafted(muster, [A, B, C]);
  const waited = async (...args: string[]): Promise<Wave> =>
    JSON.parse((await wave(muster, [...args, "--json"])).stdout);
  const [a, b, c] = (await waited("start", id, "--wait")).rows.map(({ branch }) => branch);
  await sh(`git merge -q --no-ff -m Merged ${a}`);
  expect(await waited("wait", id)).toMatchObject({ landed: 1, reason: "B, C need a person" });

  const edit = (rows: object[]) => wave(muster, ["edit", id, "-"], planText(rows));
  const { stdout } = await edit([A]);
  expect(stdout).toContain(`Row B has left the plan, so its work stays on ${b}`);
  expect(stdout).not.toContain("need a person");
  expect(await waited("start", id, "--wait")).toMatchObject({ state: "succeeded" });
  expect(await muster.json("attention")).toEqual([]);

  await edit([A, row("D")]);
  expect(await waited("wait", id)).toMatchObject({
    state: "waiting",
    reason: expect.stringContaining("needs confirming again"),
  });
  expect((await wave(muster, ["close", id])).stdout).toMatch(new RegExp(`Dropped.*\\n +B +${b}\\n +C +${c}`));
});

test("a wave that only a limit holds needs a person", FULL, async ({ muster }) => {
  const { id } = await drafted(muster, [row("A")]);
  await muster.json("limits", "--max-agents", "1");
  await muster.json("agent", "start", "--provider", "scripted", "Rest");
  expect((await wave(muster, ["start", id, "--wait"])).exitCode).toBe(1);
  expect(await muster.json("attention")).toMatchObject([
    { wave: id, reason: expect.stringContaining("the limit is 1 agent") },
  ]);
});

test("tickets become rows with their order, criteria and decisions", FULL, async ({ muster }) => {
  const add = async (...args: string[]) => (await muster.json<Ticket>("ticket", "add", ...args)).id;
  const store = await add(
    "Store drafts",
    "--description",
    "In SQLite",
    "--criterion",
    "It survives a reload",
    "--path",
    "db",
  );
  const list = await add("List drafts", "--depends-on", store, "--description", "Long. ".repeat(800));
  await muster.json("decision", "add", "Which order?", "--reason", "Newest first", "--ticket", list);
  await muster.json(
    "decision",
    "add",
    "Cookies",
    "--reason",
    "too small",
    "--kind",
    "rejected",
    "--ticket",
    store,
  );

  const { id, plan, rows, problems } = await muster.json<Wave>(
    "wave",
    "add",
    "--ticket",
    list,
    store,
    "--ticket",
    list,
  );
  expect(plan).toMatchObject({
    name: "Store drafts, and 1 more",
    combo: "Reviewed change",
    rows: [
      { id: "P1", ticket: store, paths: ["db"], dependsOn: [] },
      {
        id: "P2",
        ticket: list,
        dependsOn: ["P1"],
        goal: { context: expect.stringContaining("too long to repeat") },
      },
    ],
  });
  expect(rows.map(({ grant }) => grant)).toEqual(["none", "none"]);
  expect(rows[0]?.goal).toMatch(
    /In SQLite\n\nConstraints:.*Rejected: Cookies \(too small\).*It survives a reload/s,
  );
  expect(rows[1]?.goal).toContain("Which order? → Newest first");
  expect(problems[0]).toMatchObject({
    rows: ["P1", "P2"],
    message: expect.stringContaining("Nothing would verify"),
  });
  expect((await wave(muster, ["start", id])).exitCode).toBe(1);
  await muster.json("wave", "delete", id);
  expect(await muster.json("wave", "list")).toEqual([]);
  expect((await wave(muster, ["add"])).exitCode).toBe(2);
});

test("a second opinion is read with its plan, and says when that has changed", FULL, async ({ muster }) => {
  const point = "B needs A's table";
  const [scripted] = SCRIPTED_PROVIDERS;
  const script = join(muster.root, "script.json");
  writeFiles(muster.root, {
    "script.json": {
      "A reviewer has criticised": done({
        accepted: [],
        disputed: [{ point, reviewer: "It reads it", worker: "It is there" }],
      }),
      "Give a second opinion": done({ points: [{ point, where: "Row B", evidence: "No dependency" }] }),
    },
  });
  writeFiles(muster.home, {
    "providers/judge.json": {
      ...scripted,
      id: "judge",
      command: [...(scripted?.command ?? []), "--script", script],
    },
    "settings.json": { roles: { worker: { provider: "judge" }, reviewer: { provider: "judge" } } },
  });
  const goal = { outcome: "It works" };
  const [A, B] = [row("A", { goal }), row("B", { goal })];
  const { id } = await drafted(muster, [A, B]);
  expect(await muster.json("wave", "opinion", id, "--last")).toBeNull();

  const asked = await wave(muster, ["opinion", id, "--wait"]);
  expect(asked).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/No dependency.*Disputed.*It is there.*waits for you/s),
  });
  const first = await muster.json<Opinion>("wave", "opinion", id);
  expect(first).toMatchObject({
    state: "waiting",
    isOutdated: false,
    points: [{ point }],
    disputed: [{ point }],
  });
  expect(first.steps[0]?.prompt).toContain("## Row B: Make B\nDepends on: nothing");
  expect(await muster.json("attention")).toMatchObject([
    { run: first.id, wave: id, name: 'Second opinion on the plan "Morning"' },
  ]);

  await wave(muster, ["edit", id, "-"], planText([A, { ...B, dependsOn: ["A"] }]));
  expect(await muster.json("wave", "opinion", id, "--last")).toMatchObject({
    id: first.id,
    isOutdated: true,
  });
  await muster.json("wave", "opinion", id);
  await muster.json("wave", "delete", id);
  expect((await muster.json<Run[]>("run", "list")).map(({ state }) => state)).toEqual(["stopped", "stopped"]);

  const { id: started } = await drafted(muster, [row("A", { goal })]);
  for (const ending of ["start", "close"]) {
    await wave(muster, ["opinion", started, "--wait"]);
    await muster.json("wave", ending, started);
    expect(await muster.json("wave", "opinion", started, "--last")).toMatchObject({ state: "stopped" });
  }
});

test("no wave command is open to agents", FULL, async ({ muster }) => {
  const { stdout } = await wave(muster, ["--help"]);
  const usages = [...stdout.matchAll(/^ {2}(?!help|muster)([a-z]+)(?: \[options])?((?: <\w+>)*)/gm)];
  expect(usages.map(([, name]) => name)).toEqual(
    expect.arrayContaining(["add", "start", "authorize", "merge"]),
  );
  for (const [, name = "", required = ""] of usages) {
    const args = [name, ...(required.match(/\w+/g) ?? []), ...(name === "learn" ? ["--changed", "it"] : [])];
    const { stderr } = await muster.run(["wave", ...args], { env: { MUSTER_AGENT: "any" } });
    expect(stderr, name).toContain("An agent may use only");
  }
});
