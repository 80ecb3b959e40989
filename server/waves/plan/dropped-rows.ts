import type { DroppedRow } from "../../../shared/wave/wave-carry-over.ts";
import type { PlanProblem, WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { StoredRow } from "../queries.ts";

/** The rows with work of their own that a plan no longer has, under that id or by their branch. */
export const droppedRows = (plan: WavePlan, rows: StoredRow[]): DroppedRow[] =>
  rows.flatMap(({ key, branch, ticket, landed }) =>
    branch && !landed && !plan.rows.some(({ id, on }) => id === key || on === branch)
      ? { id: key, branch, ticket }
      : [],
  );

export const droppedNotes = (plan: WavePlan, rows: StoredRow[]): PlanProblem[] =>
  droppedRows(plan, rows).map(({ id, branch }) => ({
    message: `Row ${id} has left the plan, so its work stays on ${branch} and does not land. To go on with it, keep its id.`,
    isNote: true,
  }));
