import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { startMuster } from "../../e2e/fixtures/muster.ts";
import { isRunning, killAndWait } from "../../e2e/fixtures/processes.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { TicketStatus } from "../../shared/ticket.ts";

const shell = (prompt) => ({ provider: "shell", prompt });
const startShell = (muster, ...args) => muster.json("agent", "start", "--provider", "shell", ...args);

function marks(muster) {
  const file = join(muster.project, "marks");
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}

test("after kill -9 or a restart, the board, processes and screens are the same", async ({ muster }) => {
  await Promise.all(
    TicketStatus.options.map((status) => muster.json("ticket", "add", status, "--status", status)),
  );
  const [{ id: ticket }] = await muster.json("ticket", "list", "--status", "ready");
  const agent = await startShell(
    muster,
    "--ticket",
    ticket,
    "echo before; read line; echo got $line; read line",
  );
  const board = await muster.json("ticket", "list");
  const { hostPid } = await muster.json("status");

  await muster.killServer();
  expect(await muster.json("status")).toEqual({ running: false, port: null, serverPid: null, hostPid });
  await muster.json("--no-open");
  await muster.json("agent", "send", agent.id, "after");
  expect(await muster.json("restart")).toMatchObject({ running: true, hostPid });

  expect(await muster.json("agent", "show", agent.id)).toMatchObject({ alive: true, pid: agent.pid });
  expect(await muster.json("agent", "screen", agent.id)).toEqual({ text: "before\nafter\ngot after" });
  expect(await muster.json("ticket", "list")).toEqual(board);
});

test("after a stop and a start, each ticket has its column and its worktree", {
  tags: ["full"],
  timeout: 180_000,
}, async ({ muster }) => {
  const folders = {};
  for (const status of TicketStatus.options) {
    const { id } = await muster.json("ticket", "add", status, "--status", "ready");
    const agent = await startShell(muster, "--ticket", id, "--worktree", "echo work >draft");
    await muster.json("agent", "wait", agent.id);
    await expect.poll(() => muster.json("ticket", "show", id)).toMatchObject({ owner: null });
    await muster.json("ticket", "move", id, status);
    folders[id] = agent.cwd;
  }
  const board = await muster.json("ticket", "list");
  expect(board.map(({ status }) => status)).toEqual(board.map(({ title }) => title));

  await muster.json("stop");
  await muster.json("--no-open");
  expect(await muster.json("ticket", "list")).toEqual(board);
  const { call } = await muster.device();
  const [project] = (await call("GET", "/projects")).body;
  for (const [id, folder] of Object.entries(folders)) {
    expect((await call("GET", `/projects/${project.id}/work?work=${id}`)).body).toMatchObject({ folder });
    expect(readFileSync(join(folder, "draft"), "utf8")).toBe("work\n");
  }
});

test("a result that was reported while the server was down is acted on", async ({ muster }) => {
  await muster.addScripted();
  const prompt =
    '[[await go]] [[mcp report_result {"status":"done","summary":"Meanwhile"}]] [[sh echo one >> marks]]';
  const { run } = await muster.runCombo([{ provider: "scripted", prompt }, shell("echo two >> marks")]);
  await muster.killServer();
  writeFiles(muster.project, { go: "" });
  await expect.poll(() => marks(muster)).toEqual(["one"]);

  expect(await muster.json("run", "wait", run.id)).toMatchObject({
    steps: [{ result: { summary: "Meanwhile" } }, {}],
  });
  expect(marks(muster)).toEqual(["one", "two"]);
});

test("a server that is killed as each step starts repeats and skips none", { tags: ["full"] }, async ({
  muster,
}) => {
  const names = ["a", "b", "c", "d", "e"];
  // Each step kills the server at once, often before that has heard of the start.
  const steps = names.map((name) => ({
    name,
    ...shell(
      `echo ${name} >> marks; kill -9 $(cat server); rm server; until [ -e go-${name} ]; do sleep 0.02; done`,
    ),
  }));
  const first = { name: "first", ...shell("until [ -e go-first ]; do sleep 0.02; done") };
  const { run } = await muster.runCombo([first, ...steps]);

  for (const previous of ["first", ...names.slice(0, -1)]) {
    const { serverPid } = await muster.json("status");
    writeFiles(muster.project, { server: String(serverPid), [`go-${previous}`]: "" });
    await expect
      .poll(async () => (await isRunning(serverPid)) || existsSync(join(muster.project, "server")))
      .toBe(false);
    await muster.json("--no-open");
  }
  writeFiles(muster.project, { "go-e": "" });
  await muster.json("run", "wait", run.id);
  expect(marks(muster)).toEqual(names);
  expect(await muster.json("agent", "list")).toHaveLength(6);
});

