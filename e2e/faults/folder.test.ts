import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { check, report, scripted, shell } from "../../server/runs/test-steps.ts";
import { writeFiles } from "../fixtures/files.ts";
import { isRunning } from "../fixtures/processes.ts";
import { projectWith } from "../fixtures/project.ts";
import { expect, test } from "../fixtures/vitest.ts";
import { gate } from "./gate.ts";

const FULL = { tags: ["full"], timeout: 240_000 };

/** A project with a claim, an agent in the checkout and runs there and in a worktree, beside another project. */
async function atWork(muster) {
  const { sh } = await projectWith(muster, { checks: [{ name: "test", command: "true" }] });
  const other = join(muster.userHome, "other");
  writeFiles(other, { "README.md": "" });
  const device = await muster.device();
  const open = async (path) => (await device.call("POST", "/projects", { path })).body;
  const [{ id }] = [await open(muster.project), await open(other)];
  const api = (method, path, json) => device.call(method, `/projects/${id}${path}`, json);
  const ticket = await muster.json("ticket", "add", "Held");
  await muster.addScripted();
  const agent = (
    await api("POST", "/agents", { provider: "scripted", ticket: ticket.id, prompt: "[[hang]]" })
  ).body;
  const { wait, open: letGo } = gate(muster);
  const mark = `echo >> ${muster.root}/begun`;
  const steps = (first) => [first, check("test -f made && git status --short")];
  const runs = [
    (await muster.runCombo(steps(shell(`${mark}; ${wait}; touch made`)))).run,
    (
      await muster.runCombo(
        steps(scripted(`[[sh ${mark}; ${wait}; touch made]] ${report("done")}`)),
        "--worktree",
      )
    ).run,
  ];
  const begun = () => readFileSync(join(muster.root, "begun"), "utf8");
  await expect.poll(begun).toBe("\n\n");
  const problem = async () => (await device.call("GET", "/projects")).body.find((one) => one.id === id).error;
  const inFolder = async (cwd, ...args) =>
    JSON.parse((await muster.run(["--json", ...args], { cwd })).stdout);
  async function expectOtherToWork() {
    const started = await inFolder(other, "agent", "start", "--provider", "shell", "touch done");
    expect(await inFolder(other, "agent", "wait", started.id)).toMatchObject({ exitCode: 0 });
  }
  return { id, sh, api, open, ticket, agent, runs, letGo, begun, problem, inFolder, expectOtherToWork };
}

test("a project that is moved keeps its agents, runs, trust and worktrees", FULL, async ({ muster }) => {
  const { id, sh, api, open, ticket, agent, runs, letGo, begun, problem, inFolder, expectOtherToWork } =
    await atWork(muster);
  const mcp = await muster.mcp();
  await mcp.callTool({ name: "list_tickets", arguments: {} });
  const away = join(muster.userHome, "away");
  renameSync(muster.project, away);
  expect((await api("PUT", "/config", { checks: [], hash: "" })).body.error).toContain(
    "is missing. Put it back",
  );
  renameSync(away, muster.project);
  await expect.poll(problem).toBeUndefined();

  const [copy, moved] = ["copy", "moved"].map((name) => join(muster.userHome, name));
  cpSync(muster.project, copy, { recursive: true });
  renameSync(muster.project, moved);
  await expect.poll(problem).toContain("open it where it now is");
  await expectOtherToWork();
  expect(await open(moved)).toMatchObject({ id, path: moved });
  expect((await open(copy)).id).not.toBe(id);

  expect(await mcp.callTool({ name: "create_ticket", arguments: { name: "After" } })).toMatchObject({
    structuredContent: { title: "After" },
  });

  letGo();
  for (const run of runs)
    expect(await inFolder(moved, "run", "wait", run.id)).toMatchObject({ state: "succeeded" });
  expect(begun()).toBe("\n\n");
  expect((await api("GET", `/runs/${runs[1].id}/diff`)).body.diff).toContain("made");
  expect(await inFolder(moved, "agent", "show", agent.id)).toMatchObject({
    alive: true,
    pid: agent.pid,
    cwd: moved,
  });
  expect(await inFolder(moved, "ticket", "show", ticket.id)).toMatchObject({ owner: agent.id });
  expect((await api("GET", "/config")).body.isTrusted).toBe(true);
  expect(await sh("git worktree list --porcelain", moved)).not.toContain("prunable");
  expect(existsSync(muster.project)).toBe(false);
});

test(
  "a project that is deleted is not made again, and its agents end with Muster",
  FULL,
  async ({ muster }) => {
    const { api, agent, letGo, problem, inFolder, expectOtherToWork } = await atWork(muster);
    rmSync(muster.project, { recursive: true, maxRetries: 5 });
    expect((await api("POST", "/tickets", { title: "Lost" })).body.error).toContain("is missing");
    expect(await problem()).toContain("is missing");
    letGo();
    await inFolder(muster.root, "restart");
    await expectOtherToWork();
    expect(await isRunning(agent.pid)).toBe(true);

    await inFolder(muster.root, "stop");
    expect([await isRunning(agent.pid), existsSync(muster.project)]).toEqual([false, false]);
  },
);
