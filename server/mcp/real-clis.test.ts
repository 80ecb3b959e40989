import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { startMockModel } from "../../e2e/fixtures/mock-model/index.ts";
import { startMuster } from "../../e2e/fixtures/muster.ts";
import { providerOf } from "../../e2e/fixtures/real-clis.ts";

// The first use of a real CLI downloads it.
const TIMEOUT_MS = 600_000;
const REPORT = '[[mcp report_result {"status":"done","summary":"Handed over"}]]';

/** These CLIs merge the user's entry with Muster's. */
function switchOffOwnEntry({ userHome }, cli) {
  if (cli === "opencode")
    writeFiles(userHome, { ".config/opencode/config.json": { mcp: { muster: { enabled: false } } } });
  if (cli !== "codex") return;
  const settings = readFileSync(join(userHome, ".codex/config.toml"), "utf8");
  const entry = '[mcp_servers.muster]\ncommand = "muster"\nargs = ["mcp"]\nenabled = false\n';
  writeFiles(userHome, { ".codex/config.toml": settings + entry });
}

test.for(["claude", "codex", "gemini", "opencode"] as const)(
  "%s submits a request, also where the user has switched off a server named muster",
  { tags: ["full"], timeout: TIMEOUT_MS },
  async (cli) => {
    const model = await startMockModel();
    const muster = await startMuster({ clis: [cli], model });
    onTestFinished(() => muster.close().finally(model.close));
    switchOffOwnEntry(muster, cli);

    const input = { text: "The export is slow.", ...(cli === "gemini" && { wait_for_previous: true }) };
    model.script("Look around", `[[mcp submit_request ${JSON.stringify(input)}]] ${REPORT}`);
    const step = { provider: providerOf(cli), headless: true, mode: "read-only", prompt: "Look around" };
    const { run } = await muster.runCombo([step], "--wait");

    expect(run.steps).toMatchObject([{ state: "succeeded", result: { summary: "Handed over" } }]);
    const requests = await muster.json("intake", "list");
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(await muster.json("intake", "show", requests[0].id))).toContain(run.steps[0].agent);
  },
);
