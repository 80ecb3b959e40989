import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "@playwright/test";
import { until } from "../bench/until.ts";
import type { Muster } from "../fixtures/muster.ts";
import { createAgents } from "./agents.ts";
import { KILLS, type Kill, losesHost, losesServer, strike, victimsOf } from "./kills.ts";
import { createLedger } from "./ledger.ts";
import { checkFlat, type Weight, weigh } from "./memory.ts";
import { checkClaims, checkIntegrity, checkLogs, checkNothingLeft } from "./record-checks.ts";
import { createRuns, STEPS } from "./runs.ts";
import { AGENTS, type Stage, setStage } from "./stage.ts";
import { openTabs } from "./tabs.ts";
import { startOutsider, writersOf } from "./writers.ts";

// The first of these rounds warms up, and the other two are compared.
const FEWEST_CALM_ROUNDS = 3;
// About as long as a burst of writes takes.
const KILL_WITHIN_MS = 80;

export type SoakOptions = {
  seed: number;
  /** Half with kills and half calm. With 0 it makes each kind of kill once, and the fewest calm rounds. */
  minutes: number;
  /** Between rounds. */
  pauseMs?: number;
  say(line: string): void;
};

async function createRounds(stage: Stage, browser: Browser, runsAtOnce: number) {
  const { draw, count, muster } = stage;
  const ledger = createLedger(stage, (await stage.call("POST", "/tickets", { title: "Shared" })).id);
  const runs = createRuns(stage);
  const agents = await createAgents(stage);
  const [tabs, first] = await Promise.all([openTabs(browser, stage), startOutsider(stage), agents.fill()]);
  let outsider = first;

  /** Starts runs, and once they are some way along, writes from all sides and kills in the midst of that. */
  async function work(kill?: Kill) {
    const [marks, delayMs, place] = [draw(STEPS.length * runsAtOnce), draw(KILL_WITHIN_MS), draw(AGENTS)];
    const inWorktree = Array.from({ length: runsAtOnce }, (_, at) => at > 0 || draw(2) === 0);
    const faults: unknown[] = [];
    let hasStruck = false;
    const attempt = (cutBy: Kill[], act: Promise<unknown>) =>
      act.catch((error) =>
        hasStruck && kill && cutBy.includes(kill) ? count("cut short") : faults.push(error),
      );

    const starts = inWorktree.map((worktree) => attempt(["server", "host", "both"], runs.start(worktree)));
    await until("the runs to advance", () => runs.marksThisRound() >= marks || faults.length > 0);
    const victims = kill ? await victimsOf(kill, stage, tabs) : [];
    const writes = writersOf(stage, ledger, tabs, outsider).map(({ writes, cutBy, write }) => {
      const inTurn = async () => {
        for (let turn = 0; turn < writes; turn++) await write(turn);
      };
      return attempt(cutBy, inTurn());
    });
    const stop = attempt(["server", "host", "both"], agents.stop(place));
    await sleep(delayMs);
    hasStruck = true;
    await strike(victims);
    await Promise.all([...starts, ...writes, stop]);
    if (faults.length > 0) throw faults[0];
    count(kill ? `kills of ${kill}` : "calm rounds");
  }

  /** Does only what a person would: starts Muster again, opens a tab, retries a run. */
  async function recover(kill?: Kill) {
    const began = Date.now();
    if (losesServer(kill)) await muster.link();
    if (kill === "tabs") await tabs.reopen();
    await agents.check(losesHost(kill));
    await runs.finish(losesHost(kill) || kill === "mcp");
    await checkClaims(stage);
    if (kill === "mcp") outsider = await startOutsider(stage);
    await tabs.hideEnded();
    await agents.fill();
    if (losesHost(kill) || losesServer(kill)) await stage.findPids();
    await tabs.check(began);
    ledger.check();
    runs.check();
  }

  return {
    weigh: () => weigh(stage, tabs),
    async round(kill?: Kill) {
      await work(kill);
      await recover(kill);
    },
    /** Stops Muster in the midst of work, just after a kill. */
    async stop(kill?: Kill) {
      await work(kill);
      await Promise.all([tabs.close(), outsider.close()]);
      stage.census();
      await muster.json("stop");
      await checkNothingLeft(stage);
      await checkClaims(stage);
      ledger.check();
      runs.check();
    },
  };
}

/** Each kind once, in a seeded order, again and again. */
function* killsInTurn({ draw }: Stage, kinds: Kill[]): Generator<Kill, undefined> {
  for (;;) for (const left = [...kinds]; left.length > 0; ) yield* left.splice(draw(left.length), 1);
}

/** Throws at the first promise that Muster breaks. Linux only, since it reads /proc. */
export async function soak(
  muster: Muster,
  browser: Browser,
  { seed, minutes, pauseMs = 0, say }: SoakOptions,
) {
  say(`Soak with seed ${seed}`);
  const stage = await setStage(muster, seed);
  const lastKill = (["both", "server", "host", undefined] as const)[seed % 4];

  async function forHalfTheTime(fewest: number, round: () => Promise<unknown>) {
    const end = performance.now() + minutes * 30_000;
    for (let done = 0; done < fewest || performance.now() < end; done++) {
      await round();
      await sleep(pauseMs);
    }
  }

  try {
    const rounds = await createRounds(stage, browser, minutes > 0 ? 2 : 1);
    const kinds = KILLS.filter((kill) => minutes > 0 || kill !== lastKill);
    const kills = killsInTurn(stage, kinds);
    await forHalfTheTime(kinds.length, async () => {
      const { value: kill } = kills.next();
      say(`Round ${stage.count("rounds")}: kill ${kill}`);
      await rounds.round(kill);
    });
    checkIntegrity(stage);

    const weights: Weight[][] = [];
    await forHalfTheTime(FEWEST_CALM_ROUNDS, async () => {
      await rounds.round();
      const now = await rounds.weigh();
      weights.push(now);
      say(`Round ${stage.count("rounds")}: calm, ${now.map(({ value }) => +value.toFixed(1)).join(" ")}`);
    });

    say(`Last round: kill ${lastKill ?? "nothing"}, then stop`);
    await rounds.stop(lastKill);
    checkIntegrity(stage);
    checkLogs(stage);
    checkFlat(weights, say);
    return stage.counts;
  } finally {
    const counts = Object.entries(stage.counts).map(([what, count]) => `${what} ${count}`);
    say(`Seed ${seed}: ${counts.sort().join(", ")}`);
  }
}
