import { Show } from "solid-js";
import { createRun } from "../runs/run.ts";
import { Grilling } from "./Grilling.tsx";

/** Lies over a tile's terminal while its agent waits for a decision. */
export function TileGrilling(props: { run: string; agent: string; isActive: boolean }) {
  const fetched = createRun(props.run);
  const asking = () => {
    const run = fetched.value();
    return run?.attempts.some(({ agent, question }) => question && agent === props.agent) && run;
  };
  return (
    <Show when={asking()}>
      {(run) => (
        <div class="tile-grilling">
          <Grilling run={run()} isTileActive={props.isActive} />
        </div>
      )}
    </Show>
  );
}
