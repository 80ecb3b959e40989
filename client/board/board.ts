import { generateNKeysBetween } from "fractional-indexing";
import { createContext, createMemo, createSelector, createSignal, useContext } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { toggled } from "../../shared/collections.ts";
import { type NewTicket, Priority, TicketStatus } from "../../shared/ticket.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { useAddress } from "../record/address.ts";
import { changeTickets } from "../record/changes.ts";
import { goalTree, lineageOf } from "../record/goals.ts";
import { focusSoon } from "../ui/focus.ts";
import { useWall } from "../wall/wall.ts";
import { useWorkEntries } from "../worktrees/places.ts";
import { FACET_NAMES, filterFrom, NONE } from "./filters.ts";
import { byRank, type Grouping, lanesOf, type Place } from "./lanes.ts";
import { createSelection } from "./selection.ts";

const USUAL_STATUSES: TicketStatus[] = TicketStatus.options.filter((status) => status !== "discarded");

export const focusCard = (id: string) => focusSoon(`[data-ticket="${CSS.escape(id)}"] .cover`);

export function createBoard() {
  const project = useProject();
  const address = useAddress();
  const wall = useWall();
  const { query } = address;
  const words = createMemo(() => query().get("q")?.trim() ?? "");
  const search = createFetched(
    () => [words(), project.tickets.all()],
    async () =>
      words()
        ? answerOf(routes.tickets.search.$get({ param: project.param, query: { q: words() } }))
        : undefined,
  );
  const grouping = createMemo(() =>
    (["epic", "goal"] as Grouping[]).find((by) => by === query().get("lanes")),
  );
  const statuses = createMemo(() => (query().has("discarded") ? TicketStatus.options : USUAL_STATUSES));
  const isFiltered = () => words() !== "" || FACET_NAMES.some((facet) => query().has(facet));
  const [folded, setFolded] = createSignal<string[]>([]);
  const [cursor, setCursor] = createSignal<string>();
  const [revealed, setRevealed] = createSignal<Place>();
  const [adding, setAdding] = createSignal<Omit<Place, "index">>();

  const ranked = createMemo(() => project.tickets.all().toSorted(byRank));
  const matching = createMemo(() => {
    if (!isFiltered()) return ranked();
    const passes = filterFrom(query(), {
      ticket: project.tickets.peek,
      lineage: (goal) => lineageOf(project, goal),
      hasEpic: (id) => project.epics.get(id) !== undefined,
      found: new Set(search.value()),
    });
    return ranked().filter(passes);
  });
  const shown = createMemo(() => matching().filter(({ status }) => statuses().includes(status)));

  const lanes = createMemo(() => {
    const by = grouping();
    const groups =
      by === "epic" ? project.epics.all() : by ? goalTree(project.goals.all()).map(({ goal }) => goal) : [];
    return lanesOf(shown(), by, groups);
  });
  const cell = ({ lane, status }: Omit<Place, "index">) => lanes().get(lane)?.cells[status] ?? [];
  /** A column from top to bottom, through the lanes that are unfolded. */
  const column = (status: TicketStatus) =>
    [...lanes().values()].flatMap(({ id, cells }) =>
      grouping() && folded().includes(id) ? [] : cells[status],
    );
  const selection = createSelection(shown, column);

  function placeOf(id: string | undefined): Place | undefined {
    const ticket = project.tickets.get(id);
    if (!ticket) return undefined;
    const by = grouping();
    const group = (by && ticket[by]) ?? "";
    const at = { lane: lanes().has(group) ? group : "", status: ticket.status };
    const index = cell(at).indexOf(ticket.id);
    return index < 0 ? undefined : { ...at, index };
  }

  function reveal(id: string) {
    setCursor(id);
    setRevealed(placeOf(id));
  }

  /** Scrolls to a card, and gives it the keyboard unless a form has that. */
  function goTo(id: string | undefined) {
    if (!id) return;
    reveal(id);
    focusCard(id);
  }

  function move(ids: string[], to: Place) {
    const moved = new Set(ids);
    const below = project.tickets.get(cell(to).find((id, index) => index >= to.index && !moved.has(id)));
    const above = ranked().findLast(
      ({ id, status, rank }) => status === to.status && !moved.has(id) && (!below || rank < below.rank),
    );
    const by = grouping();
    const changesLane = by && ids.some((id) => placeOf(id)?.lane !== to.lane);
    const change = {
      status: to.status,
      ...(changesLane && { [by]: to.lane || null }),
      before: below?.id ?? null,
    };
    const ranks = generateNKeysBetween(above?.rank, below?.rank, ids.length);
    return changeTickets(project, ids, change, ranks);
  }

  /** What a new ticket takes from the filters and its lane, so that it shows where it was added. */
  function inherited(lane = ""): Partial<NewTicket> {
    const first = (facet: string) =>
      query()
        .getAll(facet)
        .find((value) => value !== NONE);
    const [by, label] = [grouping(), first("label")];
    return {
      priority: Priority.options.find((priority) => priority === first("priority")),
      labels: label ? [label] : undefined,
      epic: project.epics.get(first("epic"))?.id,
      goal: project.goals.get(first("goal"))?.id,
      ...(by && lane && { [by]: lane }),
    };
  }

  return {
    address,
    grouping,
    statuses,
    isFiltered,
    matching,
    shown,
    lanes,
    cell,
    column,
    placeOf,
    selection,
    cursor,
    setCursor,
    revealed,
    reveal,
    goTo,
    move,
    adding,
    setAdding,
    inherited,
    folded,
    searchError: search.error,
    showTile: wall.show,
    workEntries: useWorkEntries(),
    isCursor: createSelector(cursor),
    isOpened: createSelector(address.opened),
    toggleLane: (id: string) => setFolded((all) => toggled(all, id)),
    /** What an action on this card applies to. */
    targets: (id: string | undefined) => (!id || selection.has(id) ? selection.ids() : [id]),
  };
}

export type BoardState = ReturnType<typeof createBoard>;
export const BoardContext = createContext<BoardState>();

export function useBoard() {
  const board = useContext(BoardContext);
  if (!board) throw new Error("This part of the page needs a board.");
  return board;
}
