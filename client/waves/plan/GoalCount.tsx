import { Show } from "solid-js";
import { GOAL_LIMIT } from "../../../shared/wave/wave-goal.ts";
import { Mark } from "../../ui/State.tsx";

const figure = (count: number) => count.toLocaleString("en");

export function GoalCount(props: { length: number; isBrief?: boolean }) {
  const excess = () => props.length - GOAL_LIMIT + 1;
  return (
    <span class="state goal-count" data-tone={excess() > 0 ? "error" : "waiting"}>
      <Show when={excess() > 0}>
        <Mark tone="error" />
      </Show>
      {figure(props.length)}
      <Show when={!props.isBrief}>
        {` of ${figure(GOAL_LIMIT)}`}
        {excess() > 0 && `, ${figure(excess())} too many`}
      </Show>
    </span>
  );
}
