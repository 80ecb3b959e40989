import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { CHECKOUT, writeFiles } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

const BIN = join(CHECKOUT, "dist/server/muster.js");

function expectOneLine({ exitCode, stdout, stderr }, cause) {
  expect(stderr).toMatch(/^muster: .*$/);
  expect([exitCode, stdout, stderr]).toEqual([1, "", expect.stringContaining(cause)]);
}

test("muster starts the server, prints one link and opens another", async ({ muster }) => {
  expect(await muster.json("status")).toEqual({ running: false, port: null, serverPid: null, hostPid: null });
  const { url } = await muster.json();
  expect(url).toMatch(new RegExp(`^${muster.origin}/p/[\\w-]{36}#pair=[\\w-]{43}$`));
  await expect.poll(muster.opened).toEqual([expect.stringContaining(url.split("#")[0])]);
  expect(muster.opened()).not.toContain(url);
  expect(await muster.json("status")).toMatchObject({ running: true, port: muster.port });
});

test("--json and --project go anywhere, ids may be cut short, and tickets need no server", async ({
  muster,
}) => {
  const elsewhere = { cwd: muster.root };
  const base = JSON.parse(
    (await muster.run(["ticket", "add", "Base", "--json", "--project", muster.project], elsewhere)).stdout,
  );
  const added = await muster.run(
    [
      "ticket",
      "--json",
      "add",
      "Fix login",
      "--description",
      "-",
      "--priority",
      "High",
      "--depends-on",
      base.id.slice(0, 4),
    ],
    { ...elsewhere, input: "From\nstdin", env: { MUSTER_PROJECT: muster.project } },
  );
  const id = JSON.parse(added.stdout).id.slice(0, 8);
  await muster.json("ticket", "move", id, "In review");
  await muster.json("ticket", "edit", id, "--title", "Fix \x1b]52;c;eA==\x07logout");
  expect(await muster.json("ticket", "show", id)).toMatchObject({
    description: "From\nstdin",
    status: "in_review",
    priority: "high",
    dependsOn: [base.id],
  });
  expect((await muster.run(["ticket", "list"])).stdout).toMatch(
    new RegExp(`^${id} +in_review +high +Fix ]52;c;eA==logout$`, "m"),
  );
  expect(await muster.json("status")).toMatchObject({ running: false });
  expectOneLine(await muster.run(["ticket", "list"], elsewhere), "is not in a project");
});

test("a wrong call exits with 2, and a refusal with 1", async ({ muster }) => {
  for (const [command, exitCode, cause] of [
    ["tickets", 2, '"tickets" is not a command'],
    ["agnet list", 2, '"agnet" is not a command'],
    ["ticket add", 2, "missing required argument"],
    ["ticket list extra", 2, "too many arguments"],
    ["ticket list --colour", 2, "unknown option"],
    ["agent start hello", 2, "--provider or --preset"],
    ["agent wait abcd --timeout soon", 2, "number of seconds"],
    ["ticket add x --status open", 1, '"backlog" | "ready"'],
    ["ticket show abcd", 1, "No ticket has the id"],
    ["agent show ..", 1, "first four characters"],
    ["worktree remove ..", 1, "first four characters"],
    ["provider add README.md", 1, "README.md is not JSON"],
    ["combo run gone.json", 1, "gone.json does not exist"],
    ["report done", 1, "Only an agent"],
  ]) {
    const answer = await muster.run(["--json", ...command.split(" ")]);
    expect(answer, command).toEqual({ exitCode, stdout: "", stderr: expect.stringContaining(cause) });
    expect(answer.stderr).toMatch(/^muster: (?!error:|muster:)/);
  }
  expect(await muster.run(["help", "ticket"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("move <id> <status>"),
  });
});

test("a bad start gets one clear line", async ({ muster }) => {
  const open = (folder, env) => muster.run([folder, "--no-open"], { env });
  writeFiles(muster.root, {
    "old-node.cjs": 'Object.defineProperty(process.versions, "node", { value: "18.20.4" });',
  });
  expectOneLine(
    await open(".", { NODE_OPTIONS: `--require "${muster.root}/old-node.cjs"` }),
    "Node 18.20.4 is too old",
  );
  expectOneLine(await open(".", { MUSTER_PORT: "http" }), "Set it to a number");
  expectOneLine(await open("./missing"), `${muster.project}/missing does not exist`);
  expectOneLine(await open("README.md"), "is a file");
  expectOneLine(await open(muster.userHome), "Muster's own home");
  expectOneLine(
    await muster.run(["agent", "start", "--provider", "claude-code"]),
    "Install it with: npm install -g @anthropic-ai/claude-code",
  );
});

test("a folder that cannot be written gets one clear line", async ({ muster }) => {
  const locked = join(muster.root, "locked");
  mkdirSync(locked);
  chmodSync(locked, 0o555);
  // Root writes anywhere, until it gives up that right.
  const unprivileged =
    process.getuid() === 0
      ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
      : ["env"];
  const open = (folder, env) =>
    execa(unprivileged[0], [...unprivileged.slice(1), process.execPath, BIN, folder, "--no-open"], {
      env: { ...muster.env, ...env },
      extendEnv: false,
      reject: false,
    });
  expectOneLine(
    await open(muster.project, { MUSTER_HOME: join(locked, "home") }),
    `Cannot write to ${locked}/home (EACCES)`,
  );
  expectOneLine(await open(locked), `Cannot write to ${locked}/.muster (EACCES)`);
});

test("a damaged database gets one clear line, is left untouched, and breaks only its project", async ({
  muster,
}) => {
  const garbage = "not a database ".repeat(100);
  const record = join(muster.project, ".muster/project.db");
  const homeDb = join(muster.home, "home.db");
  await muster.json("--no-open");
  await muster.json("stop");

  writeFileSync(record, garbage);
  expectOneLine(await muster.run(["ticket", "add", "x"]), `${record} is damaged`);
  // The link is still printed, for the page that offers the backup.
  expectOneLine({ ...(await muster.run(["--no-open"])), stdout: "" }, `${record} is damaged`);
  const { structuredContent } = await (await muster.mcp()).callTool({ name: "list_tickets" });
  expect(structuredContent.error).toContain(`${record} is damaged`);
  writeFiles(muster.root, { "other/README.md": "" });
  await muster.json(join(muster.root, "other"), "--no-open");
  expect((await (await muster.device()).call("GET", "/projects")).body.map(({ error }) => error)).toEqual([
    undefined,
    expect.stringContaining("is damaged"),
  ]);
  await muster.json("stop");

  writeFileSync(homeDb, garbage);
  expectOneLine(await muster.run(["--no-open"]), `${homeDb} is damaged`);
  for (const file of [record, homeDb]) expect(readFileSync(file, "utf8")).toBe(garbage);
});

test("stop says whether there was anything to stop", async ({ muster }) => {
  await muster.json("--no-open");
  expect((await muster.run(["stop"])).stdout).toBe("Muster has stopped.");
  expect((await muster.run(["stop"])).stdout).toBe("Muster is not running.");
});
