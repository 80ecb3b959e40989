import { createEffect, createMemo, Show, untrack } from "solid-js";
import { shortId } from "../../shared/text.ts";
import { STATUS_LABELS } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { blockersOf, isClosed } from "../board/filters.ts";
import { useAddress } from "./address.ts";
import { arrange } from "./arrange.ts";
import { Diagram, type Place } from "./Diagram.tsx";
import { type Edge, groupsOf, withoutShortcuts } from "./graph.ts";
import { StatusIcon } from "./icons.tsx";
import { titleOf } from "./kinds.ts";

// More is a thicket to read, and takes long to lay out.
const MOST_NODES = 40;

/** One connected group of the graph. */
export function Drawing(props: {
  ids: string[];
  edges: Edge[];
  matching: Set<string> | undefined;
  zoom: number;
}) {
  let frame!: HTMLDivElement;
  const project = useProject();
  const address = useAddress();

  const isMet = (id: string) => isClosed(project.tickets.get(id) ?? { status: "done" });

  const part = createMemo(
    () => {
      const opened = address.opened() ?? "";
      const recentres = props.ids.length > MOST_NODES && props.ids.includes(opened);
      const nearest = (recentres && groupsOf([opened], props.edges).get(opened)) || props.ids;
      const ids = new Set(nearest.slice(0, MOST_NODES));
      const edges = withoutShortcuts(
        props.edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
        (id) => !isMet(id),
      );
      return {
        around: nearest[0] ?? "",
        ids: [...ids],
        edges,
        isWhole: ids.size === props.ids.length,
      };
    },
    undefined,
    { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  const drawing = createMemo(() => arrange(part().ids, part().edges));
  createEffect(() => {
    const { x, y } = drawing().centre(part().around);
    const [left, top] = [x * props.zoom, y * props.zoom];
    if (!untrack(() => part().ids.includes(address.opened() ?? "")))
      requestAnimationFrame(() =>
        frame.scrollTo(part().isWhole ? 0 : left - frame.clientWidth / 2, top - frame.clientHeight / 2),
      );
  });

  return (
    <div class="group">
      <Show when={!part().isWhole}>
        <p class="dim">
          The {part().ids.length} nearest to “{titleOf(project, part().around)}”, of{" "}
          {props.ids.length.toLocaleString()} that are connected. Open a ticket to see what is around it.
        </p>
      </Show>
      <div ref={frame} class="porthole">
        <Diagram of={drawing()} zoom={props.zoom} chosen={address.opened()} isMet={isMet}>
          {(id, place) => <Node id={id} place={place} isFaint={props.matching?.has(id) === false} />}
        </Diagram>
      </div>
    </div>
  );
}

function Node(props: { id: string; place: Place; isFaint: boolean }) {
  let link!: HTMLAnchorElement;
  const project = useProject();
  const address = useAddress();
  const isChosen = createMemo(() => address.opened() === props.id);
  createEffect(
    () =>
      isChosen() && requestAnimationFrame(() => link.scrollIntoView({ block: "nearest", inline: "center" })),
  );
  return (
    <a
      ref={link}
      class="card node"
      classList={{ chosen: isChosen(), faint: props.isFaint }}
      {...props.place}
      href={address.href(props.id)}
      title={titleOf(project, props.id)}
      data-item={props.id}
    >
      <span class="clip">{titleOf(project, props.id)}</span>
      <Show when={project.tickets.get(props.id)} fallback={<small class="dim">Epic</small>}>
        {(ticket) => (
          <small class="line dim">
            <StatusIcon status={ticket().status} />
            <span class="grow clip">
              {STATUS_LABELS[ticket().status]}
              {blockersOf(ticket(), project.tickets.get).length > 0 && ", blocked"}
            </span>
            <span class="id">{shortId(props.id)}</span>
          </small>
        )}
      </Show>
    </a>
  );
}
