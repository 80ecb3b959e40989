import type { Check } from "../../shared/check.ts";
import type { CheckRun, CheckRunStep, Judgement, StandingVerdict } from "../../shared/check-run.ts";
import type { Look } from "../ui/State.tsx";

/** One line of the panel. `agent` is the terminal of a command that has given no verdict. */
export type VerdictLine = {
  name: string;
  look: Look;
  check?: Check;
  verdict?: StandingVerdict;
  agent?: string;
};

export const isUnderWay = (run: CheckRun | undefined) => run?.endedAt === null;

const NOT_RUN: Look = { tone: "waiting", word: "Not run" };
const NOT_CALLED_FOR: Look = { tone: "ended", word: "Not called for" };

export function wordOf({ kind, passed }: StandingVerdict) {
  if (kind === "check") return passed ? "Passed" : "Failed";
  return passed ? "Approved" : "Rejected";
}

const STALE: Look = { tone: "stalled", word: "Stale" };
export const isStale = ({ look }: VerdictLine) => look === STALE;

function lookOf(verdict: StandingVerdict, { code, checks }: Judgement, isMerged: boolean): Look {
  const { kind, passed, stale, tree } = verdict;
  // These stand while the files do. A review is not repeated on a new base, where the checks vouch for it.
  const isOfFiles =
    isMerged ||
    (kind !== "check" && !passed) ||
    (kind === "reviewer" && checks.some(({ isCalledFor }) => isCalledFor));
  return stale && !(isOfFiles && tree === code.tree)
    ? STALE
    : { tone: passed ? "ok" : "error", word: wordOf(verdict) };
}

/** The checks in the config's order, then the other verdicts, by a key that stays while a line changes. */
export function linesOf(judgement: Judgement, isMerged: boolean) {
  const { checks, verdicts, run } = judgement;
  const lines = new Map<string, VerdictLine>();
  const open =
    run && isUnderWay(run) && !run.outcome ? run.steps.filter(({ passed }) => passed === undefined) : [];
  const progressOf = (step: CheckRunStep) => ({
    look: step.agent
      ? ({ tone: "working", word: "Running" } as const)
      : ({ tone: "waiting", word: "Queued" } as const),
    agent: step.agent,
  });

  const setup = run?.steps.find(({ isSetup }) => isSetup);
  if (setup && (open.includes(setup) || setup.passed === false)) {
    const failed = setup.passed === false && { look: { tone: "error", word: "Failed" } as const };
    lines.set("setup", { name: setup.name, check: setup, ...progressOf(setup), ...failed });
  }
  for (const check of checks)
    lines.set(`check ${check.name}`, {
      name: check.name,
      check,
      look: check.isCalledFor ? NOT_RUN : NOT_CALLED_FOR,
    });
  for (const verdict of verdicts) {
    const key = `${verdict.kind} ${verdict.by}`;
    const line = lines.get(key);
    // What a check once said is of no interest if it is no longer asked.
    const isAsked = verdict.evidence.isRerun || (line && line.look !== NOT_CALLED_FOR);
    if (verdict.kind === "check" && verdict.stale && !isAsked) continue;
    lines.set(key, {
      ...line,
      name: verdict.kind === "person" ? "You" : verdict.by,
      verdict,
      look: lookOf(verdict, judgement, isMerged),
    });
  }
  for (const step of open.filter(({ isSetup }) => !isSetup))
    lines.set(`check ${step.name}`, {
      name: step.name,
      check: lines.get(`check ${step.name}`)?.check ?? step,
      ...progressOf(step),
    });
  return lines;
}
