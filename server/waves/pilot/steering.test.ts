import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { done } from "../../../e2e/fixtures/review-scripts.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row, standings, waveOf } from "../../../e2e/fixtures/waves.ts";

const full = { tags: ["full"], timeout: 120_000 };
const awaiting = (file) => `until test -f ${file}; do sleep 0.05; done`;
const withGoal = (plan, id, goal) => ({
  ...plan,
  rows: plan.rows.map((one) => (one.id === id ? { ...one, goal: { ...one.goal, ...goal } } : one)),
});

test("without its goal's authorization the work stays uncommitted, whatever pilot may merge", {
  tags: ["full"],
}, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const start = await sh("git rev-parse HEAD");
  const wave = await waveOf(muster, [row("A", { goal: { authorization: undefined } })]);
  await wave.post("start", { authorizeMerge: true });
  const [held] = (await wave.atRest()).rows;
  expect(held).toMatchObject({ state: "ready", cause: "uncommitted", landed: null });
  expect(await sh("git rev-parse HEAD; git status --porcelain", held.worktree)).toBe(`${start}\n?? A.txt`);
  expect(await muster.json("attention")).toMatchObject([{ kind: "input", wave: wave.id, row: "A" }]);

  // A changed plan is confirmed anew, and so is merging.
  const changed = await wave.put("plan", {
    plan: withGoal(wave.plan, "A", { authorization: "You may commit." }),
  });
  expect(changed).toMatchObject({ isConfirmed: false, isMergeAuthorized: false });
  await expect(wave.post("start", { version: 1 })).rejects.toThrow("has changed since it was shown");
  await wave.post("start", { version: 2 });
  expect((await wave.atRest()).rows[0]).toMatchObject({ cause: "unmerged", runs: held.runs });
  expect(await sh("git rev-parse HEAD")).toBe(start);

  await sh(`git merge -q --no-ff -m Merged ${held.branch}`);
  const { rows } = await wave.until(({ state }) => state === "succeeded");
  expect(rows[0].landed).toBe(await sh("git rev-parse HEAD"));
});

test(
  "a withdrawal during the measuring calls the merge off, and code changed by hand is checked again",
  full,
  async ({ muster }) => {
    const { sh } = await projectWith(muster, {});
    const gate = join(muster.root, "gate");
    const wave = await waveOf(muster, [
      row("A", { goal: { verify: [`test ! -f moved || { ${awaiting(gate)}; }`] } }),
    ]);
    await wave.post("start");
    const [{ worktree }] = (await wave.atRest()).rows;
    const moved = await sh("touch moved; git add moved; git commit -qm Moved; git rev-parse HEAD");

    await wave.put("authorization", { holds: true });
    await wave.until(({ rows }) => rows[0].reason?.startsWith("Is measured on"));
    await wave.put("authorization", { holds: false });
    await sh(`touch ${gate}`);
    expect(standings(await wave.atRest())).toEqual({ A: "ready: unmerged" });

    await sh("echo more >> A.txt; git commit -qam More", worktree);
    await wave.until(({ rows }) => rows[0].cause === "changed");
    await wave.put("authorization", { holds: true });
    expect(standings(await wave.atRest())).toEqual({ A: "blocked: changed" });
    expect(await sh("git rev-parse HEAD")).toBe(moved);

    await wave.post("retry", { row: "A" });
    expect((await wave.atRest()).state).toBe("succeeded");
    expect(await sh("cat A.txt")).toBe("A\nmore");
  },
);

test(
  "a conflict goes to the worker, and the result is verified before it lands",
  full,
  async ({ muster }) => {
    const { sh } = await projectWith(muster, {});
    const gate = join(muster.root, "gate");
    const adds = (id, first = "true") => ({
      script: `${first}; if test -f list; then sed -i '/^[<=>]/d' list; else echo ${id} > list; fi`,
      goal: { verify: [`grep -qx ${id} list`] },
    });
    const wave = await waveOf(muster, [
      row("A", adds("A", awaiting(gate))),
      row("B", adds("B", `touch ${gate}`)),
    ]);
    await wave.post("start", { authorizeMerge: true });
    const { state, rows } = await wave.atRest();
    expect([state, rows.map(({ runs }) => runs.length).sort()]).toEqual(["succeeded", [1, 3]]);
    expect(await sh("sort list")).toBe("A\nB");
  },
);

test(
  "an idle worker is not done, and a worker that changes nothing does not land",
  full,
  async ({ muster }) => {
    await projectWith(muster, {});
    const rows = [
      row("idle"),
      row("empty", { goal: { outcome: done(), verify: ["true"] } }),
      row("asks", {
        goal: {
          outcome: '[[mcp report_result {"status":"blocked","summary":"Which?","questions":["Which?"]}]]',
        },
      }),
    ];
    const wave = await waveOf(muster, rows, { provider: "scripted" });
    await wave.post("start", { authorizeMerge: true });
    expect(standings(await wave.atRest())).toEqual({
      idle: "waiting: quiet",
      empty: "blocked: refused",
      asks: "waiting: asked",
    });
  },
);

