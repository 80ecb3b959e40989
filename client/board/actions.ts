import { counted } from "../../shared/text.ts";
import type { Project } from "../api/project.ts";
import { openRun } from "../combos/RunDialog.tsx";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { deleteWithUndo } from "../record/changes.ts";
import { ticketPickers } from "../record/pickers.tsx";
import { type Choice, openPicker } from "../ui/Picker.tsx";
import { workOfTicket } from "../worktrees/places.ts";
import type { BoardState } from "./board.ts";
import { isClosed } from "./filters.ts";

/** What can be done to these tickets, each with its key. */
export function actionsOn(
  project: Project,
  board: BoardState,
  ids: string[],
  anchor?: Element | null,
): Choice[] {
  if (ids.length === 0) return [];
  const pick = ticketPickers(project, ids, anchor);
  const one = ids.length === 1 ? project.tickets.get(ids[0]) : undefined;
  const isFree = one && !one.owner && !isClosed(one);
  const worker = one && (one.owner ?? project.agentsOn(one.id).at(-1)?.id);
  const tile = project.worker(worker);
  const work = one && workOfTicket(project, one.id);
  // A ticket that nobody has worked on has only the checkout.
  const ofWork = one ? board.workEntries(work ?? ".", { canReview: work !== undefined }) : [];

  function remove() {
    const at = board.placeOf(ids.at(-1));
    const done = deleteWithUndo(project, "ticket", ids);
    if (ids.includes(board.address.opened() ?? "")) board.address.open(undefined);
    if (at) board.goTo(board.cell(at)[at.index] ?? board.cell(at).at(-1));
    return done;
  }

  const actions: (Choice | false | undefined)[] = [
    isFree && {
      label: "Start an agent…",
      shortcut: "board.launch",
      act: () => openLaunch({ ticket: one.id }),
    },
    isFree && { label: "Run a combo…", shortcut: "board.run", act: () => openRun({ ticket: one.id }) },
    tile && { label: "Go to its tile", shortcut: "board.tile", act: () => board.showTile(tile) },
    ...ofWork,
    { label: "Move", shortcut: "board.status", act: pick.status },
    { label: "Priority", shortcut: "board.priority", act: pick.priority },
    { label: "Label", shortcut: "board.label", act: pick.labels },
    { label: "Epic", shortcut: "board.epic", act: pick.epic },
    { label: "Goal", shortcut: "board.goal", act: pick.goal },
    { label: "Assign", shortcut: "board.assign", act: pick.assignee },
    // On a part of the open ticket, the key seems to mean that part.
    {
      label: "Delete",
      shortcut: "page.delete",
      once: true,
      isFor: (target) => !target.matches(".panel *"),
      act: remove,
    },
  ];
  return actions.flatMap((action) => action || []);
}

export const openActions = (project: Project, board: BoardState, ids: string[], anchor?: Element | null) =>
  openPicker({
    title: ids.length > 1 ? `Act on ${counted(ids.length, "ticket")}` : "Act on this ticket",
    choices: actionsOn(project, board, ids, anchor),
    anchor,
  });
