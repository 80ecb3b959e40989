import { named } from "./text.ts";
import type { PlanProblem } from "./wave-plan.ts";

const ROWS_NAMED = 8;

export const describeProblem = ({ rows, message }: PlanProblem) =>
  rows ? `${rows.length > 1 ? "Rows" : "Row"} ${named(rows, ROWS_NAMED)}: ${message}` : message;
