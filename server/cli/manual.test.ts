import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { quote } from "shell-quote";
import { CHECKOUT, writeFiles } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

/**
 * The lines of each page that need no model, forge, service manager or id of the reader's own.
 * `help.test.ts` only parses the rest.
 */
const RUNNABLE = {
  cli: /^muster( +#| ticket add "| attention)/,
  completion: /^muster completion/,
  "import-export": /^muster (export|import \w+\.(json|csv))/,
  checks: /^muster (checks?|verdicts) /,
  review: /^muster review \w+(?! COMMENT)\b(?!.*(--send|--tree|\[NOTE))/,
  "shipped-combos": /^muster role (list|set worker +#)/,
  skills: /^muster skill list/,
  spending: /^muster limits/,
};

const FILES = {
  ".github/workflows/ci.yml":
    "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: test -f README.md\n",
  "jira.csv": "Summary,Status\nFix login,To Do\n",
};

test.for(Object.entries(RUNNABLE))(
  "the commands in %s.md work",
  { tags: ["full"] },
  async ([page, runnable], { muster }) => {
    const bash = (line: string) =>
      execa("bash", ["-c", line], { cwd: muster.project, env: muster.env, extendEnv: false, input: "" });
    const bin = quote([process.execPath, join(CHECKOUT, "dist/server/muster.js")]);
    writeFiles(muster.programs, { muster: `#!/bin/sh\nexec ${bin} "$@"\n` }, 0o755);
    writeFiles(muster.project, FILES);
    await bash(`set -e
    mkdir -p src ~/.zfunc ~/.local/share/bash-completion/completions
    git add . && git commit -m CI
    git switch -c refunds && seq 20 > src/cart.ts && git add . && git commit -m Refunds
    git branch fix-login && git switch main`);

    const lines = readFileSync(join(CHECKOUT, `docs/${page}.md`), "utf8")
      .split("\n")
      .filter((line) => runnable.test(line));
    expect(lines).not.toEqual([]);
    // Brackets mark what is optional. A line that fails throws, with its output.
    for (const line of lines) await bash(line.replace(/ \[.*?]/g, ""));
  },
);

test("a combo answers to the hyphens that the manual and completion use", { tags: ["full"] }, async ({
  muster,
}) => {
  expect(await muster.json("combo", "show", "reviewed-change")).toMatchObject({ name: "Reviewed change" });
  const steps = [{ kind: "check", name: "test", command: "true" }];
  writeFiles(muster.home, { "combos/mine.json": { name: "My check", steps } });
  expect(await muster.json("combo", "check", "my-check")).toEqual([]);
  await muster.json("combo", "run", "my-check", "--wait");
  expect(await muster.json("combo", "stats", "my-check")).toMatchObject({ ended: 1 });
});
