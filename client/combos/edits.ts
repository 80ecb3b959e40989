import { everyStep, type Member, membersOf, type ParallelStep, type Step } from "../../shared/combo.ts";
import { isReferredTo, renameStep } from "./references.ts";

/** Before the step at `index`; with `member`, side by side with that step, before that member of it. */
export type Place = { index: number; member?: number };

export function freeName(wanted: string, taken: { name: string }[], gap = " ") {
  const names = new Set(taken.map(({ name }) => name.toLowerCase()));
  if (!names.has(wanted.toLowerCase())) return wanted;
  const stem = wanted.replace(/ \d{1,3}$/, "");
  let count = 2;
  while (names.has(`${stem}${gap}${count}`.toLowerCase())) count++;
  return `${stem}${gap}${count}`;
}

const canBeMember = (step: Step): step is Member => step.kind !== "parallel" && step.kind !== "approval";

export const canStandBeside = (step: Step, other: Step | undefined) =>
  canBeMember(step) && other !== undefined && other !== step && other.kind !== "approval";

export function placeOf(steps: Step[], name: string | undefined): Place | undefined {
  for (const [index, step] of steps.entries()) {
    if (step.name === name) return { index };
    const member = membersOf(step).findIndex((member) => member.name === name);
    if (member >= 0) return { index, member };
  }
}

export const replaced = (steps: Step[], step: Step): Step[] =>
  steps.map((old) => {
    if (old.name === step.name) return step;
    if (old.kind !== "parallel" || !canBeMember(step)) return old;
    const member = old.steps.findIndex(({ name }) => name === step.name);
    return member < 0 ? old : { ...old, steps: old.steps.with(member, step) };
  });

/** A group that is left with one step gives way to it, unless the group itself has settings or is named. */
export const without = (steps: Step[], step: Step): Step[] =>
  steps.flatMap((old): Step[] => {
    if (old === step) return [];
    if (old.kind !== "parallel" || !old.steps.some((member) => member === step)) return [old];
    const left = old.steps.filter((member) => member !== step);
    const stays =
      left.length > 1 || (left.length > 0 && (old.when || old.onFail || isReferredTo(steps, old.name)));
    return stays ? [{ ...old, steps: left }] : left;
  });

/** Puts a new step at the place, or moves one of the chain's there. */
export function placed(steps: Step[], step: Step, { index, member }: Place): Step[] {
  const [there, arriving] = [steps[index], { ...step }];
  if (member === undefined) return without(steps.toSpliced(index, 0, arriving), step);
  if (!there || there.kind === "approval" || there === step || !canBeMember(arriving)) return steps;
  const group: ParallelStep =
    there.kind === "parallel"
      ? there
      : { kind: "parallel", name: freeName("Group", [...everyStep(steps), step]), steps: [there] };
  return without(steps.with(index, { ...group, steps: group.steps.toSpliced(member, 0, arriving) }), step);
}

/** A copy under names that are free. What it says of itself, it says of the copy. */
export function copyFor(steps: Step[], step: Step): Step {
  let copies = [{ ...step }];
  const taken: { name: string }[] = everyStep(steps);
  for (const { name } of everyStep([step])) {
    const free = freeName(name, taken);
    taken.push({ name: free });
    copies = renameStep(copies, name, free);
  }
  return copies[0] ?? step;
}

export const ungrouped = (steps: Step[], group: Step) =>
  steps.flatMap((step): Step[] => (step === group ? membersOf(step) : [step]));
