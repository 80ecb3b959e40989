import ListFilter from "lucide-solid/icons/list-filter";
import Rows from "lucide-solid/icons/rows-3";
import X from "lucide-solid/icons/x";
import { createEffect, createMemo, For, Show } from "solid-js";
import { toggled } from "../../shared/collections.ts";
import { capitalized, counted } from "../../shared/text.ts";
import { Priority } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { Keys } from "../commands/Keys.tsx";
import { hintOf, pressedBy } from "../commands/keymap.ts";
import { titleOf } from "../record/kinds.ts";
import { Verified } from "../record/Progress.tsx";
import { assigneesIn, labelsIn } from "../record/pickers.tsx";
import { Problem } from "../ui/action.tsx";
import { openPicker } from "../ui/Picker.tsx";
import { useBoard } from "./board.ts";
import { CLAIMED, FACET_NAMES, FACETS, type Facet, NONE } from "./filters.ts";

export function FilterBar() {
  let search!: HTMLInputElement;
  const project = useProject();
  const board = useBoard();
  const { query, set, view } = board.address;
  const done = createMemo(() => board.shown().filter(({ status }) => status === "done").length);
  const active = () =>
    FACET_NAMES.flatMap((facet) =>
      query()
        .getAll(facet)
        .map((value) => ({ facet, value })),
    );
  const toggle = (facet: Facet, value: string) => set({ [facet]: toggled(query().getAll(facet), value) });

  // The address follows the field a moment later, and must not undo the keys that came since.
  createEffect(() => {
    const typed = query().get("q") ?? "";
    if (typed === (new URLSearchParams(location.search).get("q") ?? "") || document.activeElement !== search)
      search.value = typed;
  });

  function nameOf(facet: Facet, value: string) {
    if (facet === "blocked") return value === "yes" ? "Blocked" : "Not blocked";
    if (value === NONE) return `No ${facet}`;
    if (facet === "owner") return value === CLAIMED ? "Any agent" : (project.worker(value)?.name ?? value);
    if (facet === "priority") return capitalized(value);
    return facet === "label" ? value : (titleOf(project, value) ?? "Not found");
  }

  function pickFilter(anchor: Element) {
    const tickets = project.tickets.all();
    const owners = tickets.flatMap(({ owner }) => project.worker(owner)?.id ?? []);
    const values: Record<Facet, string[]> = {
      blocked: ["yes", "no"],
      priority: Priority.options.toReversed(),
      owner: [CLAIMED, NONE, ...assigneesIn(tickets), ...owners],
      label: [...labelsIn(tickets), NONE],
      goal: [...project.goals.all().map(({ id }) => id), NONE],
      epic: [...project.epics.all().map(({ id }) => id), NONE],
    };
    const choices = FACET_NAMES.flatMap((facet) =>
      values[facet].map((value) => ({
        label: nameOf(facet, value),
        hint: facet === "blocked" ? undefined : FACETS[facet],
        isChosen: query().getAll(facet).includes(value),
        act: () => toggle(facet, value),
      })),
    );
    openPicker({ title: "Filter by", choices, anchor });
  }

  function pickDisplay(anchor: Element) {
    const lanes = ([undefined, "epic", "goal"] as const).map((by) => ({
      label: by ? `Swimlanes by ${by}` : "No swimlanes",
      isChosen: board.grouping() === by,
      act: () => set({ lanes: by }),
    }));
    const isChosen = query().has("discarded");
    const discarded = {
      label: "Show discarded",
      isChosen,
      act: () => set({ discarded: isChosen ? undefined : "yes" }),
    };
    openPicker({ title: "Display", choices: [...lanes, discarded], anchor });
  }

  function leaveSearch(event: KeyboardEvent) {
    if (event.isComposing || !["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    search.blur();
    if (event.key === "Escape") set({ q: undefined });
    else board.goTo(board.statuses().flatMap(board.column)[0]);
  }

  return (
    <div class="toolbar filters">
      <input
        ref={search}
        class="control search"
        type="search"
        aria-label="Search tickets"
        {...pressedBy("page.search")}
        placeholder={`Search tickets  ${hintOf("page.search") ?? ""}`}
        onInput={() => set({ q: search.value }, query().has("q"))}
        onKeyDown={leaveSearch}
      />
      <button
        type="button"
        class="button quiet dim"
        {...pressedBy("board.filter")}
        onClick={(event) => pickFilter(event.currentTarget)}
      >
        <ListFilter /> Filter <Keys of="board.filter" />
      </button>
      <For each={active()}>
        {({ facet, value }) => (
          <button
            type="button"
            class="button chip"
            title="Remove this filter"
            onClick={() => toggle(facet, value)}
          >
            <Show when={facet !== "blocked" && value !== NONE}>
              <span class="dim">{FACETS[facet]}</span>
            </Show>
            <span class="clip">{nameOf(facet, value)}</span>
            <X class="dim" />
          </button>
        )}
      </For>
      <Show when={board.isFiltered()}>
        <button
          type="button"
          class="button quiet dim"
          onClick={() => set(Object.fromEntries(["q", ...FACET_NAMES].map((name) => [name, undefined])))}
        >
          Clear
        </button>
      </Show>
      <Problem>{board.searchError()}</Problem>
      <output class="grow clip dim summary">
        <Show
          when={board.shown().length > 0}
          fallback={
            board.isFiltered() && `None of ${counted(project.tickets.all().length, "ticket")} matches`
          }
        >
          <span>
            {done().toLocaleString()} of {board.shown().length.toLocaleString()} done
          </span>
          <Verified goal={query().get("goal")} />
        </Show>
      </output>
      <Show when={view() === "board"}>
        <button
          type="button"
          class="button quiet dim"
          {...pressedBy("board.display")}
          onClick={(event) => pickDisplay(event.currentTarget)}
        >
          <Rows /> Display <Keys of="board.display" />
        </button>
      </Show>
    </div>
  );
}
