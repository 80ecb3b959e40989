import type { Check } from "../../../shared/check.ts";
import { MAX_TITLE_CHARS } from "../../../shared/limits.ts";
import { headline, oneLine } from "../../../shared/text.ts";
import type { LeftRow } from "../../../shared/wave/wave-carry-over.ts";
import { GOAL_LIMIT, goalLength, goalText } from "../../../shared/wave/wave-goal.ts";
import type { PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";

/** `on` is its branch, where that has work. */
export type Leftover = Pick<LeftRow, "id" | "ticket" | "run" | "state" | "cause" | "reason"> &
  Pick<PlanRow, "on" | "isBuilt">;

const LAST_TIME = "In the last wave: ";
const MOST_CHARS = 400;
// Less than this tells nothing.
const FEWEST_CHARS = 20;

/** "Drafts", "Drafts (2)", "Drafts (3)" */
function nextName(name: string) {
  const [, stem = name, day = 1] = /^(.*) \((\d{1,3})\)$/s.exec(name) ?? [];
  const suffix = ` (${Number(day) + 1})`;
  return stem.slice(0, MAX_TITLE_CHARS - suffix.length) + suffix;
}

function whatHappened({ run, state, reason }: Leftover) {
  if (!run) return undefined;
  // Its reason would speak of the merge authorization, which no worker is told of.
  return state === "ready" || state === "landing" ? "it passed, and had not landed yet." : reason;
}

/** The line takes the place of an earlier wave's, and gets only the room that the person's words leave. */
function withLastTime(plan: WavePlan, row: PlanRow, happened: string, checks: Check[]): PlanRow {
  const own = (row.goal.context ?? "").split("\n").filter((line) => !line.startsWith(LAST_TIME));
  const saying = (words: string) => ({
    ...row,
    goal: { ...row.goal, context: `${own.join("\n").trim()}\n${LAST_TIME}${words}`.trimStart() },
  });
  const room = Math.min(MOST_CHARS, GOAL_LIMIT - 1 - goalLength(goalText(plan, saying(""), checks)));
  return room < FEWEST_CHARS ? row : saying(headline(oneLine(happened), room));
}

/** The plan for what a wave has left. */
export function nextPlan(plan: WavePlan, left: Leftover[], checks: Check[]): WavePlan {
  const carried = new Map(left.map((row) => [row.id, row]));
  const stillOpen = (ids: string[]) => ids.filter((id) => carried.has(id));
  const decisions = plan.decisions
    ?.map((decision) => ({ ...decision, rows: decision.rows && stillOpen(decision.rows) }))
    .filter(({ rows }) => rows?.length !== 0);
  const next = { ...plan, name: nextName(plan.name), decisions };
  const rows = plan.rows.flatMap((planned) => {
    const leftover = carried.get(planned.id);
    if (!leftover) return [];
    const { ticket, on, isBuilt } = leftover;
    const row = {
      ...planned,
      dependsOn: stillOpen(planned.dependsOn),
      ticket: ticket ?? undefined,
      on,
      isBuilt,
    };
    const happened = whatHappened(leftover);
    return happened ? withLastTime(next, row, happened, checks) : row;
  });
  return { ...next, rows };
}
