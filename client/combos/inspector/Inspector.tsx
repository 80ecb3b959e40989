import "./inspector.css";
import Copy from "lucide-solid/icons/copy";
import Trash from "lucide-solid/icons/trash";
import { createEffect, createMemo, on, Show } from "solid-js";
import type { Step } from "../../../shared/combo.ts";
import { hintOf } from "../../commands/keymap.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { actionsOn } from "../actions.ts";
import { useBuilder } from "../builder.ts";
import { KINDS } from "../describe.ts";
import { placeOf } from "../edits.ts";
import { ProblemList } from "../ProblemList.tsx";
import { ComboFields } from "./ComboFields.tsx";
import { StepFields } from "./StepFields.tsx";

export function Inspector() {
  let pane!: HTMLElement;
  const builder = useBuilder();
  const place = () => placeOf(builder.steps(), builder.chosen()?.name);
  const act = (step: Step, label: string) =>
    actionsOn(builder, step)
      .find((action) => action.label === label)
      ?.act();
  createEffect(
    on(
      createMemo(() => builder.chosen()?.name),
      () => pane.scrollTo({ top: 0 }),
    ),
  );

  return (
    <aside ref={pane} class="pane inspector stack" aria-label="Inspector">
      <Show
        when={builder.chosen()}
        fallback={
          <>
            <h2 class="heading">Combo</h2>
            <ComboFields />
          </>
        }
      >
        {(step) => (
          <>
            <div class="heading">
              <h2 class="grow clip">
                {place()?.member === undefined ? "Step" : "In step"} {(place()?.index ?? 0) + 1} ·{" "}
                {KINDS[step().kind]}
              </h2>
              <IconButton
                label="Duplicate"
                keys={hintOf("combos.duplicate")}
                onClick={() => act(step(), "Duplicate")}
              >
                <Copy />
              </IconButton>
              <IconButton label="Remove" keys={hintOf("page.delete")} onClick={() => builder.remove(step())}>
                <Trash />
              </IconButton>
            </div>
            <StepFields step={step()} />
          </>
        )}
      </Show>
      <ProblemList of={builder.problems.of(builder.chosen()?.name)} />
    </aside>
  );
}
