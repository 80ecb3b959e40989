import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

import { shell } from "../../runs/test-steps.ts";

const FULL = { tags: ["full"] };

async function check(muster, ...args) {
  const { exitCode, stdout, stderr } = await muster.run(["--json", "check", ...args]);
  return { exitCode, stderr, verdicts: stdout ? JSON.parse(stdout) : undefined };
}

const said = (verdicts) => verdicts.map(({ by, passed }) => `${by} ${passed ? "passed" : "failed"}`);

/** A check that counts its starts, and then waits for the test. */
function gated(muster) {
  const [starts, gate] = [join(muster.root, "starts"), join(muster.root, "gate")];
  const count = () => (existsSync(starts) ? readFileSync(starts, "utf8").length : 0);
  return {
    command: `printf x >> ${starts}; until [ -e ${gate} ]; do sleep 0.05; done`,
    count,
    started: (times) => expect.poll(count, { timeout: 30_000 }).toBe(times),
    open: () => writeFiles(muster.root, { gate: "" }),
  };
}

test("checks run on the merge with uncommitted files, and their verdicts go stale with it", async ({
  muster,
}) => {
  const checks = [
    { name: "merged", command: 'cat work base loose && test -z "$(git status --porcelain)" && touch litter' },
    { name: "web", command: "cat page; exit 3", folder: "web app", paths: ["web app", "!**/*.md"] },
    { name: "api", command: "true", paths: ["api"] },
  ];
  const { sh, branch } = await projectWith(muster, { checks });
  await branch("change", "echo W > work; mkdir 'web app'; echo P > 'web app/page'");
  await sh(
    "echo B > base; mkdir api; touch api/x; git add base api; git commit -qm Base; git worktree add -q ../tree change",
  );
  const tree = join(muster.project, "../tree");
  writeFiles(tree, { loose: "L\n", ".muster/config.json": { checks: [{ name: "web", command: "true" }] } });

  const { exitCode, verdicts } = await check(muster, "change");
  const [base, head] = (await sh("git rev-parse HEAD change")).split("\n");
  expect([exitCode, verdicts]).toMatchObject([
    1,
    [
      {
        by: "merged",
        passed: true,
        base,
        head,
        stale: false,
        evidence: { tail: { text: "W\nB\nL", label: "complete" } },
      },
      {
        by: "web",
        passed: false,
        evidence: { command: checks[1].command, folder: "web app", exitCode: 3, tail: { text: "P" } },
      },
    ],
  ]);
  expect(await sh("git worktree list | wc -l; git status --porcelain -- . ':!.muster'", tree)).toMatch(
    /^\s*2\n\?\? loose$/,
  );
  expect(await muster.json("attention")).toMatchObject([{ name: "web · change" }]);

  const whyStale = async () => (await muster.json("verdicts", "change")).map(({ whyStale }) => whyStale);
  await sh("git commit -q --allow-empty -m Later");
  expect(await whyStale()).toEqual(["the base has moved", "the base has moved"]);
  writeFiles(tree, { loose: "edited" });
  await projectWith(muster, { checks: checks.with(1, { ...checks[1], command: "true" }) });
  expect(await whyStale()).toEqual(["the files have changed", "the check has changed"]);

  const only = await check(muster, "change", "--only", "api", "--only", "web");
  expect([only.exitCode, said(only.verdicts), await muster.json("attention")]).toEqual([
    0,
    ["web passed", "api passed"],
    [],
  ]);

  await sh("echo other > work; git add work; git commit -qm Clash");
  expect(await check(muster, "change")).toEqual({
    exitCode: 1,
    stderr: expect.stringMatching(/conflicts with \w+ in work\./),
  });
});

test("a config that cannot be used runs nothing, and says what to do", FULL, async ({ muster }) => {
  const refusal = async (...args) => (await check(muster, ".", ...args)).stderr;
  const one = { name: "one", command: "true" };
  expect(await refusal()).toContain("has no checks");
  writeFiles(muster.project, { ".muster/config.json": "{ checks" });
  expect(await refusal()).toContain("is not JSON");
  writeFiles(muster.project, {
    ".muster/config.json": { checks: [one] },
    "package.json": { scripts: { test: "t" } },
  });
  expect(await refusal()).toContain("muster trust");
  expect((await muster.run(["checks", "add", "--all"])).stderr).toContain("muster trust");
  await projectWith(muster, { checks: [one, one] });
  expect(await refusal()).toContain('named "one"');
  await projectWith(muster, { checks: [one] });
  expect(await refusal("--only", "two")).toContain("There are: one");
  expect(await muster.json("agent", "list")).toEqual([]);

  expect((await muster.run(["checks", "add"])).exitCode).toBe(2);
  await muster.json("checks", "add", "test");
  expect(await muster.json("checks", "list")).toEqual([one, { name: "test", command: "npm test" }]);
  expect([await muster.json("checks", "propose"), await refusal("--only", "one")]).toEqual([[], ""]);
});

