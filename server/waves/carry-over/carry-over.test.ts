import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row, waveOf } from "../../../e2e/fixtures/waves.ts";
import { report } from "../../runs/test-steps.ts";

const FULL = { tags: ["full"] };
const SLOWLY = { timeout: 60_000 };

const show = (muster, id) => muster.json("wave", "show", id);
const statesOf = async (muster, id) => (await show(muster, id)).rows.map(({ state }) => state);
const obeying = (id, directives) =>
  row(id, { provider: "scripted", goal: { outcome: `[[sh echo ${id} > ${id}.txt]] ${directives}` } });

test("a closed wave tells what merged and what waits, and the next takes up the rest once", {
  tags: ["full"],
}, async ({ muster }) => {
  const { id } = await waveOf(muster, [
    row("A"),
    obeying("B", report("failed", { summary: "No schema" })),
    row("C", { dependsOn: ["A", "B"] }),
  ]);
  await muster.run(["wave", "start", id, "--authorize-merge", "--wait"]);
  const { rows, carryOver, ...closed } = await muster.json("wave", "close", id);
  expect(closed).toMatchObject({ state: "closed", isCarryOverWaiting: true, isMergeAuthorized: false });
  expect(carryOver).toMatchObject({
    merged: [{ id: "A", commit: rows[0].landed, isDiffOpened: false }],
    left: [
      { id: "B", reason: expect.stringContaining("No schema"), worktree: expect.any(String) },
      { id: "C", heldBy: ["B"], decision: "Settle B first, or drop that dependency." },
    ],
  });

  expect((await muster.run(["review", "diff", rows[0].branch])).stdout).toContain("+A");
  expect((await muster.json("wave", "close", id)).carryOver).toEqual({
    ...carryOver,
    merged: [{ ...carryOver.merged[0], isDiffOpened: true }],
  });

  const [next, again] = await Promise.all([1, 2].map(() => muster.json("wave", "next", id)));
  expect(again.id).toBe(next.id);
  expect(next).toMatchObject({ state: "draft", from: id, isMergeAuthorized: false });
  expect(next.plan.rows).toMatchObject([
    {
      id: "B",
      ticket: rows[1].ticket,
      on: rows[1].branch,
      goal: { context: expect.stringContaining("No schema") },
    },
    { id: "C", ticket: rows[2].ticket, dependsOn: ["B"] },
  ]);
});

test(
  "work that had passed lands in the next wave without a worker, and what was settled by hand stays behind",
  FULL,
  async ({ muster }) => {
    const { sh } = await projectWith(muster, {});
    const { id } = await waveOf(muster, [
      row("A"),
      row("B", { goal: { authorization: "" } }),
      row("C"),
      { ...obeying("D", `[[save ${muster.root}/prompt]] ${report("done")}`), dependsOn: ["A"] },
    ]);
    expect((await muster.run(["wave", "close", id])).stderr).toContain("is a draft");
    await muster.run(["wave", "start", id, "--wait"]);
    expect((await muster.run(["wave", "next", id])).stderr).toContain("Close it first");
    const [a, b, c] = (await muster.json("wave", "close", id)).rows;
    expect((await muster.json("wave", "aside", id)).isCarryOverWaiting).toBe(false);
    expect((await muster.json("wave", "aside", id, "--undo")).isCarryOverWaiting).toBe(true);

    const learn = ["wave", "learn", id, "--changed", "Goals now allow a commit."];
    expect((await muster.run([...learn, "D"])).stderr).toContain("Give the mechanism");
    expect((await muster.run([...learn, "Z"])).stderr).toContain('no row "Z"');
    expect((await muster.json(...learn, "B")).text).toContain(`- Mechanism: ${b.reason}`);

    await muster.run(["review", "diff", b.branch]);
    await muster.json("ticket", "move", c.ticket, "discarded");
    await sh(`git merge -q --no-ff -m Merge ${a.branch}`);
    const next = await muster.json("wave", "next", id);
    expect(next.plan.rows).toMatchObject([
      { id: "B", on: b.branch, isBuilt: true },
      { id: "D", dependsOn: [] },
    ]);
    expect((await show(muster, id)).carryOver.merged).toMatchObject([{ id: "A", isDiffOpened: false }]);

    await muster.run(["wave", "start", next.id, "--authorize-merge", "--wait"]);
    await muster.run(["wave", "merge", next.id, "B"]);
    await expect.poll(() => statesOf(muster, next.id), SLOWLY).toEqual(["landed", "landed"]);
    expect(readFileSync(join(muster.root, "prompt"), "utf8")).toContain("Goals now allow a commit.");
    expect((await muster.json("agent", "list")).filter(({ provider }) => provider !== "shell")).toHaveLength(
      4,
    );
    expect(await muster.json("wave", "close", next.id)).toMatchObject({
      isCarryOverWaiting: false,
      carryOver: { merged: [{ isDiffOpened: true }, { isDiffOpened: false }], left: [] },
    });
    expect((await muster.run(["wave", "next", next.id])).stderr).toContain("has left nothing");
  },
);

test("a look counts only if it was at the whole of the files that landed", FULL, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const { id } = await waveOf(muster, [row("A"), row("B"), row("C")]);
  await muster.run(["wave", "start", id, "--wait"]);
  const [a, b, c] = (await muster.json("wave", "close", id)).rows;
  await muster.json("review", "diff", a.branch);
  await muster.json("review", "diff", b.branch, "B.txt");
  await muster.json("review", "show", b.branch);
  await muster.json("review", "diff", c.branch);
  appendFileSync(join(a.worktree, "A.txt"), "more\n");
  await sh("git commit -qam More", a.worktree);
  for (const { branch } of [a, b, c]) await sh(`git merge -q --no-ff -m Merge ${branch}`);

  const marks = async () => (await show(muster, id)).carryOver.merged.map(({ isDiffOpened }) => isDiffOpened);
  await expect.poll(marks, SLOWLY).toEqual([false, false, true]);
  expect((await show(muster, id)).isCarryOverWaiting).toBe(false);
});

test(
  "closing keeps a working row's files and a waiting row's question, also across a kill",
  FULL,
  async ({ muster }) => {
    const { id } = await waveOf(muster, [
      obeying("A", "[[hang]]"),
      obeying("B", report("blocked", { questions: ["Which port?"] })),
    ]);
    await muster.json("wave", "start", id, "--authorize-merge");
    await expect.poll(() => statesOf(muster, id), SLOWLY).toEqual(["working", "waiting"]);
    await expect.poll(async () => (await show(muster, id)).rows[0].worktree, SLOWLY).not.toBeNull();
    const [a] = (await show(muster, id)).rows;
    await expect.poll(() => readFileSync(join(a.worktree, "A.txt"), "utf8"), SLOWLY).toBe("A\n");

    const { serverPid } = await muster.json("status");
    const closing = muster.run(["wave", "close", id]);
    await expect
      .poll(async () => (await show(muster, id)).isMergeAuthorized, { interval: 1, ...SLOWLY })
      .toBe(false);
    process.kill(serverPid, "SIGKILL");
    await closing;

    const { carryOver } = await muster.json("wave", "close", id);
    expect(carryOver.left).toMatchObject([
      { id: "A", cause: "interrupted", worktree: a.worktree },
      { id: "B", cause: "asked", reason: expect.stringContaining("Which port?") },
    ]);
    expect(readFileSync(join(a.worktree, "A.txt"), "utf8")).toBe("A\n");
    await expect
      .poll(async () => (await muster.json("agent", "list")).some(({ alive }) => alive), SLOWLY)
      .toBe(false);
  },
);
