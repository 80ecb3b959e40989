import { type Combo, everyStep, type Step } from "../../shared/combo.ts";

type Rewrite = (path: string) => string;

const VARIABLE = /(?<!\\)(\{\{\s*)([^{}\s](?:[^{}]*[^{}\s])?)(\s*\}\})/g;

const inText = (text: string | undefined, rewrite: Rewrite) =>
  text?.replace(VARIABLE, (_all, open, path, close) => open + rewrite(path) + close);

/** Rewrites each path that the step reads, and each step's name that it holds, its own among them. */
function rewritten<Kind extends Step>(step: Kind, path: Rewrite, name: Rewrite): Kind {
  const next: Step = { ...step, name: name(step.name), when: step.when && path(step.when) };
  if (next.onFail) {
    const { fix, from } = next.onFail;
    next.onFail = {
      ...next.onFail,
      from: from && name(from),
      fix: fix && { ...fix, prompt: inText(fix.prompt, path), files: fix.files && path(fix.files) },
    };
  }
  if (next.kind === "agent" || next.kind === "approval") next.prompt = inText(next.prompt, path);
  if (next.kind === "agent") next.each &&= path(next.each);
  if (next.kind === "agent") next.files &&= path(next.files);
  if (next.kind === "action") next.input &&= path(next.input);
  if (next.kind === "parallel") next.steps = next.steps.map((member) => rewritten(member, path, name));
  return next as Kind;
}

/** The steps with one of them renamed, and with whatever named it. */
export function renameStep(steps: Step[], from: string, to: string) {
  // A name may hold a dot, so a path belongs to the longest name that fits it.
  const longer = everyStep(steps).filter(({ name }) => name.startsWith(`${from}.`));
  const isOf = (path: string, name: string) => `${path}.`.startsWith(`steps.${name}.`);
  const path: Rewrite = (old) =>
    isOf(old, from) && !longer.some(({ name }) => isOf(old, name))
      ? `steps.${to}${old.slice(`steps.${from}`.length)}`
      : old;
  return steps.map((step) => rewritten(step, path, (name) => (name === from ? to : name)));
}

export function renameInput(combo: Combo, from: string, to: string): Combo {
  const swap: Rewrite = (name) => (name === from ? to : name);
  return {
    ...combo,
    inputs: combo.inputs?.map((input) => ({ ...input, name: swap(input.name) })),
    steps: combo.steps.map((step) => rewritten(step, swap, (name) => name)),
  };
}

export function isReferredTo(steps: Step[], name: string) {
  const others = steps.filter((step) => step.name !== name);
  return JSON.stringify(renameStep(others, name, `${name}'`)) !== JSON.stringify(others);
}

export type Variable = { path: string; hint: string };

function resultsOf(step: Step): Variable[] {
  if (step.kind === "parallel") return [];
  const start = `steps.${step.name}`;
  const properties = step.kind === "agent" ? step.schema?.properties : undefined;
  const hasData = step.kind === "agent" || step.kind === "action";
  return [
    { path: `${start}.summary`, hint: "Its summary" },
    ...(step.kind === "agent" ? [{ path: `${start}.questions`, hint: "Its open questions" }] : []),
    ...(hasData ? [{ path: `${start}.data`, hint: "Its data" }] : []),
    ...Object.keys(properties ?? {}).map((key) => ({
      path: `${start}.data.${key}`,
      hint: "From its schema",
    })),
  ];
}

/** What the step at this index can read of the inputs and of earlier steps, the nearest step first. */
export const pathsBefore = ({ inputs = [], steps }: Combo, index: number): Variable[] => [
  ...inputs.map(({ name, label }) => ({ path: name, hint: label || "An input" })),
  ...everyStep(steps.slice(0, index)).reverse().flatMap(resultsOf),
];
