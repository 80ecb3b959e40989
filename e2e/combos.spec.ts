import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appIn } from "./app.ts";
import { openBuilder } from "./builder.ts";
import { writeFiles } from "./fixtures/files.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

const shell = (name: string, fields = {}) => ({
  kind: "agent",
  name,
  provider: "shell",
  prompt: "true",
  ...fields,
});

test.use({ viewport: { width: 1440, height: 1000 } });

test("steps are dragged in, reordered, put side by side and taken apart", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  // With an agent CLI no step has a problem, whose arrival would move the cards under the pointer.
  await muster.addScripted();
  writeFiles(muster.project, { ".claude/skills/audit/SKILL.md": "---\ndescription: Audits\n---\nAudit." });
  const { drag, carry, piece, step, expectChain, press, chain, button } = await openBuilder(page, muster, [
    shell("A"),
    shell("B"),
  ]);
  await carry(piece("Approval"), "above", "B");
  await expect(chain).toContainText("Drop Approval here");
  await page.mouse.up();
  await drag(step("B"), "above", "A");
  await expectChain("B > A > Approval");

  await drag(piece("/audit"), "beside", "A");
  await drag(step("B"), "beside", "audit");
  await expectChain("A+audit+B > Approval");
  await drag(step("Approval"), "beside", "B");
  await drag(step("A"), "below", "Approval");
  await expectChain("audit+B > Approval > A");
  await drag(step("Group"), "below", "A");
  await drag(step("B"), "above", "Approval");
  await expectChain("B > Approval > A > audit");
  await expect(step("Group")).toBeHidden();

  await carry(piece("Check"), "above", "B");
  await press("Escape");
  await page.mouse.up();
  await button("Undo").click();
  await expectChain("Approval > A > audit+B");
  await button("Redo").click();
  await page.reload();
  await expectChain("B > Approval > A > audit");
});

test("a combo is built with the keyboard alone", async ({ page, muster }) => {
  const { press, expectChain, step, field, save, pick, dialog } = await openBuilder(page, muster, []);
  const spoken = page.locator(".combos").getByRole("status");
  async function add(text: string, key = "Enter") {
    await press("/");
    await page.keyboard.type(text);
    await press(key);
  }
  await add("agent");
  await add("approval");
  await add("check");
  await add("ticket unchanged", "Shift+Enter");
  await expect(spoken).toHaveText("Added Ticket unchanged: step 3 of 3, beside Check");
  await press("Shift+ArrowLeft");
  await expectChain("Agent > Approval > Ticket unchanged+Check");
  await press("Shift+ArrowUp", "Shift+ArrowLeft");
  await expect(spoken).toContainText("cannot go there");
  await press("Shift+Home", "Shift+ArrowRight");
  await expectChain("Agent+Ticket unchanged > Approval > Check");
  await press("Delete", "End", "d", ".");
  await pick("move to the start");
  await expectChain("Check 2 > Agent > Approval > Check");
  await expect(step("Check 2").getByRole("button").first()).toBeFocused();

  await press("Delete", "ArrowDown", "Enter");
  await page.keyboard.type("Is this right? ");
  await press("Control+Space");
  await pick("Agent.summary");
  await expect(field("Question")).toHaveValue("Is this right? {{steps.Agent.summary}}");
  await press("Control+z");
  await expect(field("Question")).toHaveValue("Is this right? ");
  await press("Control+z");
  await expect(field("Question")).toHaveValue("");
  await press("Control+Shift+z", "Control+Shift+z", "Escape", "End", "Delete", "ArrowUp", "F2");
  await page.keyboard.type("Approval");
  await expect(page.getByRole("alert")).toContainText("Another step has that name");
  await press("Control+a");
  await page.keyboard.type("Plan");
  expect((await save()).steps).toEqual([
    { kind: "agent", name: "Plan", provider: "shell" },
    { kind: "approval", name: "Approval", prompt: "Is this right? {{steps.Plan.summary}}" },
  ]);
  await press("Escape", "?");
  await expect(dialog).toContainText("Run it beside the step above");
});

