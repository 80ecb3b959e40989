import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { type MockModel, startMockModel } from "../../e2e/fixtures/mock-model/index.ts";
import { type Muster, startMuster } from "../../e2e/fixtures/muster.ts";
import { SCRIPTED_PROVIDERS } from "../../e2e/fixtures/scripted-providers.ts";

// The first use of a real CLI downloads it.
const SETUP_TIMEOUT_MS = 600_000;

let model: MockModel;
let muster: Muster;

const skill = (name, text) => `---\nname: ${name}\ndescription: About ${name}\n---\n${text}`;

async function heard(provider, ...args) {
  const before = model.requests.length;
  const { id } = await muster.json("agent", "start", "--provider", provider, "--headless", ...args);
  await muster.json("agent", "wait", id);
  return JSON.stringify(model.requests.slice(before));
}

beforeAll(async () => {
  model = await startMockModel();
  muster = await startMuster({ clis: ["claude", "codex"], model });
  await muster.addScripted();
  const cache = join(muster.userHome, ".claude/plugins/cache/shop");
  writeFiles(muster.project, {
    ".claude/commands/git/commit.md": "Commit $1 as $2 for $5, after !`touch ran`. All: $ARGUMENTS",
    ".claude/commands/review.md": "The project's review.",
    ".claude/commands/greet.md": "Greet $ARGUMENTS warmly.",
    ".claude/commands/huge.md": "x".repeat(2 ** 20 + 1),
    ".claude/commands/.hidden.md": "No skill.",
    ".agents/skills/pdf/SKILL.md": skill("pdf", "Fill in the form."),
    ".agents/skills/pdf/forms/SKILL.md": "Only a supporting file.",
    ".gemini/commands/plan.toml": 'description = "Plans"\nprompt = "Plan {{args}}."',
    ".gemini/commands/bad.toml": "prompt = ",
  });
  symlinkSync("..", join(muster.project, ".claude/commands/git/loop"));
  writeFiles(muster.userHome, {
    ".claude/skills/review/SKILL.md": skill("review", "The user's review."),
    ".claude/plugins/installed_plugins.json": {
      version: 2,
      plugins: {
        "kit@shop": [{ scope: "user", installPath: join(cache, "kit/2") }],
        "far@shop": [{ scope: "project", projectPath: "/elsewhere", installPath: join(cache, "kit/1") }],
      },
    },
    ".claude/plugins/cache/shop/kit/1/commands/old.md": "Gone.",
    ".claude/plugins/cache/shop/kit/2/.claude-plugin/plugin.json": { name: "kit", commands: "./more/go.md" },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the plugin's placeholder.
    ".claude/plugins/cache/shop/kit/2/more/go.md": "Run ${CLAUDE_PLUGIN_ROOT}/go.sh",
    ".codex/plugins/cache/shop/box/1/.codex-plugin/plugin.json": { name: "box", skills: "./skills/" },
    ".codex/plugins/cache/shop/box/1/skills/pack/SKILL.md": skill("pack", "Pack."),
    ".gemini/extensions/gcp/gemini-extension.json": { name: "gcp" },
    ".gemini/extensions/gcp/commands/gcs/sync.toml": 'prompt = "Sync."',
    ".gemini/extensions/torn/gemini-extension.json": "{",
  });
}, SETUP_TIMEOUT_MS);

afterAll(async () => {
  await muster?.close();
  await model?.close();
});

test("every CLI's skills are listed as the disk has them, and a bad one breaks only itself", async () => {
  const list = await muster.json("skill", "list");
  expect(list.map(({ invocation, scope, error }) => `${invocation} ${error ? "broken" : scope}`)).toEqual([
    "/bad broken",
    "/box:pack user",
    "/gcp:gcs:sync user",
    "/git:commit project",
    "/greet project",
    "/huge broken",
    "/kit:go user",
    "/pdf project",
    "/plan project",
    "/review project",
    "/torn broken",
  ]);
  const path = join(muster.project, ".gemini/commands/plan.toml");
  expect(list).toContainEqual({
    invocation: "/plan",
    name: "plan",
    description: "Plans",
    source: "gemini",
    scope: "project",
    path,
  });

  const refused = await muster.run(["agent", "start", "--provider", "plain", "/huge"]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("over the limit of 1 MB") });
  rmSync(join(muster.project, ".claude/commands/huge.md"));
  expect((await muster.run(["skill", "list"])).stdout).not.toContain("/huge");
});

