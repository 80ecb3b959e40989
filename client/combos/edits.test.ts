import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { type AgentStep, Combo, everyStep, membersOf, type Step } from "../../shared/combo.ts";
import { copyFor, placed, without } from "./edits.ts";
import { formOf, tidy } from "./form.ts";
import { renameInput, renameStep } from "./references.ts";

const agent = (name: string, fields: Partial<AgentStep> = {}): AgentStep => ({
  kind: "agent",
  name,
  ...fields,
});
const tidied = (steps: Step[]) => tidy({ name: "Combo", steps }).steps;

test("no series of moves loses a step, repeats one or makes a combo that cannot be saved", () => {
  const start: Step[] = [agent("a"), agent("Group"), { kind: "approval", name: "c" }, agent("d"), agent("e")];
  const place = fc.record({ index: fc.nat(5), member: fc.option(fc.nat(3), { nil: undefined }) });
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), place), { maxLength: 30, size: "max" }), (moves) => {
      let steps = start;
      for (const [pick, to] of moves) {
        const all = everyStep(steps);
        steps = placed(steps, all[pick % all.length] as Step, to);
      }
      expect(steps.flatMap(membersOf).toSorted((a, b) => (a.name < b.name ? -1 : 1))).toEqual(
        start.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
      );
      expect(steps.every((step) => step.kind !== "parallel" || step.steps.length > 1)).toBe(true);
      expect(v.is(Combo, { name: "Combo", steps })).toBe(true);
    }),
  );
});

test("a group of one stays while it has settings, or a step goes back to it", () => {
  const [a, b] = [agent("a"), agent("b")];
  const group: Step = { kind: "parallel", name: "g", steps: [a, b] };
  expect(without([group], b)).toEqual([a]);
  expect(without([{ ...group, when: "go" }], b)).toEqual([{ ...group, when: "go", steps: [a] }]);
  expect(without([group, agent("c", { onFail: { from: "g", rounds: 1 } })], b)[0]).toEqual({
    ...group,
    steps: [a],
  });
});

test("a rename reaches whatever names the step, and nothing else", () => {
  const chain = (name: string): Step[] => [
    agent(name),
    agent("Plan.v2"),
    { kind: "action", name: "Verify", action: "verify-quotes", input: `steps.${name}.data` },
    {
      kind: "approval",
      name: "Ask",
      prompt: `{{ steps.${name}.summary }}`,
      when: `steps.${name}.data.risky`,
    },
    {
      kind: "parallel",
      name: "Both",
      steps: [agent("Each", { each: `steps.${name}.data.list` })],
      onFail: { from: name, rounds: 2, fix: { prompt: `{{steps.${name}.data.a}}` } },
    },
    agent("Others", {
      prompt: String.raw`steps.Plan.data \{{steps.Plan.data}} {{steps.Plan.v2.data}} {{steps.Plan 2.data}}`,
    }),
  ];
  expect(tidied(renameStep(chain("Plan"), "Plan", "Cost $& (a)"))).toEqual(chain("Cost $& (a)"));

  const asking = (name: string) => ({
    name: "Combo",
    inputs: [{ name }],
    steps: [agent("a", { prompt: `{{${name}}} {{topics}}`, when: name })],
  });
  expect(tidy(renameInput(asking("topic"), "topic", "area"))).toEqual(asking("area"));
});

test("the copy of a group takes free names, and goes back to itself", () => {
  const group = (name: string, ...members: string[]): Step => ({
    kind: "parallel",
    name,
    onFail: { from: name, rounds: 1 },
    steps: members.map((member) => agent(member)),
  });
  const original = group("g", "a", "a 2");
  expect(tidied([copyFor([original], original)])).toEqual([group("g 2", "a 3", "a 4")]);
});

test("a file has no empty or default fields, but keeps those that override a preset", () => {
  const nothing = { prompt: "", headless: false, model: "", tailChars: 2000 };
  const { valid } = formOf({
    name: "Combo",
    description: " ",
    budget: { tokens: undefined },
    inputs: [{ name: "optional", label: "", default: "" }],
    steps: [
      agent("own", nothing),
      agent("over", { ...nothing, preset: "p", tailChars: 0 }),
      { kind: "check", name: "paths", builtin: "only-paths", command: "", paths: ["", " "] },
    ],
  });
  expect(valid).toStrictEqual({
    name: "Combo",
    inputs: [{ name: "optional", default: "" }],
    steps: [
      agent("own"),
      agent("over", { preset: "p", prompt: "", headless: false, tailChars: 0 }),
      { kind: "check", name: "paths", builtin: "only-paths" },
    ],
  });
});
