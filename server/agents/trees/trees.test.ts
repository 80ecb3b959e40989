import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { startForge } from "../../../e2e/fixtures/forge/index.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

const FULL = { tags: ["full"] };

const shell = (command, ...flags) => [
  "agent",
  "start",
  "--provider",
  "shell",
  "--headless",
  ...flags,
  command,
];
const check = (command, more = {}) => ({ kind: "check", command, ...more });
const textOf = async (muster, { id }) => {
  await muster.json("agent", "wait", id);
  return (await muster.json("agent", "screen", id)).text.trim();
};

async function apiOf(muster) {
  const { call } = await muster.device();
  const { id } = (await call("POST", "/projects", { path: muster.project })).body;
  return (method, path, json) => call(method, `/projects/${id}${path}`, json);
}

/** An origin whose `develop` is one commit ahead of the checkout's. */
const WITH_ORIGIN = `git branch develop; git clone -q --bare . ../origin.git; git remote add origin ../origin.git
  git fetch -q; git branch -qu origin/develop develop; git config branch.autoSetupMerge always
  git clone -q -b develop ../origin.git ../other; cd ../other; echo >pushed; git add .; git commit -qm pushed; git push -q`;

test("ten at once start from the fetched develop while main is checked out", async ({ muster }) => {
  const { sh } = await projectWith(muster, { worktree: { base: "develop", branch: "main/{{name}}" } });
  await sh(WITH_ORIGIN);
  const config = await sh("cat .git/config");
  const api = await apiOf(muster);
  const launch = { provider: "shell", headless: true, prompt: "true", name: "Same", worktree: true };
  const started = await Promise.all(Array.from({ length: 10 }, () => api("POST", "/agents", launch)));
  const agents = started.map(({ body }) => body);

  expect(agents.map(({ branch }) => branch).sort()).toEqual(
    ["main-same", ...[2, 3, 4, 5, 6, 7, 8, 9, 10].map((copy) => `main-same-${copy}`)].sort(),
  );
  expect(agents.filter(({ cwd }) => !existsSync(join(cwd, "pushed")))).toEqual([]);
  expect([await sh("cat .git/config"), await sh("git branch --show-current")]).toEqual([config, "main"]);
  expect((await api("GET", `/work?work=${agents[0].id}`)).body.baseBranch).toBe("develop");

  await sh("rm -rf ../origin.git");
  const offline = (await api("POST", "/agents", launch)).body;
  expect(offline.notes).toEqual([expect.stringContaining("develop could not be fetched")]);
  expect(existsSync(join(offline.cwd, "pushed"))).toBe(true);
  for (const base of ["main~1", "*", "--all", "nowhere"])
    expect(JSON.stringify((await api("POST", "/agents", { ...launch, base })).body)).toMatch(
      /not the name of a branch|no branch/,
    );
});

test(".env is there before the set-up, which runs once across a crash and before the agent", async ({
  muster,
}) => {
  const setup = `cat .env >>set-up.log; until [ -e "$MUSTER_CHECKOUT/../go" ]; do sleep 0.05; done; echo $PORT >>set-up.log`;
  const { sh } = await projectWith(muster, { worktree: { copy: [".env", ".npmrc"], setup } });
  await sh("echo .env >>.git/info/exclude; echo KEY >.env");
  const agent = await muster.json(
    ...shell("cat set-up.log; echo $MUSTER_TREE_PORT $MUSTER_TREE_PORT_LAST", "--worktree"),
  );
  expect(agent).toMatchObject({
    state: "queued",
    reason: expect.stringContaining("Waits for the set-up"),
    notes: [expect.stringMatching(/".npmrc" .* missing/)],
  });
  await muster.killServer();
  await sh("touch ../go");
  const [key, port, range] = (await textOf(muster, agent)).split("\n");
  expect([key, range]).toEqual(["KEY", `${port} ${Number(port) + 9}`]);
  expect(await muster.json("agent", "list")).toMatchObject([
    {},
    { purpose: "setup", exitCode: 0, cwd: agent.cwd },
  ]);
});

test("uncommitted files lie in the home, and outlast a reboot and any age", async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const agent = await muster.json(...shell("echo work >draft", "--worktree"));
  await textOf(muster, agent);
  await muster.killHost();
  await muster.killServer();
  await sh(
    `find ${muster.home}/worktrees .git/worktrees -exec touch -t 200001010000 {} +; rm -rf "$TMPDIR"/*; git gc -q`,
  );
  expect(await textOf(muster, await muster.json(...shell("cat draft", "--on", agent.id)))).toBe("work");
  expect(agent.cwd.startsWith(join(muster.home, "worktrees"))).toBe(true);
});

test(
  "a failed set-up fails the run by name, and a retry runs the mended one before a step's copy",
  FULL,
  async ({ muster }) => {
    await projectWith(muster, { worktree: { setup: "echo error: no registry; exit 7" } });
    const steps = [check("cat node_modules/x", { tree: "copy" }), check("cat node_modules/x")];
    const { run } = await muster.runCombo(steps, "--worktree", "--wait");
    expect(run).toMatchObject({
      state: "failed",
      reason: expect.stringMatching(/The set-up failed.*exit 7: error: no registry/),
    });
    expect(await muster.json("attention")).toMatchObject([{ kind: "error", run: run.id }]);

    writeFiles(muster.project, { ".muster/config.json": { worktree: { setup: "true" } } });
    const untrusted = await muster.run(["run", "retry", run.id, "--wait"]);
    expect(untrusted).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("muster trust") });

    const { sh } = await projectWith(muster, {
      worktree: { setup: "mkdir node_modules; echo installed >node_modules/x" },
    });
    await sh("echo node_modules >>.git/info/exclude");
    const retried = await muster.json("run", "retry", run.id, "--wait");
    expect(retried.steps.map(({ output }) => output)).toEqual(["installed", "installed"]);
    expect((await muster.json("agent", "list")).filter(({ purpose }) => purpose)).toMatchObject([
      { exitCode: 0 },
    ]);
  },
);

