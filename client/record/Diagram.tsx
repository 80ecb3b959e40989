import "./diagram.css";
import { createSignal, For, type JSX } from "solid-js";
import { type arrange, NODE } from "./arrange.ts";

/** What a node spreads on its `card node` element. */
export type Place = { style: JSX.CSSProperties; onPointerEnter(): void; onPointerLeave(): void };

type Props = {
  of: ReturnType<typeof arrange>;
  zoom: number;
  chosen: string | undefined;
  /** Whether nothing waits for this node any more. */
  isMet(id: string): boolean;
  children(id: string, place: Place): JSX.Element;
};

/** Arranged nodes and their arrows. The arrows of the node that is pointed at, or else chosen, stand out. */
export function Diagram(props: Props) {
  const [pointed, setPointed] = createSignal<string>();
  return (
    <div class="drawing" style={{ zoom: props.zoom }}>
      <svg width={props.of.width} height={props.of.height} aria-hidden="true">
        <For each={props.of.arrows}>
          {({ from, to, path }) => (
            <path
              d={path}
              classList={{
                met: props.isMet(from),
                chosen: [from, to].includes(pointed() ?? props.chosen ?? ""),
              }}
            />
          )}
        </For>
      </svg>
      <For each={props.of.nodes}>
        {({ id, x, y }) =>
          props.children(id, {
            style: { width: `${NODE.width}px`, height: `${NODE.height}px`, left: `${x}px`, top: `${y}px` },
            onPointerEnter: () => setPointed(id),
            onPointerLeave: () => setPointed(),
          })
        }
      </For>
    </div>
  );
}
