import { existsSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { openBuilder } from "./builder.ts";
import { writeFiles } from "./fixtures/files.ts";
import { projectWith } from "./fixtures/project.ts";
import { CLI_NAMES, type CliName } from "./fixtures/real-clis.ts";
import {
  addReviewers,
  BUGGY,
  byPhrase,
  DOUBLED,
  done,
  MEND,
  MUTATIONS,
  reviewed,
  settled,
} from "./fixtures/review-scripts.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const CHECKS = { checks: [{ name: "Tests", command: "test -e pay.sh" }] };
const BUILD = `[[sh printf '${BUGGY}' > pay.sh]] ${done()}`;
const UNPROVEN = {
  ...DOUBLED,
  line: 1,
  title: "<b>No currency</b>",
  detail: "It may be in euros.",
  reproduction: undefined,
};
const diagnose = done({
  reproduction: DOUBLED.reproduction,
  hypothesis: "A stray factor",
  falsifiedIf: "20 without it",
});
const plan = done({
  message: "Refund the price once",
  rows: [
    {
      title: "Pay once",
      outcome: "A price of 10 refunds 10",
      files: ["pay.sh"],
      verify: 'test "$(sh pay.sh)" = 10',
    },
  ],
});

test("a flash review's finding opens at its line, and a deep review is one click away", {
  tag: "@full",
}, async ({ page, muster }) => {
  writeFiles(muster.project, { "pay.sh": BUGGY });
  addReviewers(muster).script({
    flash: reviewed([DOUBLED]),
    gate: reviewed([DOUBLED], MUTATIONS),
    safety: reviewed([UNPROVEN]),
    design: reviewed([DOUBLED]),
  });
  const app = appIn(page);
  await openApp(page, muster);
  await app.goTo("Review");
  await app.region("The checkout").getByRole("link").click();
  await app.button("Flash review").click();
  const [flash, deep] = [app.region("Flash review"), app.region("Deep review")];
  await expect(flash).toContainText(/Rejected.*The refund is doubled/s);
  await flash.getByRole("link", { name: "pay.sh:2" }).click();
  await expect(page).toHaveURL(/file=pay.sh&line=2/);
  const inDiff = app.region("Diff").locator("[aria-current]").locator("xpath=../following-sibling::*[1]");
  await expect(inDiff).toContainText(/Blocker.*Flash review, line 2.*The refund is doubled/s);
  await expect(page.getByRole("button", { name: "pay.sh 1 finding" })).toBeVisible();

  await app.button("Deep review").click();
  await expect(deep.getByRole("article")).toContainText([
    "Found by Correctness, Design",
    "<b>No currency</b>",
  ]);
  await expect(deep.getByRole("list", { name: "Mutations" })).toContainText(/Killed.*Survived/s);
  await expect(app.button("Commit…")).toBeInViewport({ ratio: 1 });
  writeFiles(muster.project, { "pay.sh": "echo 10\n" });
  await expect(flash).toContainText("Stale");
  await flash.getByRole("link", { name: "Flash review" }).click();
  await expect(app.region("Findings").getByRole("article")).toContainText("The refund is doubled");
  await expect(page.getByRole("navigation", { name: "Runs" })).toContainText(/Rejected · \w/);
  await expect(app.region("Needs you").getByRole("listitem")).toHaveText([/^Deep review · /]);
  await app.goTo("Wall");
  await expect(app.region("Wall").getByRole("region", { name: /^(Safety|Review|Design) / })).toHaveCount(0);
});

test("a person verifies blockers on the Runs screen", { tag: "@full" }, async ({ page, muster }) => {
  test.slow();
  await projectWith(muster, CHECKS);
  const { script } = addReviewers(muster);
  script({
    build: BUILD,
    gate: reviewed([DOUBLED], MUTATIONS),
    safety: reviewed([UNPROVEN]),
    design: reviewed([{ ...UNPROVEN, title: "Rounding is lost" }]),
  });
  await settled(muster, "combo", "run", "Reviewed change", "--worktree");
  script({ fixer: done(), gate: reviewed([DOUBLED], []), safety: reviewed(), design: reviewed() });
  const app = appIn(page);
  await openApp(page, muster);
  await app.goTo("Runs");
  const finding = (name: string) => page.getByRole("article", { name });
  await expect(finding("doubled").getByRole("group", { name: "Command" })).toHaveText(
    DOUBLED.reproduction.command,
  );
  await finding("doubled").getByRole("button", { name: "Run it" }).click();
  await expect(finding("doubled")).toContainText("Blocker, reproduced");
  await finding("currency").getByRole("button", { name: "Dismiss" }).click();
  await expect(finding("currency")).toContainText("dismissed by you");
  await finding("Rounding").getByRole("button", { name: "Confirm" }).click();
  await expect(app.region("Verdict needs your decision")).toContainText("The refund is doubled", {
    timeout: 120_000,
  });
});

test("Approve on the diff answers Dart, with its commit message edited", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  test.slow();
  const { sh } = await projectWith(muster, {});
  await sh(`printf '${BUGGY}' > pay.sh; git add pay.sh; git commit -qm Pay`);
  addReviewers(muster, "full").script({ diagnose, plan, fix: `[[sh ${MEND}]] ${done()}` });
  const app = appIn(page);
  await openApp(page, muster);
  const { cwd } = await settled(muster, "combo", "run", "Dart", "--worktree");
  await app.goTo("Runs");
  await expect(page.getByLabel("Commit message")).toHaveValue("Refund the price once");
  await page.getByRole("link", { name: "Open the diff" }).click();
  await expect(page).toHaveURL(/review\?work=/);
  await expect(app.region("Waiting run")).toContainText('Dart waits at "Read the diff"');
  await app.button("Approve").click();
  await page.getByLabel("Commit message").fill("Pay once");
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await expect.poll(() => sh("git log -1 --format=%s", cwd)).toBe("Pay once");
});