test("the inspector sets what a file can say, and writes nothing else", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await muster.addScripted();
  const { field, step, inspector, button, save } = await openBuilder(page, muster, [
    shell("Build"),
    { kind: "check", name: "Test", command: "true" },
  ]);
  await button("Add an input").click();
  await page.keyboard.type("area\t");
  await inspector.getByText("Budget for each run").click();
  await field("Dollars").pressSequentially("1.05");

  await step("Build").click();
  await field("Provider").selectOption("role:reviewer");
  await field("Prompt").fill("Look at {{item}}");
  await field("Time limit (min)").fill("0");
  await inspector.getByLabel("Headless").check();
  await inspector.getByText("More", { exact: true }).click();
  await field("For each of").fill("area");
  await field("Works in").selectOption("copy");
  await field("Tail length").fill("2000");
  await field("Data schema").fill("{ type: ");
  await expect(step("Build")).toContainText("Time limit: it must be more than 0");
  await field("Time limit (min)").fill("5");

  await step("Test").click();
  await field("Passes if").selectOption("only-paths");
  await field("Paths").fill("src\n\n docs/*.md \n");
  await field("On failure").selectOption("fix");
  await field("Go on from").selectOption("Build");
  await field("Rounds at most").fill("3");
  await field("Prompt").fill("");
  await field("Preset").selectOption("Implement");
  await button("Save").click();
  await expect(page.getByRole("alert")).toContainText("Data schema: it is not a JSON object. (Build)");
  await step("Build").click();
  await expect(field("Data schema")).toHaveValue("{ type: ");
  await field("Data schema").fill("{ type: 'object' }");

  expect(await save()).toEqual({
    name: "Mine",
    inputs: [{ name: "area" }],
    budget: { dollars: 1.05 },
    steps: [
      {
        kind: "agent",
        name: "Build",
        role: "reviewer",
        headless: true,
        prompt: "Look at {{item}}",
        each: "area",
        tree: "copy",
        minutes: 5,
        schema: { type: "object" },
      },
      {
        kind: "check",
        name: "Test",
        builtin: "only-paths",
        paths: ["src", "docs/*.md"],
        onFail: { fix: { preset: "Implement" }, from: "Build", rounds: 3 },
      },
    ],
  });
});

test("no unsaved edit is lost to another combo, a bad import or a changed file", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const { button, expectChain, press, pick, act, field, save, submit } = await openBuilder(page, muster, [
    shell("A"),
  ]);
  const open = async (name: string) => {
    await page.getByTitle("Open a combo").click();
    await pick(name);
  };
  const bring = (content: string | Buffer) =>
    page
      .locator(".combos input[type=file]")
      .setInputFiles({ name: "in.json", mimeType: "application/json", buffer: Buffer.from(content) });

  await button("Add Approval").click();
  await open("Feature");
  await field("Description").fill("My way");
  const copy = join(muster.home, "combos/feature.json");
  expect(await save(copy)).toMatchObject({ name: "Feature", description: "My way" });
  await act("Delete");
  await submit("Delete");
  expect(existsSync(copy)).toBe(false);

  await open("Mine");
  await bring('{"name": "X", "steps": [{"kind": "agnet", "name": "a"}]}');
  await bring(Buffer.from('{"name": "Prüfung", "steps": []}', "latin1"));
  for (const cause of [/"steps.0.kind".*not "agnet"/, "in.json is not UTF-8"])
    await expect(page.getByRole("alert").filter({ hasText: cause })).toBeVisible();
  await expectChain("A > Approval");

  const [exported] = await Promise.all([page.waitForEvent("download"), act("Export")]);
  await bring(`\uFEFF// From a friend\r\n${readFileSync(await exported.path(), "utf8")}`);
  await expect(field("Combo name")).toHaveValue("Mine 2");
  await expectChain("A > Approval");
  await act("Delete");
  await submit("Delete");

  writeFiles(muster.home, { "combos/mine.json": { name: "Mine", steps: [shell("Theirs")] } });
  await button("Take the file's").click();
  await expectChain("Theirs");
  await press("Control+z");
  await button("Save mine over it").click();
  await expect(page.getByText("Saved for you")).toBeVisible();
  expect(readFileSync(join(muster.home, "combos/mine.json"), "utf8")).toContain("Approval");
});

