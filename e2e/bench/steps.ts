import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { writeFiles } from "../fixtures/files.ts";
import { startMuster } from "../fixtures/muster.ts";
import { noteMachine } from "./machine.ts";
import { quantile } from "./statistics.ts";
import { markdownTable, shown } from "./table.ts";

const STEPS = 40;
const FILES_A_FOLDER = 40;
const CASES = [
  { files: 100, lines: 30, targetMs: 100 },
  { files: 100, lines: 20_000, targetMs: 100 },
  { files: 20_000, lines: 30, targetMs: 250 },
];

/** Each step changes a file and prints, and reads the clock first and last. The gaps include the shell's own start. */
async function measure({ files, lines, targetMs }: (typeof CASES)[number]) {
  const muster = await startMuster();
  try {
    const pathOf = (n: number) => `src/part${Math.floor(n / FILES_A_FOLDER)}/file${n}.ts`;
    const sources = Array.from({ length: files }, (_, n) => [
      pathOf(n),
      `export const n = ${n};\n`.repeat(40),
    ]);
    writeFiles(muster.project, Object.fromEntries(sources));
    await execa("sh", ["-c", "git add . && git -c gc.auto=0 commit -qm Fill"], {
      cwd: muster.project,
      env: muster.env,
    });
    const clock = join(muster.root, "clock");
    const stamp = `date +%s%6N >> ${clock}`;
    const steps = Array.from({ length: STEPS }, (_, n) => ({
      kind: "check",
      name: `step ${n}`,
      command: `${stamp}; echo ${n} >> ${pathOf((n * 499) % files)}; seq ${lines}; sleep 0.3; ${stamp}`,
    }));
    const { run, stderr } = await muster.runCombo(steps, "--wait");
    if (run?.state !== "succeeded") throw new Error(stderr || run?.reason);
    const times = readFileSync(clock, "utf8").trim().split("\n").map(Number);
    const gaps = times.flatMap((at, n) => (n > 0 && n % 2 === 0 ? (at - (times[n - 1] ?? 0)) / 1000 : []));
    const figures = [0.5, 0.95, 1].map((share) => shown(quantile(gaps, share)));
    return [files.toLocaleString("en"), lines.toLocaleString("en"), ...figures, String(targetMs)];
  } finally {
    await muster.close();
  }
}

const machine = noteMachine();
const table: string[][] = [];
for (const one of CASES) table.push(await measure(one));
console.log(
  `\n${markdownTable(["files", "lines printed", "median gap, ms", "p95", "longest", "target"], table)}\n`,
);
console.log(machine());
