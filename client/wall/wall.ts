import { useMatch, useNavigate } from "@solidjs/router";
import type { DockviewGroupPanel, DockviewPanelApi } from "dockview";
import { createContext, createMemo, createSignal, onCleanup, useContext } from "solid-js";
import { openSocket } from "../api/client.ts";
import { trouble } from "../api/contact.ts";
import type { Project } from "../api/project.ts";
import { terminalFont } from "../settings/font.ts";
import { createTerminalLink } from "../terminal/link.ts";
import type { TerminalHandle } from "../terminal/TerminalView.tsx";
import { loadFont } from "../terminal/xterm.ts";
import { isInForm } from "../ui/listen.ts";
import { isTouch } from "../ui/phone.ts";
import { createNotes } from "../worktrees/notes.ts";
import { createDock } from "./dock.ts";
import { createLayouts } from "./layouts.ts";
import type { Beside } from "./placement.ts";
import { spentTiles } from "./spent-tiles.ts";
import { createTiles } from "./tiles.ts";

/** An element that dockview has asked for, which the wall fills. */
export type Slot = { element: HTMLElement } & (
  | { kind: "tile" | "tab"; panel: DockviewPanelApi }
  | { kind: "actions"; group: DockviewGroupPanel }
);

const SETTLE_FRAMES = 3;

/** A menu gets the keyboard a moment after it opens, and closes if anything else does. */
const isMenuOpen = () => document.querySelector("[role=menu][data-expanded]") !== null;

export function createWall(project: Project) {
  const navigate = useNavigate();
  const match = useMatch(() => "/p/:project/wall");
  const [slots, setSlots] = createSignal<Slot[]>([]);
  const [request, setRequest] = createSignal<{ id: string; beside?: Beside }>();
  const terminals = new Map<string, TerminalHandle>();
  const link = createTerminalLink(
    () => openSocket("terminals"),
    () => trouble() !== "old-page",
  );
  onCleanup(link.close);
  // No terminal opens without it, so it loads while the project does.
  void loadFont(terminalFont.value());

  function part<Params>(slotOf: (element: HTMLElement, params: Params) => Slot) {
    const element = document.createElement("div");
    element.className = "slot";
    return {
      element,
      init: (params: Params) => setSlots((all) => [...all, slotOf(element, params)]),
      dispose: () => setSlots((all) => all.filter((slot) => slot.element !== element)),
    };
  }
  const panelPart = (kind: "tile" | "tab") => () =>
    part((element, { api }: { api: DockviewPanelApi }) => ({ kind, element, panel: api }));

  const dock = createDock({
    createComponent: panelPart("tile"),
    createTabComponent: panelPart("tab"),
    createRightHeaderActionComponent: (group) => part((element) => ({ kind: "actions", element, group })),
  });
  const tiles = createTiles(project);
  const activeTerminal = () => terminals.get(dock.active() ?? "");

  /** Gives the keyboard to the active tile: at once, and again while dockview is putting it in place. A form or a menu keeps it. */
  function focus() {
    // It would raise the on-screen keyboard over what the user came to read.
    if (isTouch()) return;
    const attempt = (framesLeft: number) => {
      const tile = document.activeElement?.closest("[data-terminal]")?.getAttribute("data-terminal");
      if (!match() || isInForm(document.activeElement) || isMenuOpen()) return;
      if (tile !== tiles.agentIn(dock.active())?.id) activeTerminal()?.focus();
      if (framesLeft > 0) requestAnimationFrame(() => attempt(framesLeft - 1));
    };
    attempt(SETTLE_FRAMES);
  }

  return {
    dock,
    tiles,
    spent: createMemo(() => spentTiles(project)),
    slots,
    link,
    terminals,
    activeTerminal,
    request,
    setRequest,
    layouts: createLayouts(project.id, dock, (tile) => tiles.latest().has(tile)),
    notes: createNotes(project, () => match() !== undefined),
    isShown: () => match() !== undefined,
    activeAgent: () => tiles.agentIn(dock.active()),
    focus,

    /** Goes to the tile of an agent or a run, as soon as it has one. */
    show({ id }: { id: string }, beside?: Beside) {
      setRequest({ id, beside });
      if (!match()) navigate(project.href("wall"));
    },
  };
}

export type WallState = ReturnType<typeof createWall>;
export const WallContext = createContext<WallState>();

export function useWall() {
  const wall = useContext(WallContext);
  if (!wall) throw new Error("This part of the page needs a wall.");
  return wall;
}