test("two calls run the checks once, through a kill of the server", async ({ muster }) => {
  const gate = gated(muster);
  const { sh, branch } = await projectWith(muster, {
    checks: [
      { name: "slow", command: gate.command },
      { name: "next", command: "true" },
    ],
  });
  await branch("change", "touch work");
  const { call } = await muster.device();
  const [{ id }] = (await call("GET", "/projects")).body;
  const both = await Promise.all(
    [1, 2].map(() => call("POST", `/projects/${id}/checks`, { work: "change" })),
  );
  expect(both[0].body.id).toBe(both[1].body.id);
  await gate.started(1);
  await muster.killServer();
  gate.open();
  const standing = async () => said(await muster.json("verdicts", "change"));
  await expect.poll(standing).toEqual(["slow passed", "next passed"]);
  await expect.poll(() => sh("git worktree list")).not.toContain("\n");
  expect(gate.count()).toBe(1);
});

test(
  "a check that is stopped, interrupted or killed is no pass, and leaves no copy",
  FULL,
  async ({ muster }) => {
    const gate = gated(muster);
    const { sh, branch } = await projectWith(muster, {
      checks: [{ name: "slow", command: `trap 'exit 0' TERM HUP INT; ${gate.command}` }],
    });
    await branch("change", "touch work");
    const cutShort = async (cut) => {
      const [before, calling] = [gate.count(), check(muster, "change")];
      await gate.started(before + 1);
      await cut();
      const result = await calling;
      expect([result.exitCode, await sh("git worktree list")]).toEqual([
        1,
        expect.not.stringContaining("\n"),
      ]);
      return result;
    };
    const live = async () => (await muster.json("agent", "list")).at(-1);
    const silent = (why) => ({ verdicts: [], stderr: expect.stringContaining(why) });
    expect(await cutShort(() => muster.json("check", "change", "--stop"))).toMatchObject(silent("stopped"));
    expect(await cutShort(async () => muster.json("agent", "stop", (await live()).id))).toMatchObject(
      silent("stopped"),
    );
    expect(await cutShort(() => muster.killHost())).toMatchObject(silent("interrupted"));
    expect(await cutShort(async () => process.kill((await live()).pid, "SIGKILL"))).toMatchObject({
      verdicts: [{ passed: false, summary: "Failed with signal SIGKILL" }],
    });
  },
);

test("packages are the work's own, unless the merge calls for a fresh set-up", FULL, async ({ muster }) => {
  const config = {
    checks: [{ name: "packages", command: "cat node_modules/version" }],
    worktree: {
      setup: "mkdir -p node_modules && cat yarn.lock > node_modules/version",
      teardown: `cat yarn.lock >> ${muster.root}/undone`,
    },
  };
  const { sh, branch } = await projectWith(muster, config);
  await sh(
    "echo node_modules > .gitignore; echo 1 > yarn.lock; git add .gitignore yarn.lock; git commit -qm Lock",
  );
  await branch("change", "touch work");
  const installed = async () => (await check(muster, "change")).verdicts[0].evidence.tail.text;
  expect(await installed()).toBe("1");

  await sh(
    "git worktree add -q ../tree change; mkdir ../tree/node_modules; echo own > ../tree/node_modules/version",
  );
  expect(await installed()).toBe("own");
  await sh("echo 2 > yarn.lock; git commit -qam Upgrade");
  expect([await installed(), await sh("cat ../tree/node_modules/version")]).toEqual(["2", "own"]);
  expect(await sh(`cat ${muster.root}/undone`)).toBe("1\n2");

  await projectWith(muster, { ...config, worktree: { setup: "echo No registry; exit 7" } });
  expect(await check(muster, "change")).toEqual({
    exitCode: 1,
    verdicts: [],
    stderr: expect.stringMatching(/set-up.*exit 7/),
  });
  await projectWith(muster, { checks: config.checks });
  expect(await check(muster, "change")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("changes yarn.lock"),
  });
});