test(
  "rows keep to the limit on agents, and stopping all agents pauses the wave",
  full,
  async ({ muster }) => {
    const { sh } = await projectWith(muster, {});
    await muster.json("limits", "--max-agents", "2");
    const gate = join(muster.root, "gate");
    const slow = (id) => row(id, { script: `${awaiting(gate)}; touch ${id}.txt` });
    const wave = await waveOf(muster, ["A", "B", "C", "D"].map(slow));
    await wave.post("start", { authorizeMerge: true });
    await expect
      .poll(async () => (await muster.json("agent", "list")).map(({ state }) => state))
      .toEqual(["working", "working"]);
    const { rows } = await wave.show();
    expect(rows.map(({ worktree }) => worktree !== null)).toEqual([true, true, false, false]);
    expect(rows[2].reason).toContain("the limit is 2 agents");

    await muster.json("agent", "stop", "--all");
    expect(standings(await wave.atRest())).toEqual({
      A: "blocked: interrupted",
      B: "blocked: interrupted",
      C: "pending",
      D: "pending",
    });
    await sh(`touch ${gate}`);
    await wave.put("paused", { holds: false });
    await wave.post("retry");
    expect((await wave.atRest()).state).toBe("succeeded");
  },
);

test("the goal, its decisions and the learnings reach the worker, and merging is nowhere that it can see", {
  tags: ["full"],
}, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  await sh("echo 'Caches hid the fault.' > .muster/learnings.md");
  const [prompt, env] = ["prompt", "env"].map((name) => join(muster.root, name));
  const outcome = `[[save ${prompt}]] [[sh touch A.txt; env > ${env}]]`;
  const decisions = [{ question: "Which store?", answer: "SQLite." }];
  const wave = await waveOf(
    muster,
    [row("A", { goal: { outcome, authorization: "You may commit, thanks." } })],
    { decisions },
  );
  await wave.post("start", { authorizeMerge: true });
  const { state, rows } = await wave.atRest();
  const told = readFileSync(prompt, "utf8");
  expect(state).toBe("succeeded");
  for (const part of [rows[0].goal, "SQLite.", "You may commit, thanks.", "Caches hid the fault."])
    expect(told).toContain(part);
  expect(told.split(outcome)).toHaveLength(2);
  expect(`${told}\n${readFileSync(env, "utf8")}`).not.toMatch(/merg/i);
});

test(
  "a row that starts after another has landed is held to that one's verify command too",
  full,
  async ({ muster }) => {
    await projectWith(muster, {});
    const rows = [
      row("A", { goal: { verify: ["test ! -f late.txt", "test ! -f heir.txt"] } }),
      row("gate", { dependsOn: ["A"] }),
      row("heir", { dependsOn: ["gate"] }),
    ];
    const wave = await waveOf(muster, rows);
    await wave.post("start", { authorizeMerge: true });
    // What is built on a row may change what that had shown.
    expect((await wave.atRest()).state).toBe("succeeded");

    await wave.put("plan", { plan: { ...wave.plan, rows: [...rows, row("late")] } });
    await wave.post("start", { authorizeMerge: true });
    expect((await wave.atRest()).rows[3]).toMatchObject({
      cause: "fails-on-base",
      reason: expect.stringContaining("row A: test ! -f late.txt"),
    });
  },
);

test(
  "a failed verify command is named, and mending it in the plan lets the row land",
  full,
  async ({ muster }) => {
    await projectWith(muster, {});
    const wave = await waveOf(muster, [row("A", { goal: { verify: ["true", "echo no such test; false"] } })]);
    await wave.post("start", { authorizeMerge: true });
    expect((await wave.atRest()).rows[0].reason).toBe(
      '"Verify 2: echo no such test; false" failed: Ended with exit 1: no such test',
    );
    await wave.put("plan", { plan: withGoal(wave.plan, "A", { verify: ["true"] }) });
    await wave.post("start", { authorizeMerge: true });
    expect((await wave.atRest()).state).toBe("succeeded");
  },
);

test(
  "a branch that is merged and deleted by hand has landed, and one only deleted starts afresh",
  full,
  async ({ muster }) => {
    const { sh } = await projectWith(muster, {});
    const own = row("C", { script: "git switch -qc mine; touch C.txt" });
    const wave = await waveOf(muster, [row("A"), row("B"), own]);
    await wave.post("start");
    const [a, b, c] = (await wave.atRest()).rows;
    expect(c).toMatchObject({ state: "ready", branch: "mine" });
    await muster.killServer();
    const merge = await sh(
      `git merge -q --no-ff -m A ${a.branch}; git rev-parse HEAD; git commit -q --allow-empty -m Later`,
    );
    for (const { worktree, branch } of [a, b])
      await sh(`git worktree remove --force ${worktree}; git branch -qD ${branch}`);

    await muster.json("wave", "list");
    const { rows } = await wave.until(({ rows }) => rows[0].landed && rows[1].state === "blocked");
    expect([rows[0].landed, rows[1].reason]).toEqual([merge, expect.stringContaining("has been deleted")]);
    await wave.post("retry");
    await wave.put("authorization", { holds: true });
    expect((await wave.atRest()).state).toBe("succeeded");
  },
);

test(
  "the ticket of a row that is dropped leaves review, unless a person puts it there",
  full,
  async ({ muster }) => {
    const wave = await waveOf(muster, [row("A"), row("B")]);
    await wave.post("start");
    const [kept, dropped] = (await wave.atRest()).rows;
    const ticketOf = ({ ticket }) => muster.json("ticket", "show", ticket);
    const confirm = async (plan) =>
      wave.post("start", { version: (await wave.put("plan", { plan })).version });
    const plan = { ...wave.plan, rows: wave.plan.rows.slice(0, 1) };
    await confirm(plan);
    expect(await ticketOf(kept)).toMatchObject({ status: "in_review" });
    expect(await ticketOf(dropped)).toMatchObject({
      status: "backlog",
      released: expect.stringContaining(dropped.branch),
    });

    await muster.json("ticket", "move", dropped.ticket, "in_review");
    await confirm({ ...plan, name: "Evening" });
    expect(await ticketOf(dropped)).toMatchObject({ status: "in_review" });
  },
);
