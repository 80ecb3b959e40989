import "./flight/flight.css";
import { createMemo, createSignal, For, Index, Show } from "solid-js";
import * as v from "valibot";
import type { Wave, WaveRow } from "../../shared/wave/wave.ts";
import { holdersOf } from "../../shared/wave/wave-carry-over.ts";
import { phasesOf } from "../../shared/wave/wave-graph.ts";
import { keepInAddress } from "../ui/address.ts";
import { settled } from "../ui/settled.ts";
import { createStored } from "../ui/stored.ts";
import { showError } from "../ui/toasts.tsx";
import { FlightHeader } from "./flight/FlightHeader.tsx";
import { FlightRow } from "./flight/FlightRow.tsx";
import { useRowKeys } from "./flight/keys.ts";
import { isStanding, lookInFlight } from "./flight/row-look.ts";
import { RowGraph } from "./RowGraph.tsx";

const FIELDS = ["State", "Row", "Goal", "Worktree", "Pull request", "Review", "Landed"];
const COLUMNS = ["state", "row", "goal", "worktree", "pull", "review", "landed", "tools"];

const hasGraph = createStored("wave.graph", v.boolean(), false);

/** A changed plan may have a cycle, whose rows come last. */
function phasesShown(rows: WaveRow[]) {
  const phases = phasesOf(rows);
  const placed = new Set(phases.flat());
  const rest = rows.map(({ id }) => id).filter((id) => !placed.has(id));
  return rest.length > 0 ? [...phases, rest] : phases;
}

/** A wave under way. */
export function Flight(props: { wave: Wave }) {
  let page!: HTMLElement;
  const show = useRowKeys(() => page);
  const [chosen, setChosen] = createSignal<string>();
  const byId = createMemo(() => new Map(props.wave.rows.map((row) => [row.id, row])));
  keepInAddress({
    shown: () => ({ row: chosen(), view: hasGraph.value() ? "graph" : undefined }),
    show({ row, view }) {
      // Without it in the address, this browser's last choice holds.
      if (view === "graph") hasGraph.set(true);
      setChosen(byId().has(row ?? "") ? row : undefined);
      if (row && byId().has(row)) show(row);
      else if (row) showError(`This wave has no row ${row}.`);
    },
  });
  const phases = settled(() => phasesShown(props.wave.rows));
  const holders = createMemo(() => holdersOf(props.wave.rows));
  const heldBy = (id: string) =>
    (holders().get(id) ?? []).filter((other) => isStanding(byId().get(other) ?? { state: "landed" }));
  const holds = ({ id }: WaveRow) => [...holders()].flatMap(([other, by]) => (by.includes(id) ? other : []));

  function Row(row: { id: string }) {
    // Each fetch gives new objects, and only a row that differs is drawn again.
    const shown = settled(() => {
      const now = byId().get(row.id);
      return now && { row: now, heldBy: heldBy(now.id), holds: isStanding(now) ? holds(now) : [] };
    });
    return (
      <Show when={shown()}>
        {(now) => <FlightRow wave={props.wave} {...now()} onShow={show} onFocus={() => setChosen(row.id)} />}
      </Show>
    );
  }

  return (
    <section ref={page} class="flight stack" aria-label="Flight">
      <FlightHeader
        wave={props.wave}
        hasGraph={hasGraph.value()}
        onGraph={() => hasGraph.set(!hasGraph.value())}
      />
      <Show when={hasGraph.value()}>
        <RowGraph
          rows={props.wave.rows}
          chosen={chosen()}
          lookOf={(row) => lookInFlight(row, heldBy(row.id).length > 0)}
          isMet={({ state }) => state === "landed"}
          onChoose={show}
        />
      </Show>
      <div class="flight-rows">
        <table aria-label="Rows" classList={{ "no-pulls": !props.wave.rows.some(({ pr }) => pr) }}>
          <colgroup>
            <For each={COLUMNS}>{(name) => <col class={`${name}-field`} />}</For>
          </colgroup>
          <thead>
            <tr>
              <For each={FIELDS}>{(name) => <th scope="col">{name}</th>}</For>
              <td />
            </tr>
          </thead>
          <Index each={phases()}>
            {(ids, at) => (
              <>
                <Show when={phases().length > 1 && phases().length < byId().size}>
                  <tbody class="phase">
                    <tr>
                      <th colspan="8" scope="rowgroup">
                        Phase {at + 1}
                      </th>
                    </tr>
                  </tbody>
                </Show>
                <For each={ids()}>{(id) => <Row id={id} />}</For>
              </>
            )}
          </Index>
        </table>
      </div>
    </section>
  );
}