test(
  "the base is fetched first, and a project may be a subfolder of its repository",
  FULL,
  async ({ muster }) => {
    const { sh, branch } = await projectWith(muster, {});
    await sh("mkdir app; touch app/a; git add app; git commit -qm App");
    await branch("change", "echo W > app/work");
    await sh(`git clone -q . ../remote; git remote add origin ../remote
    cd ../remote; echo R > theirs; git add theirs; git -c user.name=T -c user.email=t@example.com commit -qm Theirs`);
    const app = join(muster.project, "app");
    writeFiles(app, {
      ".muster/config.json": { checks: [{ name: "both", command: "cat work ../theirs", paths: ["work"] }] },
    });
    // A folder stays a project of its own once it has a record.
    await sh("git init -q app");
    await muster.json("--project", app, "ticket", "list");
    await sh("rm -rf app/.git");
    await muster.json("--project", app, "trust", "--yes");
    expect(await muster.json("--project", app, "check", "change")).toMatchObject([
      {
        passed: true,
        base: await sh("git -C ../remote rev-parse HEAD"),
        evidence: { tail: { text: "W\nR" } },
      },
    ]);
  },
);

test(
  "a run keeps to folders and paths, and gives verdicts only on what a merge would be",
  FULL,
  async ({ muster }) => {
    const checks = [
      { name: "web", command: "cat page", folder: "web", paths: ["web"] },
      { name: "api", command: "false", paths: ["api"] },
    ];
    await projectWith(muster, { checks });
    const run = async (also) => {
      const steps = [
        shell(`mkdir web; echo P > web/page; ${also}`),
        { kind: "check", builtin: "project-checks" },
      ];
      return (await muster.runCombo(steps, "--worktree", "--wait")).run;
    };
    const { id, state, attempts } = await run("true");
    expect([state, attempts.slice(1)]).toMatchObject([
      "succeeded",
      [{ state: "succeeded" }, { label: "api", state: "skipped" }],
    ]);
    expect(await muster.json("verdicts", id)).toMatchObject([
      {
        by: "web",
        passed: true,
        stale: false,
        evidence: { run: id, command: "cat page", tail: { text: "P" } },
      },
    ]);
    const behind = await run('git -C "$MUSTER_CHECKOUT" commit -q --allow-empty -m Moved');
    expect([behind.state, await muster.json("verdicts", behind.id)]).toEqual(["succeeded", []]);
  },
);

test("failures go to the work's agent as one message", FULL, async ({ muster }) => {
  await muster.addScripted();
  const told = join(muster.root, "told");
  await projectWith(muster, { checks: [{ name: "unit", command: `echo '[[save ${told}]]'; exit 4` }] });
  const { id } = await muster.json(
    "agent",
    "start",
    "--provider",
    "scripted",
    "--worktree",
    "[[sh touch work]]",
  );
  await muster.json("agent", "wait", id);
  expect((await muster.run(["checks", "send", id])).stderr).toContain("no check has failed");
  await check(muster, id);
  expect(await muster.json("checks", "send", id)).toMatchObject({ id });
  await expect
    .poll(() => existsSync(told) && readFileSync(told, "utf8"))
    .toMatch(/^Muster ran.*Check: unit.*exit 4\s+\[\[save/s);
});

test("a check that hangs fails at its time limit, alone and in a run", FULL, async ({ muster }) => {
  const hangs = { name: "hangs", command: "trap 'exit 0' TERM; echo begun; sleep 600 & wait", minutes: 0.01 };
  const { branch } = await projectWith(muster, { checks: [hangs, { name: "next", command: "true" }] });
  await branch("change", "touch work");
  const late = "It has reached its time limit of 0.01 min";
  expect(await check(muster, "change")).toMatchObject({
    exitCode: 1,
    verdicts: [
      { by: "hangs", passed: false, summary: late },
      { by: "next", passed: true },
    ],
  });
  const { run } = await muster.runCombo([{ kind: "check", builtin: "project-checks" }], "--wait");
  expect(run).toMatchObject({ state: "failed", reason: late });
});
