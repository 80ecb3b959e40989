import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import type { TicketCard } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { isClosed } from "../board/filters.ts";
import { Problem } from "../ui/action.tsx";
import { useAddress } from "./address.ts";
import { createEpicDependencies } from "./Dependencies.tsx";
import { Drawing } from "./Drawing.tsx";
import { groupsOf } from "./graph.ts";
import { idsOf } from "./links.tsx";
import { Zoom } from "./Zoom.tsx";

/** Dependencies from left to right. Each connected group is laid out by itself, as it scrolls into sight. */
export function Graph(props: { tickets: TicketCard[]; isFiltered: boolean }) {
  let list: VListHandle | undefined;
  const project = useProject();
  const address = useAddress();
  const withEpics = createEpicDependencies(project, () => [project.epics.all(), project.tickets.all()]);
  const [zoom, setZoom] = createSignal(1);
  const exists = (id: string) => project.tickets.peek(id) ?? project.epics.peek(id);

  const edges = createMemo(() =>
    [
      ...project.tickets.all().flatMap(({ id, dependsOn }) => dependsOn.map((from) => ({ from, to: id }))),
      ...(withEpics.value() ?? []).map(({ source, target }) => ({ from: target, to: source })),
    ].filter(({ from, to }) => exists(from) && exists(to)),
  );
  const groups = createMemo(() => {
    const open = props.tickets.filter((ticket) => !isClosed(ticket));
    const starts = idsOf([
      ...open,
      ...props.tickets.filter(isClosed),
      ...(props.isFiltered ? [] : project.epics.all()),
    ]);
    return groupsOf(starts, edges());
  });
  const starts = createMemo(() => [...groups().keys()]);
  const matching = createMemo(() => (props.isFiltered ? new Set(idsOf(props.tickets)) : undefined));

  createEffect(
    on(address.opened, (id) => {
      const index = [...groups().values()].findIndex((group) => id && group.includes(id));
      if (index >= 0 && !document.querySelector(".node.chosen")) list?.scrollToIndex(index);
    }),
  );

  return (
    <section class="item-list graph" aria-label="Dependencies">
      <Problem>{withEpics.error()}</Problem>
      <Show
        when={groups().size > 0}
        fallback={
          <div class="empty">
            <h1>No dependencies{props.isFiltered && " among these tickets"}</h1>
            <p>Open a ticket and add one under “Waits for”. Work then reads from left to right here.</p>
          </div>
        }
      >
        <VList
          ref={(handle) => {
            list = handle;
          }}
          data={starts()}
          tabindex={-1}
        >
          {(start) => (
            <Drawing zoom={zoom()} ids={groups().get(start) ?? []} edges={edges()} matching={matching()} />
          )}
        </VList>
        <Zoom value={zoom()} onChange={setZoom} hasKeys />
      </Show>
    </section>
  );
}
