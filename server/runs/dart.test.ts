import { approveAndKeepKilling } from "../../e2e/fixtures/crashes.ts";
import { startForge } from "../../e2e/fixtures/forge/index.ts";
import type { Muster } from "../../e2e/fixtures/muster.ts";
import { projectWith } from "../../e2e/fixtures/project.ts";
import { addReviewers, BUGGY, DOUBLED, done, MEND, settled } from "../../e2e/fixtures/review-scripts.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import type { Run } from "../../shared/run.ts";
import { shell } from "./test-steps.ts";

const FULL = { tags: ["full"], timeout: 180_000 };

const diagnose = done({
  reproduction: DOUBLED.reproduction,
  hypothesis: "A stray factor",
  falsifiedIf: "20 without it",
});
const row = (title: string, ...files: string[]) => ({
  title,
  outcome: title,
  files,
  verify: 'test "$(sh pay.sh)" = 10',
});
const planOf = (...rows: object[]) => done({ message: "Refund the price once", rows });
const waiting = ({ attempts }: Run) => attempts.findLast(({ need }) => need);
const action = (name: string, fields = {}) => ({ kind: "action", name, action: name, ...fields });

async function withBug(muster: Muster) {
  const project = await projectWith(muster, {});
  await project.sh(`printf '${BUGGY}' > pay.sh; git add pay.sh; git commit -qm Pay`);
  return project;
}

test("Dart commits only what a person has read and what has passed again", FULL, async ({ muster }) => {
  const { sh } = await withBug(muster);
  addReviewers(muster).script({
    diagnose,
    plan: planOf(row("Pay once", "pay.sh")),
    fix: `[[sh ${MEND}]] ${done()}`,
  });
  const first = await settled(muster, "combo", "run", "Dart", "--input", "bug=Refunds double", "--worktree");
  const { id, cwd } = first;
  const log = () => sh("git log --format=%s main..HEAD", cwd);
  expect(waiting(first), first.reason).toMatchObject({ step: "Reproduce", need: "command" });

  const fixed = await settled(muster, "run", "allow", id);
  expect(waiting(fixed), fixed.reason).toMatchObject({
    offer: { actions: ["commit", "open-pr"], message: "Refund the price once" },
  });
  await sh("echo unread > extra.txt", cwd);
  const held = await settled(muster, "run", "approve", id, "--message", "Pay once");
  expect(waiting(held)).toMatchObject({ step: "Verify", rerun: { command: row("").verify } });

  const again = await settled(muster, "run", "allow", id);
  expect(again.attempts.find(({ action }) => action === "commit")?.reason).toContain("The code has changed");
  expect(waiting(again)).toMatchObject({
    step: "Read the diff",
    offer: { message: "Pay once", files: "2 files (extra.txt, pay.sh)" },
  });
  expect(await log()).toBe("");

  const run = await settled(muster, "run", "approve", id);
  expect(run.state, run.reason).toBe("succeeded");
  expect(run.events.at(-2)?.text).toMatch(/No pull request was opened, and \w{7} stays on/);
  expect((await settled(muster, "run", "retry", id, "--from", "Commit")).state).toBe("succeeded");
  expect(await log()).toBe("Pay once");
  expect(await muster.json("verdicts", id)).toMatchObject(
    ["person", "Dart: Verify"].map((by) => ({ by, passed: true, stale: false })),
  );
  expect(await sh("cat pay.sh")).toBe(BUGGY.trim());
});

