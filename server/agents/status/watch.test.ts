import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

const start = (muster, provider, name, ...rest) =>
  muster.json("agent", "start", "--provider", provider, "--name", name, ...rest);
const states = async (muster) =>
  Object.fromEntries((await muster.json("agent", "list")).map(({ name, state }) => [name, state]));

test("only an agent that makes no progress stalls, also across a restart", { tags: ["full"] }, async ({
  muster,
}) => {
  await muster.addScripted();
  writeFiles(muster.project, { ".muster/config.json": { stallSeconds: 3 } });
  const go = join(muster.root, "go");
  await start(muster, "shell", "idle");
  await start(muster, "scripted", "resting", "[[say Done.]]");
  await start(muster, "scripted", "computing", "[[sh while :; do :; done]]");
  await start(muster, "shell", "counting", "i=0; while sleep 0.3; do echo line $((i += 1)); done");
  await start(
    muster,
    "shell",
    "spinning",
    `until [ -e ${go} ]; do printf '\\r| Thinking (%ss)' $SECONDS; sleep 0.2; done; i=0; while sleep 0.3; do echo $((i += 1)); done`,
  );
  const calm = { idle: "working", resting: "finished", computing: "working", counting: "working" };
  await expect.poll(() => states(muster)).toEqual({ ...calm, spinning: "stalled" });
  const listed = await muster.json("attention");
  expect(listed).toMatchObject([{ kind: "stalled", name: "spinning" }]);

  await muster.json("restart");
  // By the time that this one has stalled, the new server has had as long to change its mind about the others.
  await start(muster, "shell", "silent", "sleep 600");
  await expect.poll(() => states(muster)).toEqual({ ...calm, spinning: "stalled", silent: "stalled" });
  expect((await muster.json("attention"))[0]).toEqual(listed[0]);
  writeFiles(muster.root, { go: "" });
  await expect.poll(() => states(muster)).toMatchObject({ spinning: "working" });
});

test("questions in plain text and at a prompt need a person, until they are answered", async ({ muster }) => {
  await muster.addScripted();
  const prose = await start(muster, "scripted", "prose", "[[say Shall I drop the table?]]");
  const asked = await muster.run(["--json", "agent", "wait", prose.id]);
  expect(JSON.parse(asked.stdout)).toMatchObject({ state: "needs-input", reason: "Shall I drop the table?" });
  await muster.json("agent", "send", prose.id, "No, keep it. [[say Kept.]]");
  expect(await muster.json("agent", "wait", prose.id)).toMatchObject({ state: "finished" });

  const script =
    "read -p 'Deploy? [y/N] ' a; read -sp 'Password: ' b; echo; echo \"Error: $a refused\"; echo bye; exit 4";
  const { id } = await start(muster, "shell", "deploy", script);
  for (const [reason, answer] of [
    ["Deploy? [y/N]", "y"],
    ["Password:", "a long pass phrase"],
  ]) {
    await expect.poll(() => muster.json("attention")).toMatchObject([{ kind: "input", agent: id, reason }]);
    await muster.json("agent", "send", id, answer);
  }
  await expect
    .poll(() => muster.json("attention"))
    .toMatchObject([{ kind: "error", reason: "Ended with exit 4: Error: y refused" }]);
});
