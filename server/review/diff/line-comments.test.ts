import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

test("comments follow their lines and reach the agent once; a verdict is on the code shown", {
  tags: ["full"],
}, async ({ muster }) => {
  const { sh } = await projectWith(muster, {});
  await muster.addScripted();
  const ticket = await muster.json("ticket", "add", "Refunds", "--status", "ready");
  const started = ["--provider", "scripted", "--worktree", "--ticket", ticket.id];
  const { id } = await muster.json("agent", "start", ...started, "[[say ready]]");
  const { cwd } = await muster.json("agent", "wait", id);
  const review = (command, ...args) => muster.json("review", command, id, ...args);
  const refusal = async (command, ...args) => (await muster.run(["review", command, id, ...args])).stderr;
  const told = join(muster.root, "told");

  await sh(String.raw`seq -f 'step %g' 9 | sed 's/$/\r/' >cart.ts; rm README.md`, cwd);
  await review("comment", "cart.ts:2-3", `Merge these [[save ${told}]]`);
  await review("comment", "cart.ts:7", "Why seven?");
  await review("comment", "README.md:1", "Keep this", "--old");
  expect(await refusal("comment", "cart.ts:10", "x")).toContain("has only 9 lines");
  const read = await review("show");

  await sh("{ echo first; sed 's/step 7/other/' cart.ts; } >next; mv next cart.ts", cwd);
  await muster.killServer();
  expect((await review("show")).comments).toMatchObject([
    { path: "README.md", side: "old", quote: "# shop-api", isOutdated: false },
    { line: 3, endLine: 4, quote: "step 2\nstep 3", isOutdated: false, sentAt: null },
    { line: 7, quote: "step 7", isOutdated: true },
  ]);

  const sendings = await Promise.all([0, 1].map(() => muster.run(["review", "send", id])));
  expect(sendings.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1]);
  await expect
    .poll(() => existsSync(told) && readFileSync(told, "utf8").replaceAll("\r", "\n"))
    .toMatch(
      /^A person reviewed.*old line 1.*"cart.ts", lines 3 to 4\n<code-\w+>\nstep 2\nstep 3\n.*line 7 \(changed since.*Why seven/s,
    );

  expect(await refusal("approve", "--tree", read.code.tree)).toContain(
    "the code has changed since it was shown",
  );
  const { code, verdict } = await review("show");
  expect(verdict).toBeUndefined();
  expect(await review("approve", "--tree", code.tree.slice(0, 8))).toMatchObject({
    passed: true,
    tree: code.tree,
  });

  // The agent is in a dialog, so nothing can be delivered.
  await muster.json("review", "edit", read.comments[2].id.slice(0, 8), "Seven is wrong");
  await muster.json("ticket", "move", ticket.id, "in_review");
  await muster.json("agent", "send", id, "[[permit May I?]]");
  await expect.poll(() => muster.json("agent", "show", id)).toMatchObject({ state: "needs-input" });
  const rejection = ["It rounds twice", "--approach", "Floats"];
  expect(await refusal("reject", ...rejection, "--send")).toContain("recorded, but the agent was not told");
  await review("reject", ...rejection);
  const after = await review("show");
  expect(after.verdict).toMatchObject({ passed: false, stale: false, summary: "It rounds twice" });
  expect(after.comments.map(({ sentAt }) => sentAt !== null)).toEqual([true, true, false]);
  expect(await muster.json("ticket", "show", ticket.id)).toMatchObject({ status: "in_progress" });
  expect(await muster.json("decision", "list")).toMatchObject([
    { kind: "rejected", title: "Floats", reason: "It rounds twice", ticket: ticket.id },
  ]);
});
