import { MUSTER } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import { watchForSleep } from "../../agents/sleep.ts";
import { activeRunIds } from "../queries.ts";
import { carryOut, subjectOf } from "./carry-out.ts";
import { interruptRun } from "./conclude.ts";
import { tidyTrees } from "./gather.ts";
import { leaveOutSleep } from "./log.ts";
import { type Move, nextMoves } from "./next-move.ts";
import { type Position, positionOf } from "./position.ts";

const OF_ANOTHER = "It was started by another Muster, or in another folder";
const FREES_TREES: Move["kind"][] = ["enter", "gather", "send-back", "end-run"];

/**
 * Drives a project's runs. It keeps nothing that a restart would lose: `wake` reads all from the store.
 * The store's poll wakes it too, for a wait that ends by the clock and for a move that threw.
 */
export function createEngine(project: Project, onError: (error: unknown) => void) {
  const { store } = project;
  const underWay = new Map<string, { kind: string; done: Promise<unknown>; abort: AbortController }>();
  const sleptUntil = watchForSleep(Date.now());
  let halted = false;
  let isTidy = false;

  function start(
    subject: string,
    kind: string,
    work: (signal: AbortSignal) => Promise<unknown>,
    then = () => {},
  ) {
    const earlier = underWay.get(subject);
    // An action that is no longer wanted may be slow to end by itself.
    if (earlier && earlier.kind !== kind) earlier.abort.abort();
    if (earlier || halted) return;
    const abort = new AbortController();
    const done = work(abort.signal)
      .finally(() => underWay.delete(subject))
      .then(then)
      .catch(onError);
    underWay.set(subject, { kind, done, abort });
  }

  /** No time limit is judged until a sleep has been taken off the attempts' time. */
  function isWaking(now: number) {
    const sleptMs = sleptUntil(now);
    if (sleptMs)
      start("sleep", "wake", () => store.write(MUSTER, (writer) => leaveOutSleep(writer, sleptMs)));
    return underWay.has("sleep");
  }

  function drive(position: Position) {
    const now = Date.now();
    if (isWaking(now)) return;
    const { id, driver } = position.run;
    if (driver !== project.id) {
      return start(id, "interrupt", () =>
        store.write(MUSTER, (writer) => interruptRun(writer, positionOf(writer.db, id), OF_ANOTHER)),
      );
    }
    for (const move of nextMoves(position, now)) {
      const work = async (signal: AbortSignal) => carryOut(project, position, move, signal);
      start(subjectOf(id, move), move.kind, work, () => {
        if (FREES_TREES.includes(move.kind)) isTidy = false;
        if (!halted) drive(store.read((db) => positionOf(db, id)));
      });
    }
  }

  return {
    wake() {
      if (isWaking(Date.now())) return;
      for (const id of store.read(activeRunIds)) drive(store.read((db) => positionOf(db, id)));
      if (isTidy) return;
      start("trees", "tidy", () => {
        isTidy = true;
        return tidyTrees(project);
      });
    },
    async halt() {
      halted = true;
      for (const { abort } of underWay.values()) abort.abort();
      await Promise.all([...underWay.values()].map(({ done }) => done));
    },
  };
}
