import { buildWhatChanged } from "./build.js";
import { runScript, runTypeScript } from "./checkout.js";
import { compileNativeModules, installPackages } from "./install.js";

const SUITES = {
  wall: "e2e/bench/main.ts",
  record: "e2e/bench/record/main.ts",
  board: "e2e/bench/board/main.ts",
  exchange: "e2e/bench/record/exchange.ts",
  steps: "e2e/bench/steps.ts",
  review: "e2e/bench/review/main.ts",
  waves: "e2e/bench/waves.ts",
  intake: "e2e/bench/intake.ts",
  everywhere: "e2e/bench/everywhere/main.ts",
};

// `npm run bench -- record` runs that suite alone. Options with no name before them are the wall's.
const [, named] = Object.entries(SUITES).find(([name]) => name === process.argv[2]) ?? [];
const chosen = process.argv.length > 2 ? [named ?? SUITES.wall] : Object.values(SUITES);
if (named) process.argv.splice(2, 1);

await runScript(async () => {
  installPackages();
  compileNativeModules();
  buildWhatChanged();
  for (const suite of chosen) await runTypeScript(suite);
});
