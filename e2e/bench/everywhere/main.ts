import { Command } from "commander";
import { noteMachine } from "../machine.ts";
import { count, pick } from "../options.ts";
import { cleaningUp, launchBrowser } from "../stage.ts";
import { listOfLeftOut, measureCommands } from "./commands.ts";
import { setUpProject } from "./project.ts";
import { measureScreens } from "./screens.ts";
import { SIZES, type SizeName } from "./sizes.ts";
import { measureFootprint, measureStart } from "./start.ts";
import { type Sample, tableOfSizes } from "./timings.ts";
import { measureTools } from "./tools.ts";

// Those that add to the project come last.
const PARTS = [
  { name: "screens", title: "Screen, ms", measure: measureScreens, goalMs: 100 },
  { name: "start", title: "To a usable wall", measure: measureStart, goalMs: 1000 },
  { name: "commands", title: "Command, beyond bare `node`", measure: measureCommands, goalMs: 100 },
  { name: "tools", title: "Tool", measure: measureTools, goalMs: 100 },
];
const PART_NAMES = [...PARTS.map(({ name }) => name), "footprint"];
const SIZE_NAMES = Object.keys(SIZES);

const { parts, sizes, only, rounds, all } = new Command("npm run bench -- everywhere")
  .description("Times every screen, command and MCP tool. See docs/performance.md.")
  .option("--parts <list>", "names, with commas", pick(PART_NAMES), PART_NAMES)
  .option("--sizes <list>", "names, with commas", pick(SIZE_NAMES), SIZE_NAMES)
  .option("--only <pattern>", "only the screens, tools and groups of commands that match")
  .option("--rounds <count>", "how often each is timed", count, 3)
  .option("--all", "give each command its line, and not only those that miss the goal")
  .parse()
  .opts<{ parts: string[]; sizes: SizeName[]; only?: string; rounds: number; all?: boolean }>();

const machine = noteMachine();
const wanted = { only: new RegExp(only ?? "", "i"), rounds };
const chosen = PARTS.filter(({ name }) => parts.includes(name)).map((part) => ({
  ...part,
  measured: [] as [SizeName, Sample[]][],
}));

await cleaningUp(async (defer) => {
  const browser = await launchBrowser(defer);
  if (parts.includes("footprint"))
    console.log(`\n${await cleaningUp((defer) => measureFootprint(browser, defer))}`);
  try {
    for (const size of chosen.length > 0 ? sizes : []) {
      await cleaningUp(async (defer) => {
        console.error(`Filling a project of the ${size} size`);
        const project = await setUpProject(SIZES[size], defer);
        for (const { name, measure, measured } of chosen) {
          console.error(`Measuring: ${name}`);
          measured.push([size, await measure(project, wanted, browser)]);
        }
      });
    }
  } finally {
    for (const { name, title, measured, goalMs } of chosen) {
      console.log(`\n${tableOfSizes(title, measured, goalMs, name === "commands" && !all && !only)}`);
      if (name === "commands" && !only)
        console.log(`\nNot timed:\n\n${listOfLeftOut(measured.flatMap(([, own]) => own))}`);
    }
    console.log(`\n${machine(browser.version())}`);
  }
});
