import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import fc from "fast-check";
import { vi } from "vitest";
import { CHECKOUT } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { databaseFile } from "../store/project-folder.ts";
import { check, group, inProject, shell } from "./test-steps.ts";

// Each server is killed after this many more entries in the history, so the points do not depend on the machine's speed.
const WRITES_BETWEEN_KILLS = fc.sample(fc.noBias(fc.integer({ min: 1, max: 3 })), { seed: 6, numRuns: 200 });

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
  await muster.killServer();
  const db = new Database(databaseFile(muster.project));
  const [written, state] = ["select max(seq) from history", "select state from runs"].map((query) =>
    db.prepare(query).pluck(),
  );
  // As if the server had died just after it took the approval.
  db.exec(`update attempts set ruling = '{"status":"done"}'; update runs set state = 'running'`);

  let kills = 0;
  for (; state.get() === "running"; kills++) {
    const until = written.get() + WRITES_BETWEEN_KILLS[kills];
    const options = { cwd: muster.project, env: muster.env, extendEnv: false, reject: false };
    const server = execa(process.execPath, [join(CHECKOUT, "dist/server/muster.js"), "serve"], options);
    await vi
      .waitUntil(() => written.get() >= until || state.get() !== "running", { interval: 1, timeout: 30_000 })
      .finally(() => server.kill("SIGKILL"));
    await server;
  }
  db.close();

  const { attempts } = await muster.json("run", "wait", run.id);
  expect(readFileSync(log, "utf8").trim().split("\n").join(" ")).toBe(
    "step check fix check member member last",
  );
  expect([inProject(muster, "a"), inProject(muster, "b"), attempts.length]).toEqual(["x\n", "x\n", 9]);
  expect(kills).toBeGreaterThan(10);
});
