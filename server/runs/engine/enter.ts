import type { Check } from "../../../shared/check.ts";
import { ownValue } from "../../../shared/collections.ts";
import { membersOf, type SingleStep, type Step } from "../../../shared/combo.ts";
import { MAX_STEPS } from "../../../shared/limits.ts";
import { headline } from "../../../shared/text.ts";
import { scriptOf } from "../../review/checks/check-config.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { rerunsFor } from "../checks/reruns.ts";
import { valueAt } from "../prompts/values.ts";
import { isEmpty, lookUp } from "../prompts/variables.ts";
import type { RunRow } from "../queries.ts";
import { addAttempt, type NewAttempt } from "./log.ts";
import type { Stage } from "./position.ts";

// How many entries of one list are worked on at once, each in a tree of its own.
const LANES_OF_A_LIST = 4;
const LABEL_CHARS = 60;

type Wanted = Omit<NewAttempt, "step" | "lane"> & { definition?: SingleStep };

const skipped = (path: string): Wanted[] => [{ state: "skipped", decision: `Skipped: ${path} is empty` }];
const NOT_CALLED_FOR: Wanted = {
  state: "skipped",
  decision: "Skipped: the change touches none of its paths",
};
const failed = (reason: string): Wanted[] => [{ state: "failed", reason }];

const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function titleOf(entry: unknown) {
  const title = lookUp(entry, ["title"]) ?? entry;
  return typeof title === "string" ? title : JSON.stringify(entry);
}

function forEachEntry(value: unknown, path: string): Wanted[] {
  const list = typeof value === "string" ? linesOf(value) : value;
  if (isEmpty(list)) return skipped(path);
  if (!Array.isArray(list)) return failed(`${path} is not a list`);
  if (list.length > MAX_STEPS)
    return failed(`${path} has ${list.length} entries, over the limit of ${MAX_STEPS}`);
  return list.map((value, at) => ({
    item: { value },
    label: `${at + 1}: ${headline(titleOf(value), LABEL_CHARS)}`,
  }));
}

function wantedFor(db: Db, run: RunRow, step: Step, member: SingleStep, due: Check[]): Wanted[] {
  const unmet = [step.when, member.when].find((path) => path && isEmpty(valueAt(db, run, path)));
  if (unmet) return skipped(unmet);
  if (member.kind === "agent" && member.each) return forEachEntry(valueAt(db, run, member.each), member.each);
  if (member.kind === "check" && member.builtin === "project-checks" && run.checks.length > 0)
    return run.checks.map((check) => ({
      label: check.name,
      definition: {
        ...member,
        builtin: undefined,
        command: scriptOf(check),
        minutes: member.minutes ?? check.minutes,
      },
      ...(!due.some(({ name }) => name === check.name) && NOT_CALLED_FOR),
    }));
  const reruns = member.kind === "action" && rerunsFor(db, run, member);
  return reruns || [{ label: ownValue(run.labels, member.name) }];
}

const spreadsOut = (member: SingleStep) => member.kind === "agent" && member.each && member.tree !== "run";

/** Writes down an attempt for each member that has none. Nothing starts yet. `due` is from `checksDue`. */
export function enter(writer: Writer, run: RunRow, { step, attempts }: Stage, due = run.checks) {
  let firstLane = 0;
  for (const member of membersOf(step)) {
    const lanes = spreadsOut(member) ? LANES_OF_A_LIST : 1;
    const isBlind = step.kind === "parallel" || lanes > 1;
    const isEntered = attempts.some((attempt) => attempt.step === member.name);
    for (const [at, { definition, ...wanted }] of (isEntered
      ? []
      : wantedFor(writer.db, run, step, member, due)
    ).entries())
      addAttempt(writer, run, definition ?? member, {
        ...wanted,
        step: member.name,
        lane: firstLane + (at % lanes),
        isBlind,
      });
    firstLane += lanes;
  }
}