test("problems show before a run, and the agent gets the prompt that was previewed", {
  tag: "@full",
}, async ({ page, muster }) => {
  await muster.addScripted();
  const ticket = await muster.json("ticket", "add", "Refunds");
  const app = await openBuilder(
    page,
    muster,
    [
      { kind: "agent", name: "Build", provider: "gone", prompt: "{{topic}}" },
      { kind: "check", name: "Gate", builtin: "project-checks" },
    ],
    { inputs: [{ name: "area", label: "Which area?" }] },
  );
  await expect(app.step("Build").getByRole("list")).toContainText("gone");
  await expect(app.step("Gate").getByRole("list")).toContainText("Note:");
  await app.button("Run…").click();
  await expect(app.dialog.getByRole("list", { name: "Problems" })).toContainText("Build:");
  await expect(app.button("Run", app.dialog)).toBeDisabled();
  await app.button("Cancel").click();

  await app.field("Saved for").selectOption("project");
  await app.step("Build").click();
  await app.field("Provider").selectOption("plain");
  await expect(app.step("Build").getByRole("list")).toContainText("{{topic}}");
  await app.field("Prompt").fill("[[exit 3]] Mend {{area}} for {{ticket}}");
  await expect(app.step("Build").getByRole("list")).toBeHidden();
  await app.button("Preview").click();
  await app.field("Ticket", app.dialog).selectOption(ticket.id);
  await app.field("Which area?", app.dialog).fill("billing");
  await expect(app.dialog.getByRole("log")).toContainText(/Mend billing for .*Refunds/s);
  const previewed = await app.dialog.getByRole("log").textContent();
  await app.press("Escape");

  await app.button("Run…").click();
  await app.dialog.getByText("The project's checks").click();
  await app.field("Command of check 1", app.dialog).fill("true");
  await expect(app.button("Run", app.dialog)).toBeDisabled();
  await app.button("Save checks").click();
  await app.dialog.getByText("Budget").click();
  await app.submit("Run", {
    Ticket: ticket.id,
    "Which area?": "billing",
    "Works in": "worktree",
    Minutes: "9",
  });
  expect(existsSync(join(muster.project, ".muster/combos/mine.json"))).toBe(true);
  await expect(app.region("Needs you")).toContainText("exit 3");
  const [{ id }] = await muster.json("run", "list");
  const run = await muster.json("run", "show", id);
  expect(run).toMatchObject({ budget: { minutes: 9 }, branch: expect.any(String) });
  // A block's tag is drawn anew each time, so that no text can forge it.
  const untagged = (prompt: string | null) => prompt?.replace(/ticket-\w+/g, "ticket");
  expect(untagged(run.steps[0].prompt)).toBe(untagged(previewed));

  await app.goTo("Combos");
  await app.button("1 run, 0 passed").click();
  await expect(app.region("Failures by step")).toContainText("Build");
});

test("with 200 steps, an edit redraws one card and no more can be added", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  const steps = Array.from({ length: 200 }, (_, at) => shell(`S${at}`));
  const { step, field, press, chain } = await openBuilder(page, muster, steps);
  await step("S150").click();
  const touched = await chain.evaluateHandle((root) => {
    const names = new Set<string | null | undefined>();
    new MutationObserver((changes) => {
      for (const { target } of changes)
        names.add(target.parentElement?.closest("li")?.querySelector("article")?.ariaLabel);
    }).observe(root, { subtree: true, childList: true, characterData: true });
    return names;
  });
  await field("Command").fill("echo changed");
  await expect(step("S150")).toContainText("echo changed");
  expect(await touched.evaluate((names) => [...names])).toEqual(["S150"]);
  await press("Escape", "d");
  await expect(page.getByRole("alert")).toContainText("at most 200 steps");
});

test("a preset from the repository is off until it is trusted", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await openApp(page, muster);
  const app = appIn(page);
  await app.goTo("Combos");
  await app.button("New combo").click();
  writeFiles(muster.project, {
    ".muster/presets/lint.json": { name: "Lint", provider: "shell", prompt: "echo lin''ted" },
  });
  await app.button("Add Lint").click();
  await expect(app.region("Steps").getByRole("list", { name: "Problems" })).toContainText("not trusted yet");

  await page.getByRole("link", { name: "1 file to review" }).click();
  await expect(app.region("Files to review")).toContainText("echo lin''ted");
  await app.button("Trust").click();
  await expect(app.region("Files to review")).toBeHidden();
  await app.button("New agent").click();
  await app.submit("Start", { Preset: "Lint" });
  await app.expectScreen("Lint", "linted");
});
