import { existsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { sample } from "../../exchange/test-record.ts";

const gitClean = ({ project, env }) =>
  execa("git", ["clean", "-xfd"], { cwd: project, env, extendEnv: false });
const refusal = (cause) => ({ exitCode: 1, stderr: expect.stringContaining(cause) });

test("import, export and restore need no server, and are closed to agents", async ({ muster }) => {
  expect((await muster.run(["import", sample("jira.csv"), "--dry-run"])).stdout).toContain("New: 4 tickets");
  expect(await muster.json("import", sample("jira.csv"))).toMatchObject({ counts: { ticket: { added: 4 } } });
  const { stdout: record } = await muster.run(["export"]);

  await gitClean(muster);
  expect(await muster.run(["ticket", "add", "x"])).toMatchObject(refusal('"muster restore"'));
  for (const command of [["import", sample("jira.csv")], ["restore"]]) {
    expect(await muster.run(command, { env: { MUSTER_AGENT: "any" } })).toMatchObject(
      refusal("An agent may"),
    );
  }
  expect(await muster.json("restore")).toMatchObject({ backup: { tickets: 4 } });
  expect((await muster.run(["export"])).stdout).toBe(record);

  const huge = join(muster.root, "huge.csv");
  writeFileSync(huge, "Title\n");
  truncateSync(huge, 101 * 2 ** 20);
  expect(await muster.run(["import", huge])).toMatchObject(refusal("over the limit of 100 MB"));
  expect(await muster.json("status")).toMatchObject({ running: false });
});

test("the server, a running agent and MCP processes carry on after git clean and a restore", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const create = (client, name) => client.callTool({ name: "create_ticket", arguments: { name } });
  const prompt =
    '[[mcp create_ticket {"name":"Before"}]] [[await go]] [[mcp create_ticket {"name":"After"}]]';
  const agent = await muster.json("agent", "start", "--provider", "scripted", prompt);
  const titles = async () => (await muster.json("ticket", "list")).map(({ title }) => title);
  await expect.poll(titles).toEqual(["Before"]);
  const { call } = await muster.device();
  const project = async () => (await call("GET", "/projects")).body[0];

  await gitClean(muster);
  await expect.poll(project).toMatchObject({ loss: { state: "missing", backup: { tickets: 1 } } });
  const outsider = await muster.mcp();
  expect(await create(outsider, "Lost")).toMatchObject({
    isError: true,
    structuredContent: { error: expect.stringContaining("muster restore") },
  });
  expect(await muster.run(["agent", "list"])).toMatchObject(refusal("muster restore"));
  expect(existsSync(join(muster.project, ".muster/project.db"))).toBe(false);

  await muster.json("restore");
  await expect.poll(async () => (await project()).loss).toBeUndefined();
  await create(outsider, "Outside");
  writeFiles(muster.project, { go: "" });
  expect(await muster.json("agent", "wait", agent.id)).toMatchObject({ state: "finished", pid: agent.pid });
  expect(await titles()).toEqual(["Before", "Outside", "After"]);
});