test("Dart's workers have files of their own, keep to them, and do not commit", FULL, async ({ muster }) => {
  const { sh } = await withBug(muster);
  const { script } = addReviewers(muster, "full");
  script({
    diagnose: done({
      reproduction: { command: "exit 127", shows: "refunded 20" },
      hypothesis: "A",
      falsifiedIf: "B",
    }),
  });
  const { id, reason } = await settled(muster, "combo", "run", "Dart");
  expect(reason).toContain('did not print "refunded 20"');
  const retry = (...flags: string[]) => settled(muster, "run", "retry", id, ...flags);

  script({ diagnose, plan: planOf(row("Code", "pay.sh", "docs"), row("Docs", "docs/pay.md")) });
  expect((await retry("--from", "Diagnose")).reason).toBe("Parts 1 and 2 overlap in docs/pay.md");

  script({ plan: planOf(row("Code", "pay.sh"), row("Docs", "docs")), fix: `[[sh ${MEND}]] ${done()}` });
  expect((await retry("--from", "Plan")).reason).toBe("It changed files that are not its own: pay.sh");
  const docs = "mkdir docs; echo Once > docs/pay.md";
  script({ fix: `[[sh ${docs}; git add -A; git commit -qm Docs]] ${done()}` });
  expect((await retry()).reason).toBe("It made a commit, which this step may not");
  expect(await sh("cat pay.sh")).toBe(BUGGY.trim());

  script({ fix: `[[sh ${docs}]] ${done()}`, refix: `[[sh ${MEND}]] ${done()}` });
  expect(waiting(await retry())?.step).toBe("Read the diff");
  expect(await sh("sh pay.sh; cat docs/pay.md")).toBe("10\nOnce");
  expect((await settled(muster, "run", "approve", id)).events.at(-2)?.text).toContain("the base itself");
});

test("Dart opens one draft pull request, however often the server is killed", {
  ...FULL,
  timeout: 300_000,
}, async ({ muster, onTestFinished }) => {
  const { sh } = await withBug(muster);
  const forge = await startForge("github");
  onTestFinished(() => forge.close());
  await forge.host(muster);
  addReviewers(muster, "full").script({
    diagnose,
    plan: planOf(row("Pay once", "pay.sh")),
    fix: `[[sh ${MEND}]] ${done()}`,
  });
  const { id, branch } = await settled(muster, "combo", "run", "Dart", "--worktree");
  expect(forge.repository.pulls).toEqual([]);

  expect(await approveAndKeepKilling(muster)).toBeGreaterThan(5);
  const run = await muster.json<Run>("run", "wait", id);
  expect(run.events.at(-2)?.text).toContain("draft pull request #1");
  expect(forge.repository.pulls).toMatchObject([{ title: "Refund the price once", state: "open" }]);
  expect(forge.repository.pulls[0]?.body).toMatch(
    /Cause.*A stray factor.*Reproduction.*Verify \| passed.*sh pay.sh/s,
  );
  expect(await sh(`git log --format=%s main..${branch}; sh pay.sh`)).toBe("Refund the price once\n20");
});

test("a run pushes no commit of the base that nobody approved", FULL, async ({ muster, onTestFinished }) => {
  const { sh } = await withBug(muster);
  const forge = await startForge("gitlab");
  onTestFinished(() => forge.close());
  await forge.host(muster);
  await sh("echo private > notes; git add notes; git commit -qm Private");
  const steps = [
    shell("echo new > new.txt", { headless: true }),
    { kind: "approval" },
    action("commit"),
    action("open-pr"),
  ];
  const { id } = (await muster.runCombo(steps, "--worktree", "--wait")).run;
  expect((await settled(muster, "run", "approve", id)).reason).toContain("also send 1 commit of your main");
  expect(forge.repository.pulls).toEqual([]);
});

test("a merge needs an approval of that code, and happens once", FULL, async ({ muster }) => {
  const { sh } = await projectWith(muster, { checks: [{ name: "Tests", command: "test -e new.txt" }] });
  const [work, approval] = [shell("echo new > new.txt", { headless: true }), { kind: "approval" }];
  const landing = [action("commit"), action("merge", { strategy: "squash" })];
  expect((await muster.runCombo([work, ...landing])).stderr).toContain(
    "It needs a person's approval before it",
  );
  const skipped = await muster.runCombo(
    [work, { ...approval, when: "steps.one.questions" }, ...landing],
    "--worktree",
    "--wait",
  );
  expect(skipped.run?.reason).toContain("No person has approved this");

  await sh("git switch -qc files");
  const id = (await muster.runCombo([work, approval, ...landing], "--wait")).run?.id ?? "";
  const run = await settled(muster, "run", "approve", id, "--message", "Add a file");
  expect(run.state, run.reason).toBe("succeeded");
  expect((await settled(muster, "run", "retry", id, "--from", "commit")).events.at(-2)?.text).toBe(
    "It is in main already",
  );
  expect(await sh("git show main:new.txt; git log --format=%s main | grep -c 'Add a file'")).toBe("new\n1");
});
