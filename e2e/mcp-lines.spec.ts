import { execa } from "execa";
import { expect, openApp, test } from "./fixtures/test.ts";

const CREATE = '[[mcp create_ticket {"name":"From outside"}]]';
const REPORT = '[[mcp report_result {"status":"done","summary":"Inside"}]]';

for (const { cli, provider, name, args } of [
  {
    cli: "claude",
    provider: "claude-code",
    name: "Claude Code",
    args: ["-p", CREATE, "--allowedTools", "mcp__muster"],
  },
  {
    cli: "codex",
    provider: "codex",
    name: "Codex",
    args: ["exec", "-c", 'mcp_servers.muster.default_tools_approval_mode="approve"', CREATE],
  },
  { cli: "gemini", provider: "gemini", name: "Gemini CLI", args: ["--yolo", "-p", CREATE] },
  {
    cli: "opencode",
    provider: "opencode",
    name: "OpenCode",
    args: ["run", "--", ...CREATE.split(" ")],
  },
]) {
  test.describe(name, () => {
    test.use({ clis: [cli] });

    test("the line in Settings gives the record to the CLI in a bare terminal", { tag: "@full" }, async ({
      muster,
      page,
    }) => {
      test.slow();
      await openApp(page, muster);
      await page.getByRole("link", { name: "Settings" }).click();
      const row = page
        .getByRole("region", { name: "Agents outside Muster" })
        .getByRole("listitem")
        .filter({ hasText: name });
      const line = await row.locator("code").innerText();
      const inTerminal = execa({ cwd: muster.project, env: muster.env, extendEnv: false, input: "" });
      await inTerminal("sh", ["-c", line]);
      await inTerminal(cli, args);
      expect(await muster.json("ticket", "list")).toMatchObject([
        { title: "From outside", author: { kind: "outside" } },
      ]);

      // An agent that Muster starts is still known as itself.
      const { run } = await muster.runCombo([{ provider, headless: true, prompt: REPORT }], "--wait");
      expect(run.steps).toMatchObject([{ state: "succeeded", result: { summary: "Inside" } }]);
    });
  });
}