test("a CLI that does not know a skill gets its text, in any step", async () => {
  const steps = [
    ["plain", '/git:commit "a $2" b'],
    ["plain", "/pdf now"],
    ["plain", "/kit:go"],
    ["plain", "/compact this"],
    ["shell", "/plan 2>/dev/null; true"],
  ].map(([provider, prompt], at) => ({ name: `s${at}`, provider, prompt }));
  const { run } = await muster.runCombo(steps, "--wait");
  const [commit, pdf, go, unknown, shell] = run.steps.map(({ prompt }) => prompt);
  expect(commit).toMatch(/^Follow the skill "git:commit".* have not been run/);
  expect(commit).toContain('Commit a $2 as b for $5, after !`touch ran`. All: "a $2" b');
  expect(pdf).toMatch(/^This is step 2.*\.agents\/skills\/pdf,.*Fill in the form\.\n\nArguments: now/s);
  expect(go).toContain("/shop/kit/2/go.sh");
  expect(unknown).toContain("\n/compact this\n");
  expect(shell).toBe(steps[4].prompt);
});

test("real CLIs run their own skills, and get the text where they would not", {
  tags: ["full"],
}, async () => {
  const own = await heard("claude-code", "/greet Ada");
  expect(own).toContain("Greet Ada warmly.");
  const codex = await heard("codex", "/pdf now");
  expect(codex).toContain("Fill in the form.");
  expect(own + codex).not.toContain("Follow the skill");

  // Left to itself, this CLI prefers the user's skill to the project's.
  expect(await heard("claude-code", "/review")).toContain("The project's review.");

  const ticket = await muster.json("ticket", "add", "Refunds");
  writeFiles(muster.home, { "presets/p.json": { name: "p", provider: "codex", prompt: "/plan {{ticket}}" } });
  expect(await heard("codex", "--preset", "p", "--ticket", ticket.id)).toMatch(/Plan <ticket-.*Refunds/);
});

test("only a skill that the CLI is sure to find is left to it", async () => {
  const folder = { project: "own", invoke: "[[say native {name}]]" };
  const skills = [
    { ...folder, kind: "commands", reserved: ["help"] },
    { ...folder, kind: "skills", project: "ownSkills" },
  ];
  writeFiles(muster.home, { "providers/own.json": { ...SCRIPTED_PROVIDERS[1], id: "own", skills } });
  writeFiles(muster.project, {
    "own/sure.md": "Do.",
    "own/help.md": "Do.",
    "own/other.toml": 'prompt = "Do."',
    "ownSkills/bare/SKILL.md": "Do.",
    "ownSkills/alias/SKILL.md": skill("else", "Do."),
    "ownSkills/inner/SKILL.md": "---\ndescription: Background\nuser-invocable: false\n---\nDo.",
  });
  const opening = async (prompt) =>
    (await muster.runCombo([{ provider: "own", prompt }], "--wait")).run.steps[0].prompt;
  expect(await opening("/sure now")).toBe("[[say native sure]] now");
  for (const name of ["help", "other", "bare", "alias", "inner"])
    expect(await opening(`/${name}`)).toMatch(/^Follow the skill/);
});

test("a second account has its own skills, and a worktree has only those that are committed", {
  tags: ["full"],
}, async () => {
  const env = { CODEX_HOME: "{{env.HOME}}/.codex-work" };
  writeFiles(muster.home, { "providers/work.json": { id: "work", name: "Work", extends: "codex", env } });
  writeFiles(muster.userHome, {
    ".codex/skills/hobby/SKILL.md": skill("hobby", "Paint the fence."),
    ".codex-work/skills/office/SKILL.md": skill("office", "File the report."),
    ".codex-work/config.toml": readFileSync(join(muster.userHome, ".codex/config.toml"), "utf8"),
  });
  expect(await heard("work", "/hobby")).toContain("Paint the fence.");
  const own = await heard("work", "/office");
  expect(own).toContain("File the report.");
  expect(own).not.toContain("Follow the skill");

  expect(await heard("codex", "--worktree", "--", "/pdf now")).toContain("Fill in the form.");
});
