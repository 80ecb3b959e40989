import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

const printing = (text) => `#!/bin/sh\necho '${text}'\n`;

test("doctor finds CLIs that no PATH names, and says what is wrong, with the server down", async ({
  muster,
}) => {
  const programs = {
    ".local/bin/claude": `#!/bin/sh\n[ "$1" = auth ] && echo '{"loggedIn": false}' && exit 1\necho 1.2.3\n`,
    ".nvm/versions/node/v9.0.0/bin/gemini": printing("9.0"),
    ".nvm/versions/node/v20.1.0/bin/gemini": printing("20.1"),
    ".linuxbrew/bin/codex": printing("0.5"),
  };
  writeFiles(muster.userHome, programs, 0o755);
  const healthy = await muster.run(["--json", "doctor"], { env: { SHELL: "/bin/false" } });
  expect(healthy.exitCode).toBe(0);
  expect(JSON.parse(healthy.stdout)).toMatchObject({
    running: false,
    providers: [
      {
        id: "claude-code",
        version: "1.2.3",
        path: join(muster.userHome, ".local/bin/claude"),
        signedIn: false,
      },
      { id: "codex", version: "0.5", signedIn: true },
      { id: "gemini", version: "20.1" },
      { id: "opencode", available: false, install: "npm install -g opencode-ai" },
      { id: "shell" },
    ],
  });

  writeFiles(muster.userHome, {
    ".nvm/alias/default": "9\n",
    ".linuxbrew/bin/codex": "#!/bin/sh\necho no such module >&2; exit 1\n",
    ".muster/settings.json": { maxAgents: 0 },
    ".muster/providers/bad.json": { id: "bad", name: "Bad", command: ["cat"], interactive: { args: [3] } },
    ".muster/providers/cat.json": { id: "cat", name: "Cat", command: ["cat"], interactive: { args: [] } },
    "shop-api/.muster/config.json": { stallSeconds: "soon" },
  });
  const { exitCode, stdout } = await muster.run(["doctor"]);
  expect(exitCode).toBe(1);
  for (const line of [
    /Not logged in.*muster provider login claude-code/,
    /✗ Codex \(codex\)\n.*\n.*fails its version check.*no such module/,
    /9\.0 at .*v9\.0\.0/,
    /bad\.json is not valid: "interactive\.args\.0": .*Expected string/,
    /Cat \(cat\)\n.*\n +No permission modes: it runs as it is/,
    /✗ .*settings\.json is not valid: "maxAgents"/,
    /✗ .*config\.json is not valid: "stallSeconds"/,
  ])
    expect(stdout).toMatch(line);
  expect(await muster.json("status")).toMatchObject({ running: false });
});
