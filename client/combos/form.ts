import * as v from "valibot";
import { Combo, type Fixer, type Problem, type Step, TAIL_CHARS } from "../../shared/combo.ts";
import { MusterError } from "../../shared/error.ts";
import { capitalized } from "../../shared/text.ts";

/** A schema that is not yet JSON is held under this key, so that it is undone and kept like any other edit. */
export const UNFINISHED = "muster:unfinished";

function isEmpty(value: unknown) {
  if (typeof value === "string") return value.trim() === "";
  return Array.isArray(value) ? value.length === 0 : value === undefined;
}

const filled = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Fields;

/** Beside a preset, an empty prompt and `headless: false` say something: they override it. */
function tidySettings<Settings extends Fixer | Step>(settings: Settings): Settings {
  const { preset, prompt, headless, tailChars } = settings as Fixer;
  const tidied = filled({
    ...settings,
    headless: headless || (preset ? headless : undefined),
    tailChars: tailChars === TAIL_CHARS ? undefined : tailChars,
  });
  return preset && prompt !== undefined ? { ...tidied, prompt } : tidied;
}

function tidyStep<Kind extends Step>(step: Kind): Kind {
  const next: Step = tidySettings<Step>(step);
  const { onFail } = next;
  if (onFail) next.onFail = filled({ ...onFail, fix: onFail.fix && tidySettings(onFail.fix) });
  if (next.kind === "check")
    return filled({ ...next, paths: next.paths?.filter((path) => path.trim()) }) as Kind;
  if (step.kind === "parallel") return { ...next, steps: step.steps.map(tidyStep) } as Kind;
  return next as Kind;
}

/** Without the fields that are empty or say what holds anyway. */
export function tidy({ name, steps, inputs, budget, ...rest }: Combo): Combo {
  const limits = filled(budget ?? {});
  return {
    name,
    ...filled({
      ...rest,
      // An empty default stays, since it makes the input optional.
      inputs: inputs?.map(({ label, ...input }) => ({ ...input, ...filled({ label }) })),
      budget: Object.keys(limits).length > 0 ? limits : undefined,
    }),
    steps: steps.map(tidyStep),
  };
}

const LABELS: Record<string, string> = {
  minutes: "time limit",
  tailChars: "tail length",
  maxKb: "largest diff",
};

function problemOf(issue: v.BaseIssue<unknown>): Problem {
  const path = issue.path ?? [];
  const step = path.findLast((_, at) => path[at - 1]?.key === "steps")?.value as Step | undefined;
  const field = String(path.findLast(({ key }) => typeof key === "string")?.key);
  const ranges: Record<string, string> = {
    min_value: `it must be at least ${issue.requirement}`,
    max_value: `it must be at most ${issue.requirement}`,
    integer: "it must be a whole number",
  };
  const label = path[0]?.key === "budget" ? `budget in ${field}` : (LABELS[field] ?? field);
  return { step: step?.name, message: `${capitalized(label)}: ${ranges[issue.type] ?? issue.message}.` };
}

const unfinishedIn = (step: Step): Problem[] => {
  if (step.kind === "parallel") return step.steps.flatMap(unfinishedIn);
  const isUnfinished = step.kind === "agent" && step.schema?.[UNFINISHED] !== undefined;
  return isUnfinished ? [{ step: step.name, message: "Data schema: it is not a JSON object." }] : [];
};

export type Form = { valid?: Combo; problems: Problem[] };

/** The combo as its file would have it, or what keeps it from being written. */
export function formOf(combo: Combo): Form {
  const result = v.safeParse(Combo, tidy(combo), { abortPipeEarly: true });
  const problems = [...(result.issues ?? []).map(problemOf), ...combo.steps.flatMap(unfinishedIn)];
  return { valid: result.success && problems.length === 0 ? result.output : undefined, problems };
}

export function validOf({ valid, problems }: Form) {
  if (valid) return valid;
  const causes = problems.slice(0, 3).map(({ step, message }) => (step ? `${message} (${step})` : message));
  throw new MusterError("invalid", `Mend this first. ${causes.join(" ")}`);
}
