// What the agent does to the files, for real, and shows as it goes.
import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { act, pause, print } from "./screen.js";

const LINE_MS = 120;
const LINES_SHOWN = 6;

/** Without `from`, it makes the file. @typedef {{ file: string, from?: string, to: string }} Edit */

/** @param {string} file */
export const contentOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** @param {string} file */
export const read = (file) => act("Read", file, () => contentOf(file));

/** @param {Edit} edit */
export const isMade = ({ file, to }) => contentOf(file).includes(to);

/** @param {string} lead @param {"red" | "green"} style @param {string} text @param {string} other */
async function showLines(lead, style, text, other) {
  const lines = text.split("\n").filter((line) => line && !other.split("\n").includes(line));
  for (const line of lines.slice(-LINES_SHOWN)) {
    print({ lead, style, text: line, isCode: true });
    await pause(LINE_MS);
  }
}

/** @param {Edit} edit */
export async function make({ file, from = "", to }) {
  const before = contentOf(file);
  if (from ? !before.includes(from) : before)
    throw new Error(`${file} is not as my script expects, so I leave it alone.`);
  await act(from ? "Edit" : "Write", file, () =>
    writeFileSync(
      file,
      before.replace(from, () => to),
    ),
  );
  await showLines("    - ", "red", from, to);
  await showLines("    + ", "green", to, from);
}

/** @param {string} program @param {string[]} args @returns {Promise<{ passed: boolean, output: string }>} */
export const run = (program, args) =>
  new Promise((resolve) => execFile(program, args, (error, output) => resolve({ passed: !error, output })));

/** Whether they pass. @param {string[]} files */
export async function runTests(...files) {
  const { passed, output } = await act("Run", ["node --test", ...files].join(" "), () =>
    run(process.execPath, ["--test", "--test-reporter=tap", ...files]),
  );
  for (const [, failed, text = ""] of output.matchAll(/^(not )?ok \d+ - (.*)/gm))
    print({ lead: failed ? "    ✖ " : "    ✔ ", style: failed ? "red" : "green", text });
  await pause();
  return passed;
}
