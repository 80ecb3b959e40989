import { stringify as toYaml } from "yaml";
import type { Step } from "../../../shared/combo.ts";
import { quoted } from "../../agents/briefing.ts";
import type { Db } from "../../store/database.ts";
import { type AttemptRow, attemptsOfStep, type RunRow } from "../queries.ts";
import { lookUp, type StepPath, stepPath } from "./variables.ts";

function fieldOf({ handoff, reason }: AttemptRow, field: StepPath["field"]) {
  if (field === "data") return handoff?.claim?.data ?? handoff?.data;
  if (field === "questions") return handoff?.claim?.questions;
  return handoff?.claim?.summary ?? handoff?.ruling?.note ?? handoff?.tail?.text ?? reason;
}

/** A group's value has one entry for each member, and a repeated step's one for each item. */
function ofStep(db: Db, run: RunRow, step: Step, field: StepPath["field"]): unknown {
  if (step.kind === "parallel")
    return Object.fromEntries(step.steps.map((member) => [member.name, ofStep(db, run, member, field)]));
  const all = attemptsOfStep(db, run.id, step.name);
  const standing = all.filter(({ isSuperseded }) => !isSuperseded);
  // A fixer reads the steps that its round has just replaced.
  const read = standing.length > 0 ? standing : all.filter(({ id }) => run.sentBackBy.includes(id));
  const values = read.filter(({ state }) => state !== "skipped").map((attempt) => fieldOf(attempt, field));
  return ("each" in step && step.each) || values.length > 1 ? values : values[0];
}

/** What a path such as `steps.NAME.data.list`, `item` or an input's name stands for in a run. */
export function valueAt(db: Db, run: RunRow, path: string, item?: AttemptRow["item"]) {
  const found = stepPath(path, run.combo.steps);
  if (found) return lookUp(ofStep(db, run, found.step, found.field), found.keys);
  return lookUp({ ...run.inputs, item: item?.value }, path.split("."));
}

const isListOfTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((entry) => typeof entry === "string");

export function asText(value: unknown) {
  if (value === undefined || value === null) return "(nothing)";
  if (isListOfTexts(value)) return value.map((entry) => `- ${entry}`).join("\n");
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

/** For a person, who reads YAML more easily than JSON. */
export const asOutline = (value: unknown) =>
  typeof value === "object" && value !== null ? toYaml(value, { lineWidth: 0 }).trimEnd() : asText(value);

/** What an agent wrote is set off in a block, so that it cannot pass for the user's words. */
export const asEvidence = (value: unknown) => quoted("value", asText(value));
