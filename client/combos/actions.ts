import { membersOf, type Step } from "../../shared/combo.ts";
import type { ShortcutId } from "../commands/shortcuts.ts";
import { type Choice, openPicker } from "../ui/Picker.tsx";
import type { Builder } from "./builder.ts";
import { canStandBeside, type Place, placeOf } from "./edits.ts";
import { openPreview } from "./Preview.tsx";

function besideAt({ steps }: Builder, step: Step, index: number): Place | undefined {
  const other = steps()[index];
  return other && canStandBeside(step, other) ? { index, member: membersOf(other).length } : undefined;
}

/** After the chosen step or beside it, and at the end if none is chosen. */
export function addNearChosen(builder: Builder, step: Step, isBeside: boolean) {
  const { index } = placeOf(builder.steps(), builder.chosen()?.name) ?? { index: builder.steps().length - 1 };
  builder.add(step, (isBeside && besideAt(builder, step, index)) || { index: index + 1 });
}

/** Puts the keyboard in the inspector: in the name, or else in the text that matters most. */
export function focusInspector(isName = false) {
  const name = document.querySelector<HTMLInputElement>(".inspector input");
  const text = document.querySelector<HTMLElement>(".inspector > .field textarea");
  if (text && !isName) return text.focus();
  name?.focus();
  name?.select();
}

/** What can be done to a step where it stands. Its menu and its keys are both this list. */
export function actionsOn(builder: Builder, step: Step): Choice[] {
  const { index = 0, member } = placeOf(builder.steps(), step.name) ?? {};
  const row = membersOf(builder.steps()[index] ?? step).length;
  const last = builder.steps().length - 1;
  const move = (label: string, shortcut: ShortcutId, place: Place | false | undefined) =>
    place && { label, shortcut, act: () => builder.move(step, place) };
  const moves =
    member === undefined
      ? [
          move("Move up", "combos.move-up", index > 0 && { index: index - 1 }),
          move("Move down", "combos.move-down", index < last && { index: index + 2 }),
          move("Run beside the step above", "combos.move-left", besideAt(builder, step, index - 1)),
          move("Run beside the step below", "combos.move-right", besideAt(builder, step, index + 1)),
        ]
      : [
          move("Move out, above the group", "combos.move-up", { index }),
          move("Move out, below the group", "combos.move-down", { index: index + 1 }),
          move("Move left", "combos.move-left", member > 0 && { index, member: member - 1 }),
          move("Move right", "combos.move-right", member < row - 1 && { index, member: member + 2 }),
        ];
  const next = member === undefined ? { index: index + 1 } : { index, member: member + 1 };

  const actions: (Choice | false | undefined)[] = [
    { label: "Rename", shortcut: "combos.rename", act: () => focusInspector(true) },
    { label: "Duplicate", shortcut: "combos.duplicate", act: () => builder.add(step, next) },
    step.kind === "agent" && {
      label: "Preview the prompt",
      shortcut: "combos.preview",
      act: () => openPreview(builder, step.name),
    },
    ...moves,
    move("Move to the start", "combos.move-first", index > 0 && { index: 0 }),
    move("Move to the end", "combos.move-last", index < last && { index: last + 1 }),
    step.kind === "parallel" && {
      label: "Ungroup",
      shortcut: "combos.ungroup",
      act: () => builder.ungroup(step),
    },
    { label: "Remove", shortcut: "page.delete", act: () => builder.remove(step) },
  ];
  return actions.flatMap((action) => action || []);
}

export function openActions(builder: Builder, step: Step, anchor: Element | null) {
  builder.choose(step.name);
  openPicker({ title: step.name, choices: actionsOn(builder, step), anchor });
}
