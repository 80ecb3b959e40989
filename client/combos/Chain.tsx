import "./chain.css";
import ArrowDown from "lucide-solid/icons/arrow-down";
import Play from "lucide-solid/icons/play";
import { createMemo, For, Show } from "solid-js";
import type { Step } from "../../shared/combo.ts";
import { useProject } from "../api/project.ts";
import { Keys } from "../commands/Keys.tsx";
import { hintOf } from "../commands/keymap.ts";
import { Problem } from "../ui/action.tsx";
import { stamp } from "../ui/stamp.ts";
import { describeBudget } from "./BudgetFields.tsx";
import { useBuilder } from "./builder.ts";
import { handoffOf } from "./describe.ts";
import type { StepDrag } from "./drag.ts";
import { canStandBeside } from "./edits.ts";
import { ProblemList } from "./ProblemList.tsx";
import { StepCard, Tags } from "./StepCard.tsx";

const Down = stamp(ArrowDown);

/** The combo itself, as the card that its chain hangs from. */
function Start() {
  const { combo, isChosen, goTo, problems } = useBuilder();
  const tags = () => [
    ...(combo().inputs ?? []).map(({ name }) => `{{${name}}}`),
    ...(describeBudget(combo().budget) ? [`budget ${describeBudget(combo().budget)}`] : []),
  ];
  return (
    <div class="card start" classList={{ chosen: isChosen(undefined) }}>
      <div class="line">
        <Play />
        <button
          type="button"
          class="cover grow clip"
          aria-label="Start: the combo's settings"
          aria-current={isChosen(undefined)}
          tabindex={isChosen(undefined) ? 0 : -1}
          onClick={() => goTo()}
        >
          <b>Start</b> <span class="dim">name, inputs and budget</span>
        </button>
      </div>
      <Show when={combo().description?.trim()}>{(text) => <p class="description dim">{text()}</p>}</Show>
      <Tags of={tags()} />
      <ProblemList of={problems.of()} />
      <Problem>{problems.error()}</Problem>
    </div>
  );
}

function Row(props: { name: string; index: number; drag: StepDrag }) {
  const project = useProject();
  const builder = useBuilder();
  const step = createMemo(() => builder.step(props.name));
  const before = createMemo(() => builder.steps()[props.index - 1]);
  const isOver = (member?: number) => props.drag.isTarget({ index: props.index, member });
  const handoff = (from?: Step, to?: Step) => from && to && handoffOf(project, from, to);
  const takesPartner = () => {
    const dragged = props.drag.dragged();
    return dragged && step()?.kind !== "parallel" && canStandBeside(dragged, step());
  };

  return (
    <li data-index={props.index}>
      <p class="handoff dim" classList={{ over: isOver() }}>
        <Show when={!isOver()} fallback={<span class="clip">Drop {props.drag.dragged()?.name} here</span>}>
          <Down /> <span class="clip">{handoff(before(), step())}</span>
        </Show>
      </p>
      <div class="seat">
        <StepCard {...props} />
        <Show when={takesPartner()}>
          <p class="beside" classList={{ over: isOver(0) || isOver(1), left: isOver(0) }}>
            Side by side
          </p>
        </Show>
      </div>
    </li>
  );
}

export function Chain(props: { drag: StepDrag }) {
  const { steps } = useBuilder();
  const isOverEnd = () => props.drag.isTarget({ index: steps().length });
  return (
    <section class="chain" aria-label="Steps" data-scrolls="y">
      <Start />
      <ol>
        <For each={steps().map(({ name }) => name)}>
          {(name, index) => <Row name={name} index={index()} drag={props.drag} />}
        </For>
      </ol>
      <p class="drop" classList={{ over: isOverEnd() }}>
        <Show when={!isOverEnd()} fallback={`Drop ${props.drag.dragged()?.name} here`}>
          {steps().length === 0 ? "Drag the first step here" : "Drag the next step here"}
          <Show when={hintOf("page.search")}>
            , or press <Keys of="page.search" />
          </Show>
          <Show when={steps().length < 2}>
            <small>
              Each step starts when the one before has succeeded, and gets its evidence. Drop one beside
              another to run both at once.
            </small>
          </Show>
        </Show>
      </p>
    </section>
  );
}
