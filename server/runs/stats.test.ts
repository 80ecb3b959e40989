import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { PERSON } from "../../shared/history.ts";
import { describePerSuccess } from "../../shared/run-stats.ts";
import { agents, attempts, runs, usage } from "../store/tables/project-tables.ts";
import { scratchPlace } from "../store/test-store.ts";
import { comboStats } from "./stats.ts";

const flagsOff = (...names) => Object.fromEntries(names.map((name) => [name, false]));

function addAgent(db, run, { isShell = false, ...spent }) {
  const id = randomUUID();
  const fields = {
    id,
    run,
    isShell,
    driver: "",
    name: "",
    provider: "",
    cwd: "",
    prompt: "",
    state: "finished",
    ...flagsOff(
      "headless",
      "hasMcp",
      "hasSignals",
      "hasSpoken",
      "alive",
      "wasResting",
      "skipsQueue",
      "isCounted",
    ),
    since: 0,
    signalSeq: 0,
    attempt: 1,
    launchedAt: 0,
    startedAt: 0,
    reports: {},
    counted: {},
  };
  db.insert(agents).values(fields).run();
  db.insert(usage)
    .values({ agent: id, day: "2026-01-01", isEstimate: false, workMs: 0, ...spent })
    .run();
}

/** Each run is from 0 to `to`. */
function addRun(db, { to = 100, events = [], log = [], spent = [], ...fields }) {
  const run = randomUUID();
  db.insert(runs)
    .values({
      id: run,
      driver: "",
      name: "feature",
      state: "succeeded",
      stopRequested: false,
      startedAt: 0,
      since: to,
      events: [...events, to].map((at) => ({ at, text: "" })),
      ...fields,
    })
    .run();
  for (const [number, { kind = "agent", from = 0, to = 0, tail, given = [], ...rest }] of log.entries())
    db.insert(attempts)
      .values({
        id: randomUUID(),
        run,
        number,
        step: kind,
        definition: { kind },
        state: "succeeded",
        tree: "run",
        ...flagsOff("isFix", "isSuperseded", "isBlind", "isTakenOver", "isApplied"),
        lane: 0,
        since: to,
        startedAt: from,
        endedAt: to,
        waitedMs: 0,
        events: [],
        handoff: { tail },
        received: given.map((attempt) => ({ attempt, text: "" })),
        ...rest,
      })
      .run();
  for (const one of spent) addAgent(db, run, one);
}

async function statsOf(...all) {
  const { store } = await scratchPlace();
  await store.write(PERSON, ({ db }) => all.map((run) => addRun(db, run)));
  return comboStats(store, "feature");
}

test("each moment of a run counts once, and a wait for a person is not coordination", async () => {
  const log = [
    { from: 1, to: 41 },
    { from: 11, to: 51 },
    { kind: "check", from: 31, to: 61 },
    { kind: "approval", from: 63, to: 163 },
    { from: 164, to: 214, waitedMs: 30, state: "failed" },
    // Retried at 1214.
    { from: 1218, to: 1228 },
  ];
  const { time, medianMs } = await statsOf({ to: 1230, events: [215, 1214], log });
  expect(time).toEqual({ agent: 50 + 20 + 10, checks: 10, waiting: 100 + 30 + 1000, coordination: 10 });
  expect(medianMs).toBe(1230);
});

test("failures count replaced attempts and fixers, and leave out what has no outcome", async () => {
  const { steps, skills, runs } = await statsOf(
    {
      log: [
        { step: "build", skill: "/tdd" },
        { step: "test", state: "failed", isSuperseded: true },
        { step: "test", isFix: true },
        { step: "test" },
      ],
    },
    { state: "failed", log: [{ step: "build", skill: "/tdd", state: "failed" }] },
    { state: "stopped", log: [{ step: "build", state: "stopped" }] },
    { state: "waiting", log: [{ step: "build" }] },
    { name: "another", log: [{ step: "build" }] },
  );
  expect(runs).toMatchObject({ succeeded: 1, failed: 1, stopped: 1, waiting: 1 });
  expect(steps).toEqual([
    { name: "build", attempts: 2, failed: 1 },
    { name: "test", attempts: 2, failed: 1 },
    { name: "test (fixer)", attempts: 1, failed: 0 },
  ]);
  expect(skills).toEqual([{ name: "/tdd", attempts: 2, failed: 1 }]);
});

test("handoff loss is of the tails that a step received", async () => {
  const cut = { text: "x".repeat(100), label: "truncated", total: 900 };
  const whole = { text: "😀".repeat(50), label: "complete", total: 100 };
  const runWith = (id, tail) => ({
    log: [
      { id, step: "plan", tail },
      { step: "build", tail: cut, given: [id] },
    ],
  });
  const { handoffs } = await statsOf(runWith("a", cut), runWith("b", whole));
  expect(handoffs).toEqual([{ name: "plan", handoffs: 2, cut: 1, chars: 1000, lostChars: 800 }]);
});

test("a success bears the cost of the failures, and what is unknown is never zero", async () => {
  const paid = (dollars) => ({ spent: [{ dollars, tokens: 1000 }, { isShell: true }] });
  const costOf = async (...all) => describePerSuccess(await statsOf(...all));
  expect(await costOf(paid(1), paid(2), { state: "failed", ...paid(3) })).toBe("$3.00 · 1.5K tokens");
  expect(await costOf(...Array(200).fill(paid(1)), { state: "failed", ...paid(200) })).toBe(
    "$2.00 · 1K tokens",
  );
  expect(await costOf(paid(1), { spent: [{}] })).toBe("$0.50+ · 500+ tokens");
  expect(await costOf({ spent: [{}] })).toBe("cost unknown · tokens unknown");
  expect(await costOf({ state: "failed", ...paid(3) })).toBe("no run has succeeded");
});
