import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import {
  addReviewers,
  BUGGY,
  DOUBLED,
  done,
  MEND,
  MUTATIONS,
  reviewed,
  settled,
} from "../../../e2e/fixtures/review-scripts.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import type { Agent } from "../../../shared/agent.ts";
import type { Run } from "../../../shared/run.ts";
import type { Verdict } from "../../../shared/verdict.ts";
import { COMBOS } from "../../config/saved.ts";
import { withoutDuplicates } from "../actions/merge-findings.ts";

const FULL = { tags: ["full"], timeout: 180_000 };
const CHECKS = { checks: [{ name: "Tests", command: "test -e pay.sh" }] };
const BUILD = `[[sh printf '${BUGGY}' > pay.sh]] ${done()}`;

const finding = (title: string, fields = {}) => ({ ...DOUBLED, title, reproduction: undefined, ...fields });
const verdictsOn = async (muster: Muster, work: string) =>
  (await muster.json<Verdict[]>("verdicts", work)).filter(({ kind }) => kind === "reviewer");
const standings = ({ review }: Run) => review?.findings.map(({ standing }) => standing);

test("Deep review has the very reviewers of Reviewed change", () => {
  const [deep, change] = ["deep-review", "reviewed-change"].map((name) =>
    COMBOS.parse(COMBOS.shipped[`../../combos/${name}.json`], name).steps.find(
      ({ kind }) => kind === "parallel",
    ),
  );
  expect(deep).toMatchObject({ steps: [{ review: "mutations" }, {}, {}] });
  expect(deep).toEqual(change);
});

test("one fault is listed once with its finders, and two faults on one line stay two", () => {
  const by = (step: string, ...findings: object[]) => ({ step, author: step, findings }) as never;
  const merged = withoutDuplicates([
    by(
      "a",
      finding("Refund is doubled here", { severity: "note", line: 1 }),
      finding("The price is not quoted"),
    ),
    by("b", DOUBLED, finding("The refund is doubled", { file: "other.sh" })),
  ]);
  expect(merged).toMatchObject([
    { number: 1, ...DOUBLED, by: ["b", "a"], author: "b" },
    { title: "The price is not quoted", by: ["a"] },
    { file: "other.sh", by: ["b"] },
  ]);
});

test("Flash review gets the whole diff, sends bad findings back, and rejects on one blocker", async ({
  muster,
}) => {
  const { sh } = await projectWith(muster, {});
  const { script } = addReviewers(muster);
  await sh("git add -f .muster/config.json; git commit -qm Config");
  const flash = (...flags: string[]) => muster.run(["combo", "run", "Flash review", ...flags]);
  expect((await flash()).stderr).toContain("nothing to review");

  await sh("git switch -qc refunds; echo committed > first.txt; git add first.txt; git commit -qm First");
  writeFiles(muster.project, { "pay.sh": BUGGY, "big.txt": "a line of text\n".repeat(20_000) });
  expect(await flash()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/32\d KB, over .* limit of 200 KB/),
  });
  await sh("rm big.txt");

  const misplaced = [{ line: 3 }, { file: "gone.sh" }, { file: "./pay.sh" }].map((at) => ({
    ...DOUBLED,
    ...at,
  }));
  const mute = done({ verdict: "reject", findings: [] });
  script({
    flash: `[[sh cat pay.sh; echo spoiled > pay.sh]] ${reviewed(misplaced)} ${mute} ${reviewed([DOUBLED])}`,
  });
  const { exitCode, stdout } = await flash("--base", "main", "--wait");
  expect(stdout).toMatch(
    /Rejected: 1 blocker.*1\. pay\.sh:2 \(blocker; found by Review\)\n +The refund is doubled/s,
  );
  expect(exitCode).toBe(1);

  const [only, ...others] = await muster.json<Run[]>("run", "list");
  expect(others).toEqual([]);
  expect(only).toMatchObject({ isRejected: true, subject: "refunds" });
  const { attempts } = await muster.json<Run>("run", "show", only?.id ?? "");
  const [base = "", head = ""] = (await sh("git rev-parse main refunds")).split("\n");
  for (const text of [base, head, "+committed", "+echo $((price * 2))"])
    expect(attempts[1]?.prompt).toContain(text);
  expect(attempts[1]?.handoff?.tail?.text).toContain("price=10");
  expect(attempts[1]?.events.map(({ text }) => text)).toEqual([
    expect.stringMatching(/has 2 lines, and no line 3.*no file "gone.sh".*no file ".\/pay.sh"/),
    expect.stringContaining("a rejection needs a blocker"),
  ]);
  expect(await verdictsOn(muster, "refunds")).toMatchObject([
    { by: "Flash review", passed: false, base, head, stale: false },
  ]);

  script({ flash: reviewed([DOUBLED]) });
  const again = await settled(muster, "combo", "run", "Flash review", "--base", "main");
  expect(await muster.json("attention")).toMatchObject([{ run: again.id, name: "Flash review · refunds" }]);

  const sent = await muster.json<{ agent: Agent }>("findings", only?.id ?? "", "--send");
  expect(sent).toMatchObject({ findings: 1, agent: { cwd: muster.project } });
});

