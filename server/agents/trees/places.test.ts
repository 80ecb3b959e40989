import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { treesIn } from "../../../e2e/fixtures/trees.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

test("a tree opens in the editor and a shell, and runs each named command once", async ({ muster }) => {
  const command = "echo $PORT >../port; exec sleep 600";
  const { tree, call, rowOf } = await treesIn(muster, {
    commands: [{ name: "dev", command, folder: "web", portOffset: 2 }],
  });
  const work = await tree("Work");
  const spot = { work: work.id, file: String.raw`web/-it's $(a) \.ts`, line: 7 };
  const path = join(work.cwd, spot.file);
  expect((await call("POST", "/worktrees/run", { work: work.id, name: "dev" })).error).toContain(
    "is not there",
  );
  await work.sh("mkdir web");
  writeFileSync(path, "");

  const told = join(muster.root, "told");
  for (const name of ["zed", "vim"]) {
    writeFileSync(join(muster.root, name), `#!/bin/sh\nprintf '%s\\n' "$@" >${told}\n`, { mode: 0o755 });
    await call("PUT", "/worktrees/editor", { command: join(muster.root, name) });
    const { agent } = await call("POST", "/worktrees/open", spot);
    expect(agent !== undefined).toBe(name === "vim");
    await expect
      .poll(() => readFileSync(told, "utf8"))
      .toBe(name === "vim" ? `--cmd\nset directory-=.\n+7\n${path}\n` : `${path}:7\n`);
  }
  expect((await call("POST", "/worktrees/open", { ...spot, file: "../x" })).error).toContain(
    "inside the tree",
  );
  expect(await call("POST", "/worktrees/path", spot)).toEqual({ path });
  expect(await call("POST", "/worktrees/shell", spot)).toMatchObject({
    cwd: join(work.cwd, "web"),
    worktree: work.worktree,
  });

  const run = (name: string) => call("POST", "/worktrees/run", { work: name, name: "dev" });
  const [first, second] = await Promise.all([run(work.id), run(work.branch)]);
  const port = ((await rowOf(work))?.ports?.first ?? 0) + 2;
  expect([first, second]).toMatchObject(Array(2).fill({ id: first.id, link: `http://localhost:${port}` }));
  await expect.poll(() => work.sh("cat port")).toBe(String(port));

  writeFileSync(
    join(muster.project, ".muster/config.json"),
    '{"commands": [{"name": "dev", "command": "true"}]}',
  );
  expect((await run(work.id)).error).toContain("muster trust");
});

test("a quiet named command is not stalled", { tags: ["full"] }, async ({ muster }) => {
  const { call } = await treesIn(muster, {
    stallSeconds: 0.5,
    commands: [{ name: "dev", command: "sleep 600" }],
  });
  const dev = await call("POST", "/worktrees/run", { work: ".", name: "dev" });
  const stateOf = async ({ id }: { id: string }) => (await call("GET", `/agents/${id}`)).state;
  // The second begins only once the first has stalled, so by its end the command is long overdue.
  for (const name of ["first", "second"]) {
    const plain = await call("POST", "/agents", {
      provider: "shell",
      headless: true,
      name,
      prompt: "sleep 600",
    });
    await expect.poll(() => stateOf(plain)).toBe("stalled");
  }
  expect(await stateOf(dev)).toBe("working");
});
