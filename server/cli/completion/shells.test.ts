import { existsSync } from "node:fs";
import { join } from "node:path";
import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { quote } from "shell-quote";
import { CHECKOUT, writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

const ZSH = "PS1='ready> '; autoload -U compinit";

/** Each as the manual sets it up. */
const SETUPS = [
  ["bash", "bash", { ".bashrc": `PS1='ready> '; eval "$(muster completion bash)"` }],
  ["zsh", "zsh", { ".zshrc": `${ZSH}; compinit -u; eval "$(muster completion zsh)"` }],
  [
    "zsh, from a file",
    "zsh",
    { ".zshrc": `${ZSH}; fpath+=~; muster completion zsh > ~/_muster; compinit -u` },
  ],
  [
    "fish",
    "fish",
    {
      // Without this folder, fish starts to read every manual page in the background.
      ".local/share/fish/generated_completions/.keep": "",
      ".cache/fish/generated_completions/.keep": "",
      ".config/fish/completions/muster.fish": "muster completion fish | source",
      ".config/fish/config.fish":
        "set fish_autosuggestion_enabled 0; function fish_prompt; printf 'ready> '; end",
    },
  ],
] as const;

const TITLE = "$(touch ran) `touch ran` 100%F{red} a:b \\n *";

test("an agent's shell gets the script, and no ids", { tags: ["full"] }, async ({ muster }) => {
  const inAgent = { env: { MUSTER_AGENT: "9c41", MUSTER_ONLY_REPORTS: "1" } };
  expect(await muster.run(["completion", "bash"], inAgent)).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await muster.run(["__complete", "muster ticket show "], inAgent)).toMatchObject({
    exitCode: 1,
    stdout: "",
  });
});

for (const [name, shell, files] of SETUPS) {
  test(`Tab completes in ${name}`, { tags: ["full"] }, async ({ muster, skip, onTestFinished }) => {
    const program = join(muster.programs, shell);
    skip(!existsSync(program), `${shell} is not installed`);
    const bin = quote([process.execPath, join(CHECKOUT, "dist/server/muster.js")]);
    writeFiles(muster.programs, { muster: `#!/bin/sh\nexec ${bin} "$@"\n` }, 0o755);
    writeFiles(muster.userHome, files);
    writeFiles(muster.project, { "my tickets.csv": "", "packages/web/index.ts": "", "package.json": "" });
    const { id } = await muster.json("ticket", "add", TITLE);
    await muster.json("ticket", "add", "Fix login");

    const size = { cols: 120, rows: 40 };
    const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
    const pty = spawn(program, ["-i"], { ...size, cwd: muster.project, env: muster.env });
    onTestFinished(() => pty.kill("SIGKILL"));
    pty.onData((data) => terminal.write(data));
    terminal.onData((data) => pty.write(data));
    const { active } = terminal.buffer;
    const row = (at: number) => active.getLine(at).translateToString(true).trimEnd();
    const line = () => row(active.baseY + active.cursorY);
    const screen = () => Array.from({ length: active.length }, (_, at) => row(at)).join("\n");

    await expect.poll(line).toBe("ready>");
    for (const [typed, completed] of [
      ["tick", "ticket"],
      ["ticket add 'Fix it' --prio", "ticket add 'Fix it' --priority"],
      ["ticket add x --status=rea", "ticket add x --status=ready"],
      [`ticket show ${id.slice(0, 7)}`, `ticket show ${id.slice(0, 8)}`],
      ["combo run Flas", "combo run Flash-review"],
      ["import my", "import my\\ tickets.csv"],
      ["pr open main --body-file=READ", "pr open main --body-file=README.md"],
      ["ticket list --project pack", "ticket list --project packages/"],
      ["ticket list --project=pack", "ticket list --project=packages/"],
    ]) {
      pty.write(`muster ${typed}\t`);
      await expect.poll(line).toBe(`ready> muster ${completed}`);
      pty.write("\x15");
      await expect.poll(line).toBe("ready>");
    }

    // Two ids may begin alike, which takes one more Tab.
    pty.write(`muster ticket show ${shell === "bash" ? "\t\t\t" : "\t\t"}`);
    await expect.poll(screen).toContain(`backlog: ${TITLE}`);
    expect(screen()).toContain("backlog: Fix login");
    expect(screen()).not.toMatch(/ready>.*backlog/);
    expect(existsSync(join(muster.project, "ran"))).toBe(false);
    expect(await muster.json("status")).toMatchObject({ running: false });
  });
}
