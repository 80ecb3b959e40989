import { everyStep, type Step } from "../../../shared/combo.ts";

// Code in a prompt, such as {{ color: "red" }} or {{.Id}}, names no variable.
const VARIABLE = /\\\{\{|\{\{ *([\p{L}\w-]+(?:\.[^{}\n]{0,1000}?(?<! ))?) *\}\}/gu;

export const variablesIn = (text: string) => [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);

/** In one pass, so that a value that looks like a variable stays as it is. So does a variable without a value. */
export const fillVariables = (text: string, textOf: (name: string) => string | undefined) =>
  text.replace(VARIABLE, (whole, name?: string) => (name === undefined ? "{{" : (textOf(name) ?? whole)));

export const STEP_FIELDS = ["data", "summary", "questions"] as const;
export type StepPath = { step: Step; field: (typeof STEP_FIELDS)[number]; keys: string[] };

/** Reads `steps.NAME.FIELD.KEY…`. A step's name may itself hold dots. */
export function stepPath(path: string, steps: Step[]): StepPath | undefined {
  for (const step of everyStep(steps).toSorted((a, b) => b.name.length - a.name.length)) {
    const start = `steps.${step.name}.`;
    const [first, ...keys] = path.startsWith(start) ? path.slice(start.length).split(".") : [];
    const field = STEP_FIELDS.find((known) => known === first);
    if (field && (field === "data" || keys.length === 0)) return { step, field, keys };
  }
}

/** A key that is not a position is looked up in each entry of a list. */
export function lookUp(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  if (Array.isArray(value) && !/^\d+$/.test(key))
    return value.flatMap((entry) => lookUp(entry, [key, ...rest]) ?? []);
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return has ? lookUp(Reflect.get(value, key), rest) : undefined;
}

/** An input is always text, so the word counts too. */
export const isEmpty = (value: unknown) =>
  (typeof value === "string" && /^(false)?$/i.test(value.trim())) ||
  !value ||
  (typeof value === "object" && Object.keys(value).length === 0);