test("the builder changes each piece of a review", { tag: "@full" }, async ({ page, muster }) => {
  addReviewers(muster);
  const [change, dart] = await Promise.all(
    ["Reviewed change", "Dart"].map((name) => muster.json("combo", "show", name)),
  );
  const steps = [...change.steps, ...dart.steps.filter(({ name }) => name !== "Verify")];
  const builder = await openBuilder(page, muster, steps, { inputs: [...change.inputs, ...dart.inputs] });
  const choose = (name: string) =>
    builder.step(name).getByText(name, { exact: true }).first().click({ force: true });
  await choose("Diff");
  await builder.field("Largest diff (KB)").fill("50");
  await choose("Safety");
  await builder.field("Reviews the gathered diff").selectOption("mutations");
  await choose("Verdict");
  await builder.field("Then bring it to me as a design problem").uncheck();
  await choose("Fix");
  await builder.inspector.getByText(/^More/).click();
  await expect(builder.field("May change only")).toHaveValue("item.files");
  await builder.field("It fails if it commits").uncheck();
  await choose("Pull request");
  await builder.field("Action").selectOption("merge");
  await builder.field("Strategy").selectOption("squash");
  const saved = Object.fromEntries((await builder.save()).steps.map((step) => [step.name, step]));
  expect(saved).toMatchObject({
    Diff: { maxKb: 50 },
    Review: { steps: [{}, { review: "mutations" }, {}] },
    "Pull request": { action: "merge", strategy: "squash" },
  });
  expect(
    [saved.Verdict.onFail.thenAsk, saved.Fix.noCommit, saved["Pull request"].draft].filter(Boolean),
  ).toEqual([]);
});