test(
  "work starts on a branch, a remote one, the user's worktree or the checkout, and in a subfolder",
  FULL,
  async ({ muster }) => {
    const { sh, branch } = await projectWith(muster, {});
    await branch("feature", "mkdir web; echo feature >web/file; ln -s .. up");
    await sh(WITH_ORIGIN);
    await sh("git push -q origin develop:theirs", join(muster.userHome, "other"));
    await sh("git worktree add -q -b mine ../mine feature; echo mine >../mine/web/file");
    const mine = join(muster.userHome, "mine");

    const [one, two] = await Promise.all(
      [1, 2].map(() => muster.json(...shell("cat file", "--on", "feature", "--folder", "web"))),
    );
    expect([await textOf(muster, one), await textOf(muster, two), one.worktree]).toEqual([
      "feature",
      "feature",
      two.worktree,
    ]);
    await muster.json("worktree", "remove", one.id, "--force");
    const again = await muster.json(...shell("cat web/file", "--on", "feature"));
    expect([await textOf(muster, again), again.worktree]).toEqual(["feature", one.worktree]);

    expect(await textOf(muster, await muster.json(...shell("ls pushed", "--on", "theirs")))).toBe("pushed");
    for (const on of [".", "main"])
      expect((await muster.json(...shell("true", "--on", on))).cwd).toBe(muster.project);

    const steps = [check('cat file; test -n "$PORT"'), check("cat file", { tree: "copy" })];
    const { run } = await muster.runCombo(steps, "--on", "../mine", "--folder", "web", "--wait");
    expect([run.cwd, ...run.steps.map(({ output }) => output)]).toEqual([mine, "mine", "mine"]);
    expect((await (await apiOf(muster))("GET", `/work?work=${run.id}`)).body).toMatchObject({
      branch: "mine",
      top: mine,
    });
    expect((await muster.run(["worktree", "remove", run.id, "--force"])).exitCode).toBe(1);

    await sh("rm -r ../mine");
    expect(await textOf(muster, await muster.json(...shell("cat web/file", "--on", "mine")))).toBe("feature");

    const branches = await sh("git branch");
    for (const [flags, exitCode, why] of [
      [["--on", "nothing"], 1, "no branch here"],
      [["--on", "feature", "--worktree"], 2, "cannot be used with"],
      [["--folder", "../mine"], 1, "inside the project"],
      [["--on", "feature", "--folder", "up"], 1, 'no folder "up"'],
      [["--worktree", "--folder", "web"], 1, 'no folder "web"'],
    ])
      expect(await muster.run(shell("true", ...flags))).toMatchObject({
        exitCode,
        stderr: expect.stringContaining(why),
      });
    expect(await sh("git branch")).toBe(branches);
  },
);

test("without a commit or git, agents run and what is lacking is said", FULL, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  const api = await apiOf(muster);
  for (const [change, lacks] of [
    ["rm -rf .git; git init -q", "Make a first commit"],
    ["rm -rf .git", "git init"],
  ]) {
    await sh(change);
    expect(await textOf(muster, await muster.json(...shell("echo runs", "--on", ".")))).toBe("runs");
    expect((await api("GET", "/branches")).body.lacks).toContain(lacks);
    expect((await muster.run(shell("true", "--worktree"))).stderr).toContain(lacks);
  }
});

test(
  "a pull request is read without its set-up, which runs for the first agent that may write",
  FULL,
  async ({ muster }) => {
    const forge = await startForge("github");
    onTestFinished(forge.close);
    await forge.host(muster);
    forge.repository.commit("tax", "tax.js", "tax");
    forge.repository.openPull({ title: "Add tax", branch: "tax" });
    await projectWith(muster, { worktree: { setup: "echo set up >log" } });
    const modes = { modes: { "read-only": { label: "Read only" } }, defaultMode: "read-only" };
    writeFiles(muster.root, {
      "ls.json": {
        id: "ls",
        name: "ls",
        command: ["ls", "-1"],
        interactive: { args: ["{{mode}}"] },
        ...modes,
      },
    });
    await muster.json("provider", "add", join(muster.root, "ls.json"));

    const reader = await muster.json("agent", "start", "--provider", "ls", "--on", "#1");
    expect([reader.branch, await textOf(muster, reader)]).toEqual(["tax", "README.md\ntax.js"]);
    expect(await textOf(muster, await muster.json(...shell("cat log", "--on", "#1")))).toBe("set up");
  },
);

test("a Shell opens at once beside the set-up, and a command waits for it", FULL, async ({ muster }) => {
  await projectWith(muster, {
    worktree: { setup: "until [ -e go ]; do sleep 0.05; done; echo set up >log" },
  });
  const own = await muster.json("agent", "start", "--provider", "shell", "--worktree");
  expect(own.pid).not.toBeNull();
  expect(await muster.json("agent", "list")).toMatchObject([{}, { purpose: "setup", alive: true }]);
  const command = await muster.json("agent", "start", "--provider", "shell", "--on", own.id, "cat log");
  expect(command.state).toBe("queued");
  writeFiles(own.cwd, { go: "" });
  await expect.poll(() => textOf(muster, command)).toContain("set up");
});
