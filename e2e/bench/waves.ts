import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import type { Wave } from "../../shared/wave/wave.ts";
import { writeFiles } from "../fixtures/files.ts";
import { type Muster, startMuster } from "../fixtures/muster.ts";
import { noteMachine } from "./machine.ts";
import { markdownTable, shown, times, verdict } from "./table.ts";
import { until } from "./until.ts";

const TARGET_MS = 500;
const FILES_A_FOLDER = 40;

/** Each row depends on all of the phase before its own, and a phase has `width` rows. */
type Case = {
  name: string;
  rows: number;
  width: number;
  files?: number;
  provider?: string;
  isGoal?: boolean;
};

const CASES: Case[] = [
  { name: "parallel", rows: 50, width: 50, isGoal: true },
  { name: "chain", rows: 50, width: 1, isGoal: true },
  { name: "phases", rows: 50, width: 10, isGoal: true },
  { name: "small", rows: 6, width: 2 },
  { name: "large", rows: 200, width: 200 },
  { name: "node-worker", rows: 50, width: 10, provider: "plain" },
  { name: "many-files", rows: 50, width: 10, files: 3000 },
];

const INSTANT = {
  id: "instant",
  name: "Instant",
  command: ["sh", "-c", String.raw`sed -n 's/.*\[\[sh \(.*\)\]\].*/\1/p' | sh`],
  interactive: { args: [] },
  headless: { args: [], prompt: "stdin" },
};

/** The least that gives the same: a tree and a check for each row, and another check if the base has moved. */
const FLOOR = `
trees=$1; shift
for phase; do
  for row in $phase; do
    git worktree add -q -b $row $trees/$row main
    (cd $trees/$row; sh -c "echo $row > $row.txt"; sh -c "test -f $row.txt"; git add -A; git commit -qm $row)
  done
  moved=
  for row in $phase; do
    [ -z "$moved" ] || (cd $trees/$row; git merge -q --no-edit main; sh -c "test -f $row.txt")
    git merge -q --no-ff --no-edit $row
    git worktree remove $trees/$row
    git branch -qd $row
    moved=yes
  done
done`;

function phasesOf({ rows, width }: Case) {
  const ids = Array.from({ length: rows }, (_, at) => `R${at + 1}`);
  return Array.from({ length: rows / width }, (_, at) => ids.slice(at * width, (at + 1) * width));
}

const planOf = (phases: string[][], provider: string) => ({
  name: "Benchmark",
  provider,
  headless: true,
  rows: phases.flatMap((phase, at) =>
    phase.map((id) => ({
      id,
      title: `Make ${id}`,
      dependsOn: phases[at - 1] ?? [],
      goal: {
        outcome: `[[sh echo ${id} > ${id}.txt]]`,
        verify: [`test -f ${id}.txt`],
        authorization: "You may commit.",
      },
    })),
  ),
});

const shIn = async ({ project, env }: Muster, script: string, ...args: string[]) =>
  (await execa("sh", ["-ec", script, "sh", ...args], { cwd: project, env, extendEnv: false })).stdout;

async function byMuster(muster: Muster, phases: string[][], provider = INSTANT.id) {
  writeFiles(muster.root, { "instant.json": INSTANT, "plan.json": planOf(phases, provider) });
  await muster.addScripted();
  await muster.json("provider", "add", join(muster.root, "instant.json"));
  const { id } = await muster.json<Wave>("wave", "add", join(muster.root, "plan.json"));
  const began = Date.now();
  const { rows } = await muster.json<Wave>("wave", "start", id, "--authorize-merge", "--wait");
  const left = rows.find(({ landed }) => !landed);
  if (left) throw new Error(`${left.id} has not landed: ${left.reason}`);
  return began;
}

async function byScript(muster: Muster, phases: string[][]) {
  const began = Date.now();
  await shIn(muster, FLOOR, join(muster.root, "trees"), ...phases.map((phase) => phase.join(" ")));
  return began;
}

/** The time for a row, from when `land` says that it began until the base last moved. */
async function measure(one: Case, land: typeof byMuster) {
  const { rows, files = 0, provider } = one;
  const muster = await startMuster();
  try {
    const sources = Array.from({ length: files }, (_, n) => [
      `src/part${Math.floor(n / FILES_A_FOLDER)}/file${n}.ts`,
      `export const n = ${n};\n`.repeat(40),
    ]);
    writeFiles(muster.project, Object.fromEntries(sources));
    await shIn(muster, "git add . && git commit -q --allow-empty -m Fill && git gc -q");
    const phases = phasesOf(one);
    const began = await land(muster, phases, provider);
    const ended = statSync(join(muster.project, ".git/logs/refs/heads/main")).mtimeMs;

    const merges = await shIn(muster, "git rev-list --count --first-parent --merges main");
    const lost = phases
      .flat()
      .find((id) => readFileSync(join(muster.project, `${id}.txt`), "utf8") !== `${id}\n`);
    if (Number(merges) !== rows || lost || (await shIn(muster, "git status --porcelain")))
      throw new Error(`The base is not as it should be, with ${merges} merges for ${rows} rows.`);
    await until("the worktrees to go", async () => !(await shIn(muster, "git worktree list")).includes("\n"));
    return (ended - began) / rows;
  } finally {
    await muster.close();
  }
}

const { cases } = parseArgs({ options: { cases: { type: "string" } } }).values;
const chosen = (cases?.split(",") ?? CASES.map(({ name }) => name)).map((name) => {
  const found = CASES.find((one) => one.name === name);
  if (found) return found;
  throw new Error(`There is no case "${name}". There are: ${CASES.map(({ name }) => name).join(", ")}.`);
});

const machine = noteMachine();
const table: string[][] = [];
for (const one of chosen) {
  const [own, floor] = [await measure(one, byMuster), await measure(one, byScript)];
  const goal = one.isGoal ? [`< ${TARGET_MS}`, verdict(own < TARGET_MS)] : [];
  const figures = [one.rows, one.rows / one.width, own, floor].map(shown);
  table.push([one.name, ...figures, times(own / floor), ...goal]);
}
const head = ["case", "rows", "phases", "muster, ms a row", "script", "times the script", "goal", ""];
console.log(`\n${markdownTable(head, table)}\n`);
console.log(machine());
