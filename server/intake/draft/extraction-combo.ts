import { isDeepStrictEqual } from "node:util";
import shippedFile from "../../../combos/draft-a-request.json";
import { type AgentStep, Combo } from "../../../shared/combo.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import type { Place } from "../../config/place.ts";
import { COMBOS, findSaved } from "../../config/saved.ts";
import { variablesIn } from "../../runs/prompts/variables.ts";

const SHIPPED = parse(Combo, shippedFile, "The combo that drafts a request");

/** None of these gives the agent more to see or do. */
const FREE: string[] = [
  "name",
  "prompt",
  "schema",
  "model",
  "minutes",
  "tailChars",
] satisfies (keyof AgentStep)[];

/** How a copy departs from the one read-only step in an empty folder. */
function departuresOf({ steps: [step, ...more] }: Combo) {
  if (step?.kind !== "agent" || more.length > 0) return ["its steps"];
  const [own, shipped]: Record<string, unknown>[] = [step, { ...SHIPPED.steps[0] }];
  const keys = [...new Set([...Object.keys(step), ...Object.keys(shipped ?? {})])];
  const inputs = SHIPPED.inputs?.map(({ name }) => name) ?? [];
  const used = variablesIn(step.prompt ?? "");
  return [
    ...keys.flatMap((key) =>
      FREE.includes(key) || isDeepStrictEqual(own?.[key], shipped?.[key]) ? [] : `"${key}"`,
    ),
    ...used.flatMap((name) => (inputs.includes(name) ? [] : `the prompt to use {{${name}}}`)),
    ...(used.includes("source") ? [] : ["the prompt to leave out {{source}}"]),
    ...(step.schema ? [] : ["the step to have no schema"]),
  ];
}

/** The shipped combo, or a copy that has changed only its words and limits. */
export function extractionCombo(place: Place): Combo {
  const combo = findSaved(place, COMBOS, SHIPPED.name);
  const departures = departuresOf(combo);
  if (departures.length === 0) return { ...combo, inputs: SHIPPED.inputs };
  throw new MusterError(
    "refused",
    `Your copy of the combo "${SHIPPED.name}" changes ${departures.join(" and ")}. A request is untrusted, so only the prompt's words, the schema, the model and the limits may differ. Undo that, or delete the copy.`,
  );
}
