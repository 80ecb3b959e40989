import { readFileSync } from "node:fs";
import { join } from "node:path";
import { approveAndKeepKilling } from "../../../e2e/fixtures/crashes.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { check, group, inProject, shell } from "../test-steps.ts";

test("kill -9 at many points neither repeats nor skips a step", { tags: ["full"], timeout: 300_000 }, async ({
  muster,
}) => {
  const log = join(muster.root, "log");
  const note = (word) => `echo ${word} >> ${log}`;
  const member = (file) => shell(`${note("member")}; echo x >> ${file}`);
  const { run } = await muster.runCombo([
    { kind: "approval" },
    shell(note("step")),
    check(`${note("check")}; test -f fixed`, { onFail: { fix: shell(`${note("fix")}; touch fixed`) } }),
    group({ a: member("a"), b: member("b") }, { name: "group" }),
    { kind: "check", name: "paths", builtin: "paths-changed", paths: ["a", "b", "fixed"] },
    shell(note("last"), { name: "last", tree: "copy" }),
  ]);
  const kills = await approveAndKeepKilling(muster);

  const { attempts } = await muster.json("run", "wait", run.id);
  expect(readFileSync(log, "utf8").trim().split("\n").join(" ")).toBe(
    "step check fix check member member last",
  );
  expect([inProject(muster, "a"), inProject(muster, "b"), attempts.length]).toEqual(["x\n", "x\n", 9]);
  expect(kills).toBeGreaterThan(10);
});
