import { counted } from "../../shared/text.ts";
import type { Project } from "../api/project.ts";
import { type Command, type Entry, useCommands } from "../commands/commands.ts";
import { titleOf } from "../commands/shortcuts.ts";
import { unlessScrolling } from "../record/ItemList.tsx";
import { takeUndo } from "../ui/toasts.tsx";
import { actionsOn, openActions } from "./actions.ts";
import type { BoardState } from "./board.ts";
import type { Place } from "./lanes.ts";

type Step = { across: number; down: number };

const STEPS = {
  left: { across: -1, down: 0 },
  right: { across: 1, down: 0 },
  up: { across: 0, down: -1 },
  down: { across: 0, down: 1 },
  first: { across: 0, down: Number.NEGATIVE_INFINITY },
  last: { across: 0, down: Number.POSITIVE_INFINITY },
};
const WAYS = Object.keys(STEPS) as (keyof typeof STEPS)[];

const outsidePanel = (target: Element) => !target.closest(".panel");

const within = (list: unknown[], index: number) => Math.max(0, Math.min(index, list.length - 1));

export function useBoardCommands(project: Project, board: BoardState) {
  const { address, selection } = board;
  const current = () =>
    address.opened()
      ? project.tickets.get(address.opened())?.id
      : board.placeOf(board.cursor()) && board.cursor();

  function neighbour(id: string, from: Place, { across, down }: Step) {
    const index = board.column(from.status).indexOf(id);
    const at = board.statuses().indexOf(from.status);
    const beyond = across > 0 ? board.statuses().slice(at + 1) : board.statuses().slice(0, at).reverse();
    const status = across ? beyond.find((status) => board.column(status).length > 0) : from.status;
    if (!status) return undefined;
    const beside = across ? board.cell({ ...from, status }) : [];
    const column = board.column(status);
    return beside[within(beside, from.index)] ?? column[within(column, index + down)];
  }

  function walk(step: Step) {
    const id = current();
    const from = board.placeOf(id);
    const next = id && from ? neighbour(id, from, step) : board.statuses().flatMap(board.column)[0];
    if (next && address.opened()) address.open(next, true);
    board.goTo(next);
  }

  function carry({ across, down }: Step) {
    const id = current();
    const from = board.placeOf(id);
    const status = from && board.statuses()[board.statuses().indexOf(from.status) + across];
    if (!from || !status) return undefined;
    const ids = board.targets(id);
    const moved = new Set(ids);
    const cell = board.cell(from);
    const passed =
      down > 0
        ? cell.findIndex((other, index) => index > from.index && !moved.has(other))
        : cell.findLastIndex((other, index) => index < from.index && !moved.has(other));
    if (down && passed < 0) return undefined;
    const index = Number.isFinite(down) ? (down ? passed + Number(down > 0) : from.index) : down;
    const done = board.move(ids, { ...from, status, index });
    board.goTo(id);
    return done;
  }

  function back() {
    const opened = address.opened();
    if (selection.ids().length > 0) return selection.clear();
    if (opened) address.open(undefined);
  }

  function onCards(): Entry[] {
    const id = current();
    const place = board.placeOf(id);
    return [
      ...WAYS.flatMap((way): Command[] => [
        { shortcut: `page.${way}`, isFor: unlessScrolling, act: () => walk(STEPS[way]) },
        {
          label: place && titleOf(`board.carry-${way}`),
          shortcut: `board.carry-${way}`,
          isFor: unlessScrolling,
          act: () => carry(STEPS[way]),
        },
      ]),
      {
        label: "Quick add",
        shortcut: "board.add",
        act: () => board.setAdding({ lane: place?.lane ?? "", status: place?.status ?? "backlog" }),
      },
      !!id && { label: "Select the card", shortcut: "board.select", act: () => selection.toggle(id) },
      {
        label: place ? "Select the column" : "Select every card",
        shortcut: "board.select-column",
        isFor: outsidePanel,
        act: () => selection.add(place ? board.column(place.status) : board.statuses().flatMap(board.column)),
      },
      !!id && {
        shortcut: "page.open",
        isFor: (target) => target === document.body,
        act: () => address.open(id),
      },
    ];
  }

  const isBoard = () => address.view() === "board";
  const pointed = () => (isBoard() || address.opened() ? current() : undefined);
  function meant() {
    const id = pointed();
    return isBoard() && !address.opened() && selection.ids().length > 0 ? selection.ids() : id ? [id] : [];
  }

  function onTickets(): Entry[] {
    const [id, ids] = [pointed(), meant()];
    const anchor =
      id && !address.opened() ? document.querySelector(`[data-ticket="${CSS.escape(id)}"]`) : null;
    return [
      ...actionsOn(project, board, ids, anchor),
      ids.length > 0 && { shortcut: "page.actions", act: () => openActions(project, board, ids, anchor) },
    ];
  }

  useCommands(() => [
    { shortcut: "page.back", act: back },
    { shortcut: "page.undo", act: takeUndo },
    ...(isBoard() ? onCards() : []),
  ]);
  useCommands(onTickets, {
    about: () =>
      meant().length > 1 ? counted(meant().length, "ticket") : project.tickets.get(meant()[0])?.title,
  });
}
