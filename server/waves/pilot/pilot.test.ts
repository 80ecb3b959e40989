import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row, standings, waveOf } from "../../../e2e/fixtures/waves.ts";
import { databaseFile } from "../../store/project-folder.ts";

const merges = "git log --first-parent --merges --format=%s";

test("rows land in the order of their dependencies, and a blocked one holds back only its own", async ({
  muster,
}) => {
  const { sh } = await projectWith(muster, {});
  const gate = join(muster.root, "gate");
  const wave = await waveOf(muster, [
    row("A"),
    row("B", { dependsOn: ["A"], script: "cp A.txt B.txt" }),
    row("C", { script: `echo half > half.txt; test -f ${gate} && touch C.txt` }),
    row("D", { dependsOn: ["C"] }),
  ]);
  expect(await muster.json("ticket", "list")).toEqual([]);

  await wave.post("start", { authorizeMerge: true });
  const first = await wave.atRest();
  expect(standings(first)).toEqual({ A: "landed", B: "landed", C: "blocked: failed", D: "pending" });
  expect(first).toMatchObject({ state: "waiting", reason: "C needs a person", shape: "phases", landed: 2 });
  expect(first.rows[1].landed).toBe(await sh("git rev-parse HEAD"));
  expect(await sh("cat B.txt")).toBe("A");
  expect(readFileSync(join(first.rows[2].worktree, "half.txt"), "utf8")).toBe("half\n");

  await sh(`touch ${gate}`);
  await wave.post("retry");
  expect(await wave.atRest()).toMatchObject({ state: "succeeded", landed: 4 });
  expect((await sh(merges)).split("\n")).toHaveLength(4);
  expect(new Set((await muster.json("ticket", "list")).map(({ status }) => status))).toEqual(
    new Set(["done"]),
  );
});

test("two rows that pass alone and fail together never both land, whichever verify command notices", async ({
  muster,
}) => {
  const { sh } = await projectWith(muster, {});
  const wave = await waveOf(muster, [
    row("A", { goal: { verify: ["test ! -f B.txt"] } }),
    row("B"),
    row("C"),
  ]);
  await wave.post("start");
  expect(standings(await wave.atRest())).toEqual({
    A: "ready: unmerged",
    B: "ready: unmerged",
    C: "ready: unmerged",
  });
  expect(await sh(merges)).toBe("");

  await wave.post("merge", { row: "A" });
  const { rows } = await wave.atRest();
  expect(rows.map(({ state }) => state)).toEqual(["landed", "ready", "ready"]);
  const checksRun = async () =>
    (await muster.json("agent", "list")).filter(({ purpose }) => purpose === "check");
  expect(await checksRun()).toEqual([]);

  // A crash has cut a merge of C short before the base moved, so C's command does not hold there yet.
  const record = new Sqlite(databaseFile(muster.project));
  record
    .prepare(
      `insert into landings (id, driver, work, head, base_branch, "commit", how, state, at)
       select 'cut-short', driver, ?, head, base_branch, ?, how, 'begun', at - 1 from landings`,
    )
    .run(`refs/heads/${rows[2].branch}`, "0".repeat(40));
  record.close();

  await wave.put("authorization", { holds: true });
  const after = await wave.atRest();
  expect(standings(after)).toEqual({ A: "landed", B: "blocked: fails-on-base", C: "landed" });
  expect(after.rows[1].reason).toContain("This fails for row A: test ! -f B.txt");
  expect(existsSync(join(muster.project, "B.txt"))).toBe(false);
  // Nor does a person's merge let it through unawares.
  await muster.run(["check", after.rows[1].branch]);
  expect((await muster.run(["merge", after.rows[1].branch])).stderr).toContain(
    '"Rows that have landed" failed',
  );

  // Nor does tomorrow's wave.
  await wave.post("close");
  const next = await muster.json("wave", "next", wave.id);
  const { stdout } = await muster.run(["--json", "wave", "start", next.id, "--authorize-merge", "--wait"]);
  expect(standings(JSON.parse(stdout))).toEqual({ B: "blocked: fails-on-base" });
});
