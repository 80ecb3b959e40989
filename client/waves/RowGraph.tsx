import "./row-graph.css";
import { createEffect, createMemo, createSignal, onMount, Show } from "solid-js";
import { groupBy } from "../../shared/collections.ts";
import { phasesOf } from "../../shared/wave/wave-graph.ts";
import { arrange } from "../record/arrange.ts";
import { Diagram } from "../record/Diagram.tsx";
import { groupsOf, withoutShortcuts } from "../record/graph.ts";
import { Zoom } from "../record/Zoom.tsx";
import { type Look, State } from "../ui/State.tsx";
import { settled } from "../ui/settled.ts";

type Row = { id: string; title: string; dependsOn: string[] };

type Props<Shown> = {
  rows: Shown[];
  chosen?: string;
  lookOf?(row: Shown): Look | undefined;
  /** Whether nothing waits for this row any more. */
  isMet?(row: Shown): boolean;
  onChoose?(id: string): void;
};

// More arrows are a thicket to read, and take long to lay out.
const MOST_EDGES = 250;
const NEAREST = 24;
// The least at which a title is still easy to read.
const SNUG_ZOOM = 0.8;

/** A wave's rows, with their dependencies from left to right. */
export function RowGraph<Shown extends Row>(props: Props<Shown>) {
  let frame!: HTMLDivElement;
  const [zoom, setZoom] = createSignal(1);
  const byId = createMemo(() => new Map(props.rows.map((row) => [row.id, row])));
  const links = settled(() =>
    [...byId().values()].flatMap(({ id, dependsOn }) =>
      dependsOn.filter((from) => from !== id && byId().has(from)).map((from) => ({ from, to: id })),
    ),
  );
  const edges = createMemo(() => withoutShortcuts(links(), () => true));
  const ids = settled(() => {
    if (edges().length <= MOST_EDGES) return [...byId().keys()];
    const around = props.chosen ?? edges()[0]?.from ?? "";
    return (groupsOf([around], edges()).get(around) ?? [around]).slice(0, NEAREST);
  });
  const drawing = createMemo(() => {
    const shown = new Set(ids());
    const among = links().filter(({ from, to }) => shown.has(from) && shown.has(to));
    const awaited = groupBy(among, ({ to }) => to);
    const phases = phasesOf(
      ids().map((id) => ({ id, dependsOn: awaited.get(id)?.map(({ from }) => from) ?? [] })),
    );
    const phaseOf = (id: string) => phases.findIndex((phase) => phase.includes(id));
    return arrange(
      ids(),
      edges().filter(({ from, to }) => shown.has(from) && shown.has(to)),
      // So that each column is a phase.
      ({ from, to }) => Math.max(1, phaseOf(to) - phaseOf(from)),
    );
  });
  onMount(() => drawing().width > frame.clientWidth && setZoom(SNUG_ZOOM));

  function about<Value>(id: string, ask: ((row: Shown) => Value) | undefined) {
    const row = byId().get(id);
    return row && ask?.(row);
  }

  return (
    <section class="graph row-graph" aria-label="Graph">
      <Show when={ids().length < byId().size}>
        <p class="dim">
          The {ids().length} rows nearest to {ids()[0]}, of {byId().size}. Choose a row to see what is around
          it.
        </p>
      </Show>
      <div ref={frame}>
        <Diagram
          of={drawing()}
          zoom={zoom()}
          chosen={props.chosen}
          isMet={(id) => about(id, props.isMet) ?? false}
        >
          {(id, place) => {
            let node!: HTMLButtonElement;
            const isChosen = createMemo(() => props.chosen === id);
            createEffect(() => isChosen() && node.scrollIntoView({ block: "nearest", inline: "nearest" }));
            return (
              <button
                ref={node}
                type="button"
                class="card node"
                classList={{ chosen: isChosen() }}
                title={byId().get(id)?.title}
                aria-pressed={isChosen()}
                onClick={() => props.onChoose?.(id)}
                {...place}
              >
                <span class="clip">{byId().get(id)?.title}</span>
                <small class="line dim">
                  <span class="id grow clip">{id}</span>
                  <Show when={about(id, props.lookOf)}>{(look) => <State look={look()} />}</Show>
                </small>
              </button>
            );
          }}
        </Diagram>
      </div>
      <Zoom value={zoom()} onChange={setZoom} />
    </section>
  );
}
