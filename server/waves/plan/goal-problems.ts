import * as v from "valibot";
import type { Check } from "../../../shared/check.ts";
import { headline, named } from "../../../shared/text.ts";
import { NewTicket } from "../../../shared/ticket.ts";
import { GOAL_LIMIT, goalLength, goalText, verifyOf } from "../../../shared/wave/wave-goal.ts";
import { GRANT_EFFECTS, grantOf, STANDARD_AUTHORIZATIONS } from "../../../shared/wave/wave-grant.ts";
import type { PlanProblem, PlanRow, WavePlan } from "../../../shared/wave/wave-plan.ts";

const count = (number: number) => number.toLocaleString("en");

/** What can be told from one row's own text. `checks` are the project's, and unknown while its config is not used. */
export function goalProblems(plan: WavePlan, row: PlanRow, checks: Check[] | undefined): PlanProblem[] {
  const { outcome, authorization } = row.goal;
  const length = goalLength(goalText(plan, row, checks ?? []));
  const faults = [
    !outcome && "Its goal has no outcome. Say what is to be true when it is done.",
    checks &&
      verifyOf(row, checks).length === 0 &&
      "Nothing would verify it. Give it a verify command, or add the project's checks in Settings.",
    length >= GOAL_LIMIT &&
      `Its goal has ${count(length)} characters, and must stay under the limit of ${count(GOAL_LIMIT)}. Shorten it, or split the row.`,
    !v.is(NewTicket.entries.paths, row.paths) &&
      "Give each of its paths from the project's root, as in src/cart.",
    row.isBuilt && !row.on && 'It is marked as built, and names no branch. Give that as "on".',
  ].flatMap((message) => (message ? { rows: [row.id], message } : []));
  if (!authorization || grantOf(authorization) !== "none") return faults;
  const message = `Muster reads no leave to commit in this authorization. ${GRANT_EFFECTS.none} To allow it, write "${STANDARD_AUTHORIZATIONS.commit}"`;
  return [...faults, { rows: [row.id], message, isNote: true }];
}

export function decisionNotes({ decisions = [], rows }: WavePlan): PlanProblem[] {
  const ids = new Set(rows.map(({ id }) => id));
  return decisions.flatMap(({ question, rows: meant = [] }) => {
    const unknown = meant.filter((id) => !ids.has(id));
    const message = `The decision on "${headline(question, 60)}" is for ${named(unknown)}, and no row has such an id.`;
    return unknown.length > 0 ? { message, isNote: true } : [];
  });
}
