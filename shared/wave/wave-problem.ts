import { MusterError } from "../error.ts";
import { named } from "../text.ts";
import type { PlanProblem } from "./wave-plan.ts";

const ROWS_NAMED = 8;
const PROBLEMS_TOLD = 10;

export const describeProblem = ({ rows, message }: PlanProblem) =>
  rows ? `${rows.length > 1 ? "Rows" : "Row"} ${named(rows, ROWS_NAMED)}: ${message}` : message;

export function refusePlan(problems: PlanProblem[]) {
  const all = problems.filter(({ isNote }) => !isNote).map(describeProblem);
  const more = all.length > PROBLEMS_TOLD ? [`And ${all.length - PROBLEMS_TOLD} more.`] : [];
  if (all.length > 0) throw new MusterError("invalid", [...all.slice(0, PROBLEMS_TOLD), ...more].join("\n"));
}