test("Reviewed change gives its fixer the verified blockers, and nothing else", {
  tags: ["full"],
  timeout: 120_000,
}, async ({ muster }) => {
  const { sh } = await projectWith(muster, CHECKS);
  const { script } = addReviewers(muster, "full");
  const ticket = await muster.json<{ id: string }>("ticket", "add", "Refunds");
  const escaped = join(muster.root, "escaped");
  const unreal = { line: 1, reproduction: { command: "no-such-tool", shows: "overflow" } };
  script({
    build: BUILD,
    gate: `[[sh echo mutant >> pay.sh]] ${reviewed([DOUBLED, finding("IMAGINED overflow", unreal)], MUTATIONS)}`,
    safety: `[[sh muster comment add ${ticket.id} IMAGINED]] ${reviewed([finding("IMAGINED leak", { reproduction: { command: `touch ${escaped}`, shows: "leak" } })])}`,
    design: reviewed([
      finding("Refund doubled"),
      finding("No currency"),
      finding("IMAGINED nicety", { severity: "note" }),
    ]),
  });
  const run = await settled(muster, "combo", "run", "Reviewed change", "--ticket", ticket.id, "--worktree");
  expect(standings(run), run.reason).toEqual(["reproduced", "waiting", "waiting", "waiting", "unverified"]);
  expect(run.review).toMatchObject({
    findings: [{ by: ["Correctness", "Design"] }, {}, { checks: [{ need: "command" }] }, {}, {}],
    reviewers: [{ provider: "beta" }, { provider: "beta" }, { provider: "alpha", label: "same-vendor" }],
    mutations: MUTATIONS,
  });
  expect(existsSync(escaped), "a read-only reviewer's command has run unasked").toBe(false);

  await muster.killServer();
  expect((await settled(muster, "run", "allow", run.id)).review?.findings[2]?.checks).toMatchObject([
    { rerun: { rights: "allowed" }, reason: "Not reproduced: it exited with 0" },
    { need: "blocker" },
  ]);
  expect(existsSync(escaped)).toBe(true);
  expect((await muster.run(["run", "confirm", run.id, "5"])).stderr).toContain("These do: 2, 3, 4.");

  const spy = `[[mcp get_ticket_context {"ticketId":"${ticket.id}"}]] [[sh muster handoff ${run.review?.attempt}]]`;
  script({
    fixer: `[[sh ${MEND}]] ${spy} ${done()}`,
    gate: reviewed([], []),
    safety: reviewed(),
    design: reviewed(),
  });
  for (const number of ["2", "3"]) await muster.json("run", "dismiss", run.id, number, "--note", "IMAGINED");
  const ended = await settled(muster, "run", "confirm", run.id, "4", "--note", "Use euros");
  expect(ended.state, ended.reason).toBe("succeeded");

  const fixer = ended.attempts.find(({ isFix }) => isFix);
  for (const text of ["The refund is doubled", "refunded 20", "No currency", "Use euros"])
    expect(fixer?.prompt).toContain(text);
  const { fields, output } = await muster.json<Record<string, string>>("handoff", fixer?.id ?? "");
  expect(output).toMatch(/Refunds.*not given to you/s);
  expect([fixer?.prompt, fields, output].join()).not.toContain("IMAGINED");
  expect(fixer?.cwd).not.toBe(ended.cwd);
  expect(await sh("cat pay.sh", ended.cwd)).toBe("price=10\necho $price");
  expect(ended.attempts.findLast(({ step }) => step === "Safety")?.received).toEqual([]);
  expect(await verdictsOn(muster, run.id)).toMatchObject([
    { by: "Reviewed change", passed: true, stale: false },
  ]);
});

