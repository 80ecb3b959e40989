import { everyStep } from "../../shared/combo.ts";
import { type Command, type Entry, useCommands } from "../commands/commands.ts";
import { actionsOn, focusInspector, openActions } from "./actions.ts";
import type { Builder } from "./builder.ts";
import { placeOf } from "./edits.ts";

const STEPS = { up: -1, left: -1, down: 1, right: 1, first: -Infinity, last: Infinity };
const WAYS = Object.keys(STEPS) as (keyof typeof STEPS)[];

const inChain = (target: Element) => target.matches("body, .chain *");
const nearChain = (target: Element) =>
  inChain(target) || target.matches("a, .toolbar > button:not([aria-haspopup])");
/** Text that is not part of the combo has the browser's own undo. */
const atCombo = (target: Element) => !target.closest("[type=search], [data-pending]");
/** An open list of skills, a search or a name that is half typed takes the first Escape. */
const isIdle = (target: Element) =>
  !target.closest("[data-pending], [type=search]:not(:placeholder-shown)") &&
  !target.getAttribute("aria-controls");

export function useBuilderCommands(builder: Builder) {
  function walk(by: number) {
    const names = [undefined, ...everyStep(builder.steps()).map(({ name }) => name)];
    const at = names.indexOf(builder.chosen()?.name);
    builder.goTo(names[Math.max(0, Math.min(at + by, names.length - 1))]);
  }

  function save() {
    // A name is taken when its field says that it has changed.
    const field = document.activeElement;
    if (field?.closest("[data-pending]")) field.dispatchEvent(new Event("change", { bubbles: true }));
    if (builder.draft.isChanged()) void builder.save();
  }

  const back = () =>
    builder.goTo(document.activeElement?.closest(".chain") ? undefined : builder.chosen()?.name);

  function onStep(): Entry[] {
    const step = builder.chosen();
    if (!step) return [{ shortcut: "combos.rename", isFor: inChain, act: () => focusInspector(true) }];
    const { index = 0 } = placeOf(builder.steps(), step.name) ?? {};
    const refuse = () => builder.announce(`${step.name} cannot go there, and is still step ${index + 1}`);
    return [
      ...actionsOn(builder, step).map((action) => ({
        ...action,
        isFor: action.shortcut?.startsWith("combos.move") ? nearChain : inChain,
      })),
      ...WAYS.map((way): Command => ({ shortcut: `combos.move-${way}`, isFor: nearChain, act: refuse })),
      {
        shortcut: "page.actions",
        isFor: inChain,
        act: () => openActions(builder, step, document.activeElement),
      },
    ];
  }

  useCommands(() => [
    ...WAYS.map(
      (way): Command => ({ shortcut: `page.${way}`, isFor: nearChain, act: () => walk(STEPS[way]) }),
    ),
    { shortcut: "page.open", isFor: (target) => target.matches(".cover"), act: () => focusInspector() },
    { shortcut: "page.back", inFields: true, isFor: isIdle, act: back },
    { shortcut: "page.undo", inFields: true, isFor: atCombo, act: builder.undo },
    { shortcut: "page.redo", inFields: true, isFor: atCombo, act: builder.redo },
    { shortcut: "combos.save", inFields: true, act: save },
  ]);
  useCommands(onStep, { about: () => builder.chosen()?.name });
}
