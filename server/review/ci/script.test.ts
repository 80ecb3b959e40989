import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkIn } from "./script.ts";

const commandFor = (script: string) => checkIn({ script, label: "", variables: {}, own: [] })?.command;

const word = fc.constantFrom(
  "a",
  "a#b",
  "'a && b'",
  '"a # b"',
  `"it's"`,
  `'"'`,
  '"\\" ;"',
  "\\'",
  '\\"',
  "a\\ #b",
  "a\\\nb",
  "'a\\\nb'",
  "'a\n# b'",
);
const gap = fc.constantFrom(" ", "\t", " \\\n  ", "\\\n ");
const ending = fc.constantFrom(
  "\n",
  " && ",
  " &&\n  ",
  "; ",
  "\n\n# it's \"so\n",
  " # don't\n",
  " # to C:\\\n",
);
const command = fc.tuple(fc.array(fc.tuple(gap, word), { maxLength: 3 }), ending);
const script = fc
  .array(command, { minLength: 1, maxLength: 3 })
  .map((commands) => `${commands.map((parts) => `lint${parts.flat(2).join("")}`).join("")}lint`);

/** The arguments that bash gives each `lint`, for each script. */
function callsOf(scripts: string[]) {
  const lint = `lint() { printf '<%s>' "$@"; echo; }; export -f lint`;
  const program = `${lint}; for script; do eval "$script"; printf '\\0'; done`;
  const options = { env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "ignore"], encoding: "utf8" };
  return execFileSync("bash", ["-c", program, "bash", ...scripts], options).split("\0");
}

test("bash makes the same calls for a proposed command as for the script that it came from", () => {
  const scripts = fc.sample(script, { seed: 1, numRuns: 50 });
  const [wanted, made] = [scripts, scripts.map((one) => commandFor(one) ?? "")].map(callsOf);
  for (const [at, one] of scripts.entries()) expect(made[at], JSON.stringify(one)).toBe(wanted[at]);
});

test.for([" ", "\\\n", '\\"', " -a", " npm -a", " $HOME $a", " --fix"])(
  "a script with a megabyte of %j is read",
  { tags: ["full"] },
  (piece) => {
    const text = `a=1; npm${piece.repeat(2 ** 20 / piece.length)} test && lint`;
    expect(commandFor(text)?.endsWith(" test && lint'")).toBe(true);
  },
);
