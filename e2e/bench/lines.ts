import { LOAD_NAMES } from "./scenarios/scenario.ts";

type Goal =
  /** The best peer's figure divided by Muster's. */
  | { gain: number }
  | { atMost: number }
  | { atLeast: number }
  /** Muster's figure divided by its own in another scenario. */
  | { within: number; of: string };

/** One line of the table: a quantile of one scenario's samples from all rounds. */
export type Line = { title: string; scenario: string; samples: string; quantile: number; goal?: Goal };

const [LEAST, MEDIAN, MOST] = [0, 0.5, 1];

const line = (title: string, scenario: string, samples: string, quantile: number, goal?: Goal): Line => ({
  title,
  scenario,
  samples,
  quantile,
  goal,
});

const echo = (title: string, scenario: string, goal: Goal) => [
  line(`Echo ${title}, p50 ms`, scenario, "ms", MEDIAN, goal),
  line(`Echo ${title}, p95 ms`, scenario, "ms", 0.95, goal),
];

const truth = (title: string, scenario: string) => [
  line(`Furthest behind, ${title}, ms`, scenario, "behind", MOST, { atMost: 250 }),
  line(`Wrong rows at rest, ${title}`, scenario, "wrong", MOST, { atMost: 0 }),
];

export const LINES = [
  ...echo("beside 8 floods", "echo-flood", { gain: 3 }),
  ...echo("beside 8 light TUIs", "echo-light", { gain: 3 }),
  ...echo("beside 8 heavy TUIs", "echo-heavy", { gain: 7 }),
  ...echo("beside 8 recordings", "echo-recordings", { gain: 3 }),
  ...echo("when idle", "echo-idle", { gain: 1 }),
  line("Reload, light TUIs, ms", "reload-light", "ms", MEDIAN, { gain: 2 }),
  line("Tiles back with their modes", "reload-light", "withModes", LEAST, { atLeast: 9 }),
  line("Reload, recordings, ms", "reload-recordings", "ms", MEDIAN, { gain: 2 }),
  ...(["light", "recordings"] as const).flatMap((load) => [
    line(`CPU, ${LOAD_NAMES[load]}, % of a core`, `cost-${load}`, "cpu", MEDIAN, { gain: 2 }),
    line("… the page's part", `cost-${load}`, "pageCpu", MEDIAN),
    line("… the servers' part", `cost-${load}`, "ownCpu", MEDIAN),
  ]),
  line("`cat` of 50 MB, ms", "cat", "ms", MEDIAN, { gain: 1.4 }),
  line("Ctrl-C in a flood, ms", "interrupt", "ms", MEDIAN, { gain: 1 }),
  line("Memory, light TUIs, MiB", "cost-light", "memory", MEDIAN, { gain: 1 }),
  line("… the servers' part", "cost-light", "ownMemory", MEDIAN),

  line("Fewest frames a second, light TUIs", "truth-light", "fps", LEAST, { atLeast: 8 }),
  ...(["light", "heavy", "flood"] as const).flatMap((load) => truth(LOAD_NAMES[load], `truth-${load}`)),
  line("Wrong rows at rest, recordings", "truth-recordings", "wrong", MOST, { atMost: 0 }),

  ...echo("beside 15 light TUIs", "sixteen-echo", { within: 1.5, of: "echo-light" }),
  line("Fewest frames a second, 16 tiles", "sixteen-truth", "fps", LEAST, { atLeast: 8 }),
  ...truth("16 tiles", "sixteen-truth"),
  line("Page's CPU, 64 agents, 9 in view, %", "many-agents", "pageCpu", MEDIAN, {
    within: 1,
    of: "cost-light",
  }),
  line("4 floods and a stalled tab, peak MiB", "stalled-tab", "memory", MOST, { atMost: 400 }),
  line("… slowest API answer, ms", "stalled-tab", "ms", MOST, { atMost: 100 }),
];