test("after two fix rounds what remains needs the user, as a design problem", FULL, async ({ muster }) => {
  await projectWith(muster, CHECKS);
  // A worker that commits on the base itself is reviewed all the same.
  const build = `[[sh printf '${BUGGY}' > pay.sh; git add pay.sh; git commit -qm Pay]] ${done()}`;
  addReviewers(muster, "full").script({
    build,
    fixer: done(),
    gate: reviewed([DOUBLED], []),
    safety: reviewed(),
    design: reviewed(),
  });
  const run = await settled(muster, "combo", "run", "Reviewed change", "--input", "task=Refunds");
  expect(run).toMatchObject({
    subject: "Refunds",
    state: "waiting",
    reason: expect.stringMatching(/^A design problem: 2 fix rounds.*pay\.sh:2 The refund is doubled/),
  });
  expect(run.attempts.filter(({ isFix }) => isFix)).toHaveLength(2);
  expect(run.attempts.at(-1)?.received).toMatchObject([
    { text: expect.stringContaining("The refund is doubled") },
  ]);
  expect(await muster.json("attention")).toMatchObject([{ kind: "input", run: run.id }]);
  expect(await settled(muster, "run", "reject", run.id)).toMatchObject({
    state: "failed",
    review: { verdict: "reject" },
  });
  expect(await verdictsOn(muster, ".")).toMatchObject([{ passed: false }]);
});

test(
  "a review is of the code that was gathered, on a branch that nobody has open",
  FULL,
  async ({ muster }) => {
    const { sh, branch } = await projectWith(muster, {});
    await branch("refunds", `printf '${BUGGY}' > pay.sh; git rm -q README.md`);
    const go = join(muster.root, "go");
    const onDeleted = finding("The docs are gone", { file: "README.md", line: 1, severity: "note" });
    addReviewers(muster).script({
      gate: reviewed([], MUTATIONS),
      safety: `[[await ${go}]] ${reviewed([onDeleted])}`,
      design: "[[exit 1]]",
    });
    const { id, cwd } = await muster.json<Run>("combo", "run", "Deep review", "--on", "refunds");
    await expect
      .poll(async () => (await muster.json<Run>("run", "show", id)).steps[0]?.state)
      .toBe("succeeded");
    await sh(`echo later > pay.sh; touch ${go}`, cwd);
    expect((await muster.run(["run", "wait", id])).exitCode).toBe(1);
    expect(await verdictsOn(muster, "refunds"), "a reviewer that failed has approved").toEqual([]);
    const kinds = async () =>
      (await muster.json<{ kind: string }[]>("worktree", "list")).map(({ kind }) => kind);
    await expect.poll(kinds).toEqual(["branch"]);
    const failed = (await muster.json<Run>("run", "show", id)).attempts.find(({ step }) => step === "Design");
    await muster.json("agent", "resume", failed?.agent ?? "");
    await muster.run(["run", "wait", id]);
    expect(await muster.json("agent", "show", failed?.agent ?? "")).toMatchObject({
      exitCode: expect.any(Number),
    });
    expect((await muster.run(["findings", id])).stdout).toMatch(
      /No verdict yet.*gave no review.*The docs are gone/s,
    );

    addReviewers(muster).script({ design: `[[sh cat pay.sh]] ${reviewed()}` });
    const run = await settled(muster, "run", "retry", id);
    expect(run.review, run.reason).toMatchObject({ verdict: "approve", findings: [{ file: "README.md" }] });
    expect(run.attempts.findLast(({ step }) => step === "Design")?.handoff?.tail?.text).toContain("price=10");
    expect(await verdictsOn(muster, "refunds")).toMatchObject([
      { by: "Deep review", passed: true, stale: true },
    ]);
    expect((await muster.run(["findings", id])).stdout).toMatch(/1 killed, 1 survived.*survived +pay.sh:2/s);
  },
);
