import { named } from "../../../shared/text.ts";
import type { PlanProblem } from "../../../shared/wave/wave-plan.ts";
import { ProblemList } from "../../combos/ProblemList.tsx";

const ROWS_NAMED = 8;

/** Where the row is in sight, only a note on several rows names them: it is about how they meet. */
export function PlanProblems(props: { of: PlanProblem[]; namesRows?: boolean }) {
  const placed = ({ rows = [], message, isNote }: PlanProblem) => {
    const isNamed = props.namesRows || (isNote && rows.length > 1);
    return { message, isNote, step: isNamed ? named(rows, ROWS_NAMED) : undefined };
  };
  return <ProblemList of={props.of.map(placed)} namesSteps />;
}
