import { join } from "node:path";
import { keepKilling } from "../../../e2e/fixtures/crashes.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row, waveOf } from "../../../e2e/fixtures/waves.ts";

test("kill -9 at many points runs no worker twice, and makes no second commit, merge or worktree", {
  tags: ["full"],
  timeout: 600_000,
}, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const log = join(muster.root, "log");
  const logged = (id, fields = {}) =>
    row(id, { script: `echo ${id} >> ${log}; echo ${id} > ${id}.txt`, ...fields });
  const wave = await waveOf(muster, [logged("A"), logged("B"), logged("C", { dependsOn: ["A", "B"] })]);
  await wave.post("start", { authorizeMerge: true });
  const kills = await keepKilling(muster, "waves");

  const { state, rows } = await muster.json("wave", "wait", wave.id);
  expect([state, rows.map(({ runs }) => runs.length)]).toEqual(["succeeded", [1, 1, 1]]);
  expect(await sh(`sort ${log}`)).toBe("A\nB\nC");
  expect(await sh("git log --format=%s | grep Make | sort")).toBe(
    'Make A\nMake B\nMake C\nMerge "Make A"\nMerge "Make B"\nMerge "Make C"',
  );
  expect(await sh("git status --porcelain --untracked-files=no")).toBe("");
  await expect.poll(() => sh("git worktree list | wc -l; git branch | wc -l")).toBe("1\n1");
  expect(kills).toBeGreaterThan(20);
});
