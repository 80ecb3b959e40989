import { join } from "node:path";
import { build } from "vite";
import serverConfig from "../../../vite.server.config.ts";
import { CHECKOUT } from "../../fixtures/files.ts";
import { type Muster, startMuster } from "../../fixtures/muster.ts";
import { built } from "../build.ts";
import { noteMachine } from "../machine.ts";
import { quantile } from "../statistics.ts";
import { markdownTable, shown, times, verdict } from "../table.ts";
import { fill } from "./fill.ts";
import { measureCalls, measureContention, measureStarts, OPERATIONS } from "./scenarios.ts";

const SIZES = [200, 10_000, 100_000];
const GOAL_MS = { create: 2, "claim-next": 2, "list page": 10 };
const [GOAL_START, GOAL_GROWTH, GOAL_MIB] = [1.25, 2, 85];
const [PROCESSES, CONTESTED] = [16, 1000];

const MUSTER = [join(CHECKOUT, "dist/server/muster.js"), "mcp"];
const median = (values: number[] = []) => quantile(values, 0.5);
const count = (number: number) => number.toLocaleString("en");

const machine = noteMachine();
const projects: Muster[] = [];
const rows: string[][] = [];

async function projectOf(...filling: [count: number, fields?: Parameters<typeof fill>[2]]) {
  const muster = await startMuster();
  projects.push(muster);
  await fill(muster, ...filling);
  return muster;
}

async function starts(muster: Muster) {
  const outDir = built("record");
  const input = { empty: join(CHECKOUT, "e2e/bench/record/empty-server.ts") };
  await build({
    ...serverConfig,
    configFile: false,
    logLevel: "warn",
    root: CHECKOUT,
    build: {
      ...serverConfig.build,
      outDir,
      rolldownOptions: { ...serverConfig.build?.rolldownOptions, input },
    },
  });
  const [empty, own] = await measureStarts(muster, [[join(outDir, "empty.js")], MUSTER]);
  const ratio = median(own?.ms) / median(empty?.ms);
  rows.push(
    ["Spawn to tools/list, empty server, ms", shown(median(empty?.ms))],
    [
      "Spawn to tools/list, ms",
      shown(median(own?.ms)),
      times(ratio),
      `≤ ${GOAL_START}x`,
      verdict(ratio <= GOAL_START),
    ],
    ["Memory then, empty server, MiB", shown(median(empty?.mib))],
    ["Memory then, MiB", shown(median(own?.mib)), "", `< ${GOAL_MIB}`, verdict(median(own?.mib) < GOAL_MIB)],
  );
}

async function calls(sized: Muster[]) {
  const [small, usual, large] = await measureCalls(sized, MUSTER);
  for (const operation of OPERATIONS) {
    const [least = 0, middle = 0, most = 0] = [small, usual, large].map((one) => median(one?.ms[operation]));
    const [atLeast, atMiddle, atMost] = SIZES.map((size) => `${operation}, ${count(size)} tickets`);
    const goal = GOAL_MS[operation];
    rows.push(
      [`${atLeast}, ms`, least.toFixed(2)],
      [`${atMiddle}, ms`, middle.toFixed(2), "", `< ${goal}`, verdict(middle < goal)],
      [`${atMiddle}, 95th percentile, ms`, quantile(usual?.ms[operation] ?? [], 0.95).toFixed(2)],
      [
        `${atMost}, ms`,
        most.toFixed(2),
        times(most / least),
        `≤ ${GOAL_GROWTH}x`,
        verdict(most / least <= GOAL_GROWTH),
      ],
    );
  }
  rows.push([`Memory after those calls on ${count(SIZES[1] ?? 0)} tickets, MiB`, shown(usual?.mib)]);
}

async function contention() {
  const muster = await projectOf(CONTESTED, { status: "ready", dependsOn: [] });
  const { claims, tickets, errors, ms } = await measureContention(muster, MUSTER, PROCESSES);
  const title = `${PROCESSES} processes claim ${count(CONTESTED)} tickets`;
  rows.push(
    [
      `${title}: claims`,
      String(claims),
      "",
      "each once",
      verdict(claims === CONTESTED && tickets === CONTESTED),
    ],
    [`${title}: errors`, String(errors), "", "0", verdict(errors === 0)],
    [`${title}: ms`, shown(ms)],
  );
}

try {
  console.error("Filling the projects");
  const sized: Muster[] = [];
  for (const size of SIZES) sized.push(await projectOf(size));
  console.error("Measuring");
  if (sized[1]) await starts(sized[1]);
  await calls(sized);
  await contention();
} finally {
  console.log(`\n${markdownTable(["", "median", "ratio", "goal", ""], rows)}\n`);
  await Promise.all(projects.map((muster) => muster.close()));
}
console.log(machine());
