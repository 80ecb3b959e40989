import { Show } from "solid-js";
import { createFetched } from "../api/fetched.ts";
import { useProject } from "../api/project.ts";
import { Listing } from "../ui/Listing.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { State } from "../ui/State.tsx";
import { askToMerge } from "../waves/flight/ask-to-merge.ts";
import { lookInFlight } from "../waves/flight/row-look.ts";
import { RowLink } from "../waves/flight/WaveLink.tsx";
import { fetchWave } from "../waves/requests.ts";

/** The goal of the wave's row that the work is for, and the way to merge it once it is ready. */
export function RowBrief(props: { wave: string; row: string; branch?: string | null }) {
  const project = useProject();
  const fetched = createFetched(
    () => [project.connection(), project.waves.revision(props.wave)],
    () => fetchWave(project, props.wave),
  );
  return (
    <Loaded from={fetched}>
      {(wave) => (
        <Show when={wave().rows.find(({ id }) => id === props.row)}>
          {(row) => {
            // A ticket may have other work than its row's.
            const isInFlight = () => wave().state !== "closed" && row().branch === props.branch;
            return (
              <section class="stack row-brief" aria-label="Row">
                <div class="line">
                  <span class="grow">
                    <RowLink wave={wave().id} name={wave().name} row={row().id} />
                  </span>
                  <Show when={isInFlight()}>
                    <State look={lookInFlight(row())} />
                  </Show>
                </div>
                <Show when={isInFlight() && row().state === "blocked"}>
                  <p class="words dim">{row().reason}</p>
                </Show>
                <Show when={isInFlight() && row().state === "ready"}>
                  <div class="line">
                    <button
                      type="button"
                      class="button primary"
                      onClick={() => askToMerge(project, wave(), row())}
                    >
                      Merge this row…
                    </button>
                    <small class="dim grow">Pilot first measures it on the present {wave().base}.</small>
                  </div>
                </Show>
                <details class="review-part" open>
                  <summary>Goal</summary>
                  <Listing label="Goal" text={row().goal} />
                </details>
              </section>
            );
          }}
        </Show>
      )}
    </Loaded>
  );
}
