import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { settled } from "../../e2e/fixtures/review-scripts.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

const FULL = { tags: ["full"], timeout: 180_000 };

test("the scripts do what a newcomer tries next, whatever git's settings", FULL, async ({ muster }) => {
  muster.env.MUSTER_DEMO_PACE = "0";
  writeFiles(muster.userHome, { "hooks/pre-commit": "#!/bin/sh\nexit 1\n" }, 0o755);
  writeFiles(muster.userHome, {
    ".gitconfig": `[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n[core]\nautocrlf = true\nhooksPath = ~/hooks\n`,
  });
  const { path } = await muster.json("demo", "--no-open");
  expect(muster.opened()).toEqual([]);
  expect(await muster.json("provider", "list")).not.toContainEqual(
    expect.objectContaining({ id: "muster-demo" }),
  );
  expect(existsSync(join(muster.home, "settings.json"))).toBe(false);

  muster.env.MUSTER_PROJECT = path;
  const ticket = async (start: string) =>
    (await muster.json("ticket", "list")).find(({ title }) => title.startsWith(start));
  await expect.poll(() => ticket("Fix $12.05")).toMatchObject({ status: "in_review" });
  await expect.poll(() => ticket("Charge no shipping")).toMatchObject({ status: "ready" });

  const { id } = await ticket("Charge no shipping");
  const run = await settled(muster, "combo", "run", "Ticket to merge", "--ticket", id, "--worktree");
  await muster.json("run", "approve", run.id);
  expect(await muster.json("run", "wait", run.id)).toMatchObject({ state: "succeeded" });
  const log = await execa("git", ["log", "--format=%an: %s"], { cwd: path });
  expect(log.stdout).toBe("Muster demo: Charge no shipping on an empty cart\nMuster demo: Open the shop");

  const free = await ticket("Refuse a quantity");
  const inCheckout = await settled(muster, "combo", "run", "Ticket to merge", "--ticket", free.id);
  expect(await settled(muster, "run", "approve", inCheckout.id)).toMatchObject({ state: "succeeded" });
  await execa("git", ["revert", "--no-edit", "HEAD"], { cwd: path });
  await muster.json("ticket", "move", free.id, "ready");
  await muster.json("combo", "run", "Flash review", "--on", (await ticket("Fix $12.05")).id, "--wait");

  const picker = await muster.json("agent", "start", "--provider", "muster-demo", "Write a poem");
  await expect
    .poll(() => muster.json("agent", "show", picker.id))
    .toMatchObject({
      reason: "Which ticket shall I take?",
    });
  await muster.json("agent", "send", picker.id, "1");
  await expect.poll(() => ticket("Refuse a quantity")).toMatchObject({ status: "in_review" });
  expect(readFileSync(join(path, "src/cart.js"), "utf8")).toContain("quantity < 1");

  const own = await muster.json("ticket", "add", "constructor");
  expect(await settled(muster, "combo", "run", "Ticket to merge", "--ticket", own.id)).toMatchObject({
    state: "failed",
    reason: expect.stringContaining("scripts only for these tickets"),
  });
});

test("a second demo leaves the first, and removing asks before it takes both", FULL, async ({ muster }) => {
  const asAgent = await muster.run(["demo"], { env: { MUSTER_AGENT: "3f2a" } });
  expect(asAgent).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("An agent may use only") });

  const first = await muster.json("demo");
  await expect.poll(muster.opened).toEqual([expect.stringMatching(/\/p\/[\w-]+#pair=/)]);
  writeFiles(first.path, { "mine.txt": "Keep" });
  const second = await muster.json("demo", "--no-open");
  expect(existsSync(join(second.path, "mine.txt"))).toBe(false);

  const unasked = await muster.run(["demo", "--remove"]);
  expect(unasked).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(first.path) });
  const device = await muster.device();
  const paths = [first.path, muster.project];
  expect(await device.call("POST", "/demos/remove", { paths })).toMatchObject({ status: 404 });
  expect([join(first.path, "mine.txt"), muster.project].map(existsSync)).toEqual([true, true]);

  rmSync(join(second.path, ".git"), { recursive: true });
  expect((await muster.json("demo", "--remove", "--yes")).sort()).toEqual([first.path, second.path].sort());
  expect(["demos", "worktrees"].flatMap((name) => readdirSync(join(muster.home, name)))).toEqual([]);
  expect((await device.call("GET", "/projects")).body).toEqual([]);
  expect(await muster.json("attention")).toEqual([]);
  const homeDb = new Database(join(muster.home, "home.db"), { readonly: true });
  expect(homeDb.prepare("select path from trusted_files").all()).toEqual([]);
  homeDb.close();
});