for (const name of CLI_NAMES as CliName[]) {
  test.describe(`with only ${name}`, { tag: "@full" }, () => {
    test.use({ clis: [name] });

    test("a deep review runs, labelled same-vendor", async ({ muster, model }) => {
      test.slow();
      await projectWith(muster, {});
      // As for a user, this is not the CLI's first start: three OpenCodes at once race to make its database.
      await muster.json("doctor");
      writeFiles(muster.project, { "pay.sh": BUGGY });
      const corrected = `${reviewed([{ ...DOUBLED, line: 9 }])} ${reviewed([DOUBLED])}`;
      for (const entry of byPhrase({ gate: reviewed([], MUTATIONS), safety: corrected, design: reviewed() }))
        model.script(...entry);
      const { review, reason } = await settled(muster, "combo", "run", "Deep review");
      expect(review, reason).toMatchObject({
        verdict: "reject",
        findings: [{ line: 2 }],
        mutations: MUTATIONS,
      });
      expect(review?.reviewers.map(({ label }) => label)).toEqual(Array(3).fill("same-vendor"));
    });
  });
}

test.describe("with Claude Code and Codex", { tag: "@full" }, () => {
  test.use({ clis: ["claude", "codex"] });

  test("reviews run, and Codex's reproductions stay in its sandbox", async ({ muster, model }) => {
    test.slow();
    const { sh } = await projectWith(muster, CHECKS);
    const outside = join(muster.root, "written");
    const writing = {
      ...UNPROVEN,
      title: "It writes",
      reproduction: { command: `touch ${outside} && echo wrote; false`, shows: "wrote" },
    };
    const ofClaude = {
      ...UNPROVEN,
      title: "Rounding is lost",
      reproduction: { command: "echo lost; false", shows: "lost" },
    };
    const parts = {
      flash: reviewed([DOUBLED]),
      build: done(),
      gate: reviewed([DOUBLED], MUTATIONS),
      safety: reviewed([writing]),
      design: reviewed([ofClaude]),
    };
    for (const entry of byPhrase(parts)) model.script(...entry);
    // Too long for an argument, and its last line must still reach the model.
    await sh(`printf '${BUGGY}' > pay.sh; seq 20000 > a.txt; echo the-very-last-line > z.txt`);
    const flash = await settled(muster, "combo", "run", "Flash review");
    expect(flash.review?.verdict, flash.reason).toBe("reject");
    expect(JSON.stringify(model.requests)).toContain("the-very-last-line");

    await sh("rm a.txt");
    const { review, reason } = await settled(
      muster,
      "combo",
      "run",
      "Reviewed change",
      "--input",
      "task=Refunds",
    );
    expect(review, reason).toMatchObject({
      reviewers: [
        { provider: "codex" },
        { provider: "codex" },
        { provider: "claude-code", label: "same-vendor" },
      ],
      findings: [
        { standing: "reproduced", checks: [{ rerun: { rights: "sandbox" } }] },
        { standing: "waiting", checks: [{ rerun: { rights: "sandbox" } }, { need: "blocker" }] },
        { standing: "waiting", checks: [{ need: "command" }] },
      ],
    });
    expect(existsSync(outside)).toBe(false);
  });

  test("Dart's commands need no person where Codex wrote them", async ({ muster, model }) => {
    test.slow();
    const { sh } = await projectWith(muster, {});
    await sh(`printf '${BUGGY}' > pay.sh; git add pay.sh; git commit -qm Pay`);
    await muster.json("role", "set", "worker", "--provider", "codex");
    for (const entry of byPhrase({ diagnose, plan, fix: `[[run ${MEND}]] ${done()}` }))
      model.script(...entry);
    const { id, reason } = await settled(muster, "combo", "run", "Dart", "--worktree");
    expect(reason).toContain("Is this the fix?");
    const run = await settled(muster, "run", "approve", id);
    expect(run.state, run.reason).toBe("succeeded");
    expect(await sh("git log -1 --format=%s; sh pay.sh", run.cwd)).toBe("Refund the price once\n10");
  });
});
