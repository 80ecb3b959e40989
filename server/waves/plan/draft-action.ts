import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { MusterError, parse } from "../../../shared/error.ts";
import { Drafted, WAVE_COMBO } from "../../../shared/grill.ts";
import { counted } from "../../../shared/text.ts";
import { PlanRow, RowGoal, WavePlan } from "../../../shared/wave/wave-plan.ts";
import { describeProblem } from "../../../shared/wave/wave-problem.ts";
import { projectConfig } from "../../config/settings.ts";
import { itemsById } from "../../record/item-queries.ts";
import type { Done, Given } from "../../runs/actions/action.ts";
import { decisionsIn } from "../../runs/prompts/questions.ts";
import { attemptsOfStep } from "../../runs/queries.ts";
import type { Db } from "../../store/database.ts";
import { sha256 } from "../../store/digest.ts";
import { wavesById } from "../queries.ts";
import { insertDraft } from "./drafts.ts";
import { goalProblems } from "./goal-problems.ts";
import { orderProblems } from "./order-problems.ts";

/** All that an agent has a say in. Any other field, such as an authorization or a mode, is dropped. */
const Proposed = v.object({
  ...v.pick(WavePlan, ["name", "description"]).entries,
  rows: v.array(
    v.object({
      ...v.pick(PlanRow, ["id", "title", "dependsOn", "paths"]).entries,
      goal: v.object(v.omit(RowGoal, ["authorization"]).entries),
    }),
  ),
  /** The rows that a decision is about. One that is not listed is about all. */
  scopes: v.optional(v.array(v.object({ decision: v.number(), rows: v.array(v.string()) })), () => []),
});

/** The decisions are the person's own words, not the agent's account of them. */
function planOf(db: Db, { run, input }: Given): WavePlan {
  const { scopes, ...proposed } = parse(Proposed, input, "The plan");
  const decisions = decisionsIn(db, run.id).flatMap((decision, at) => {
    if (itemsById(db, "decision", [decision.id])[0]?.deletedAt) return [];
    const named = scopes.flatMap((scope) => (scope.decision === at + 1 ? scope.rows : []));
    const rows = proposed.rows.map(({ id }) => id).filter((id) => named.includes(id));
    return rows.length > 0 ? { ...decision, rows } : decision;
  });
  return parse(
    WavePlan,
    { ...proposed, combo: WAVE_COMBO, base: run.base ?? undefined, decisions },
    "The plan",
  );
}

/** The draft of this step's last try, unless it is deleted. */
function earlierDraft(db: Db, { run, step }: Given) {
  const drafted = attemptsOfStep(db, run.id, step.name)
    .map(({ handoff }) => handoff?.data)
    .findLast((data) => v.is(Drafted, data));
  const [wave] = drafted ? wavesById(db, [drafted.wave]) : [];
  if (!drafted || !wave || wave.deletedAt) return undefined;
  return { drafted, wave, isUntouched: wave.state === "draft" && wave.version === drafted.version };
}

/** A later plan takes the place of the earlier one, unless a person has changed or started that. */
function keep(db: Db, given: Given, plan: WavePlan): Pick<Done, "alongside"> & { data: Drafted } {
  const digest = sha256(JSON.stringify(plan));
  const earlier = earlierDraft(db, given);
  if (earlier?.drafted.digest === digest) return { data: earlier.drafted };
  if (!earlier?.isUntouched) {
    const id = randomUUID();
    return {
      data: { wave: id, version: 1, digest },
      alongside: (writer) => insertDraft(writer, plan, { id, source: given.run.id }),
    };
  }
  const { wave } = earlier;
  const version = wave.version + 1;
  return {
    data: { wave: wave.id, version, digest },
    alongside(writer) {
      // Nothing is written then, so the engine carries the action out again.
      if (!earlierDraft(writer.db, given)?.isUntouched)
        throw new MusterError("refused", "The draft was changed while a new plan was about to replace it.");
      writer.update("wave", wave, { plan, name: plan.name, version });
    },
  };
}

/** The draft is kept even if the plan has faults. Only those that its author can mend fail the step. */
export function draftProposedWave(given: Given): Done {
  const { store } = given.project;
  const plan = store.read((db) => planOf(db, given));
  const { checks } = projectConfig(given.project);
  const faults = [...orderProblems(plan.rows), ...plan.rows.flatMap((row) => goalProblems(plan, row, checks))]
    .filter(({ isNote }) => !isNote)
    .map(describeProblem);
  return {
    ...store.read((db) => keep(db, given, plan)),
    summary: faults.join("\n") || `Drafted "${plan.name}", with ${counted(plan.rows.length, "row")}`,
    failure: faults[0],
  };
}