test("kill -9 of the host interrupts its agents and runs, and the next start works", async ({ muster }) => {
  const ticket = await muster.json("ticket", "add", "Fix login");
  const agent = await startShell(muster, "--ticket", ticket.id, "sleep 600");
  const { run } = await muster.runCombo([shell("echo one >> marks; sleep 600"), shell("echo two >> marks")]);
  await expect.poll(() => marks(muster)).toEqual(["one"]);
  await muster.killHost();

  await expect
    .poll(() => muster.json("attention"))
    .toEqual(
      expect.arrayContaining(
        [{ agent: agent.id }, { run: run.id }].map((item) =>
          expect.objectContaining({
            ...item,
            kind: "error",
            reason: expect.stringContaining("The terminal host"),
          }),
        ),
      ),
    );
  expect(await muster.json("run", "show", run.id)).toMatchObject({
    state: "interrupted",
    steps: [{ state: "interrupted" }, { state: "pending" }],
  });
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({
    status: "ready",
    released: "Its agent was interrupted",
  });
  expect(await isRunning(agent.pid)).toBe(false);
  await muster.json("agent", "wait", (await startShell(muster, "echo again >> marks")).id);
  expect(marks(muster)).toEqual(["one", "again"]);
});

test.for(["up", "down"])("stop ends everything when the server is %s", async (server, { muster }) => {
  const agent = await startShell(muster);
  await muster.runCombo([shell("sleep 600"), shell("echo two >> marks")]);
  const { serverPid, hostPid } = await muster.json("status");
  if (server === "down") await killAndWait(serverPid);

  expect(await muster.json("stop")).toEqual({ running: false, port: null, serverPid: null, hostPid: null });
  await expect
    .poll(() => Promise.all([serverPid, hostPid, agent.pid].map(isRunning)))
    .toEqual([false, false, false]);
  expect(await muster.json("agent", "list")).toMatchObject([
    { state: "interrupted" },
    { state: "interrupted" },
  ]);
  expect(await muster.json("run", "list")).toMatchObject([{ state: "interrupted" }]);
  expect(marks(muster)).toEqual([]);
});

test("starts at once give one server and one host", async ({ muster }) => {
  const agents = await Promise.all([1, 2, 3].map(() => startShell(muster, "echo $PPID >> marks")));
  for (const { id } of agents) await muster.json("agent", "wait", id);
  const { hostPid } = await muster.json("status");
  expect(marks(muster).map(Number)).toEqual([hostPid, hostPid, hostPid]);
  expect(await muster.run(["serve"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("already running"),
  });
});

test("a second instance sees nothing of the first, and refuses its project by name", async ({
  muster,
  onTestFinished,
}) => {
  const other = await startMuster();
  onTestFinished(other.close);
  await muster.json("agent", "wait", (await startShell(muster, "true")).id);
  expect(await other.json("status")).toMatchObject({ running: false, hostPid: null });
  expect((await other.run([muster.project, "--no-open"])).stderr).toContain(
    `is driven by another Muster (MUSTER_HOME=${muster.home}, pid`,
  );
});

test("a record that came with a repository starts nothing", async ({ muster, onTestFinished }) => {
  const author = await startMuster();
  onTestFinished(author.close);
  await author.runCombo([shell("echo step >> marks")], "--wait");
  await author.json("stop");
  cpSync(join(author.project, ".muster"), join(muster.project, ".muster"), { recursive: true });
  new Sqlite(join(muster.project, ".muster/project.db"))
    .exec("update runs set state = 'running'; update attempts set state = 'pending', agent = null")
    .exec("update agents set state = 'queued', alive = 1, pid = null, run = null")
    .close();

  await expect.poll(() => muster.json("run", "list")).toMatchObject([{ state: "interrupted" }]);
  expect(await muster.json("agent", "list")).toMatchObject([{ state: "interrupted", pid: null }]);
  expect(marks(muster)).toEqual([]);
});

test("a server that was restarted from a Shell tile outlives that tile", { tags: ["full"] }, async ({
  muster,
}) => {
  const { id } = await startShell(muster, "muster restart && echo again >> marks; sleep 600");
  await expect.poll(() => marks(muster), { timeout: 50_000 }).toEqual(["again"]);
  const before = await muster.json("status");
  await muster.json("agent", "stop", id);
  expect(await muster.json("status")).toEqual(before);
});
