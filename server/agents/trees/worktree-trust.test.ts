import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startMockModel } from "../../../e2e/fixtures/mock-model/index.ts";
import { startMuster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { CLI_NAMES, providerOf } from "../../../e2e/fixtures/real-clis.ts";

// The first use of a real CLI downloads it.
const OPTIONS = { tags: ["full"], timeout: 600_000 };
const REPORT = '[[mcp report_result {"status":"done","summary":"In"}]]';

const TRUST_OF = {
  claude: (read) =>
    Object.entries(JSON.parse(read(".claude.json")).projects).flatMap(([path, kept]) =>
      kept.hasTrustDialogAccepted ? path : [],
    ),
  codex: (read) => read(".codex/config.toml").match(/^\[projects\..*/gm),
  gemini: (read) => read(".gemini/trustedFolders.json"),
  opencode: (read) => read(".config/opencode/opencode.json"),
};

test.for(CLI_NAMES)(
  "%s trusts the worktrees of a project that it trusts, and of no other",
  OPTIONS,
  async (cli) => {
    const model = await startMockModel();
    const muster = await startMuster({ clis: [cli], model });
    onTestFinished(() => muster.close().then(() => model.close()));
    const { sh } = await projectWith(muster, {});
    await sh("mkdir web; echo >web/a; git add web; git commit -qm web; git clone -q . ../stranger");
    const trusted = () => TRUST_OF[cli]((file) => readFileSync(join(muster.userHome, file), "utf8"));
    const before = trusted();

    const provider = providerOf(cli);
    const steps = [{}, { tree: "copy" }, { tree: "own", headless: true }].map((step) => ({
      provider,
      prompt: REPORT,
      ...step,
    }));
    for (const flags of [[], ["--folder", "web"]]) {
      const { run } = await muster.runCombo(steps, "--worktree", ...flags, "--wait");
      expect({ state: run.state, reason: run.reason }).toEqual({ state: "succeeded" });
    }

    // OpenCode has no such dialog.
    if (cli !== "opencode") {
      const stranger = (...args) =>
        muster.json("--project", join(muster.userHome, "stranger"), "agent", ...args);
      const { id } = await stranger("start", "--provider", provider, "--worktree");
      const screen = async () => (await stranger("screen", id)).text;
      await expect
        .poll(screen, { timeout: 60_000 })
        .toMatch(/trust (this (folder|repository)|the files|and continue)/i);
    }
    expect(trusted()).toEqual(before);
  },
);
