import { useProject } from "../api/project.ts";
import { createGoToNext } from "../attention/items.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { openNewWork } from "../new-work/NewWork.tsx";
import { isInForm, listen } from "../ui/listen.ts";
import type { Direction } from "./dock.ts";
import { type ShortcutName, shortcutOf } from "./shortcuts.ts";
import type { WallState } from "./wall.ts";

const DIRECTIONS: Record<string, Direction> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
};

/** A field in a tile, such as that of a question, keeps only the keys that select text. */
const isInTile = (target: EventTarget | null) =>
  target instanceof Element && target.closest(".tile-grilling") !== null;

export function bindKeys(wall: WallState) {
  const { dock } = wall;
  const actions: Record<ShortcutName, (code: string) => unknown> = {
    direction: (code) => dock.activateTowards(DIRECTIONS[code] ?? "right"),
    number: (code) => dock.activateNumber(Number(code.at(-1))),
    cycle: (code) => dock.activateNext(code === "BracketLeft" ? -1 : 1),
    move: (code) => dock.moveTowards(DIRECTIONS[code] ?? "right"),
    zoom: () => dock.toggleZoom(),
    find: () => wall.activeTerminal()?.find(),
    hide: () => dock.api.activePanel?.api.close(),
    menu: () =>
      dock.api.activeGroup?.element
        .querySelector("[aria-haspopup]")
        ?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true })),
    leave: () => document.querySelector<HTMLElement>("nav [aria-current]")?.focus(),
    next: createGoToNext(useProject(), wall),
    launch: () => openLaunch(),
    work: openNewWork,
  };
  const keepsTerminal: ShortcutName[] = ["direction", "number", "cycle", "move", "zoom", "hide"];

  const isHeard = (name: ShortcutName, target: EventTarget | null) =>
    name === "next" || name === "launch" || name === "work" || (name === "leave" && !isInForm(target))
      ? !document.querySelector("dialog[open], [role=menu]")
      : wall.isShown() && (!isInForm(target) || (name !== "direction" && isInTile(target)));

  let isCtrlHeld = false;
  listen("keyup", ({ ctrlKey }) => {
    isCtrlHeld = ctrlKey;
  });
  listen("keydown", (event) => {
    isCtrlHeld = event.ctrlKey;
    const name = shortcutOf(event);
    if (!name || !isHeard(name, event.target)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[name](event.code);
    if (keepsTerminal.includes(name)) wall.focus();
  });
  // A browser tab keeps Ctrl+W for itself. From a terminal it was meant for the program, so the tab asks first.
  listen("beforeunload", (event) => {
    if (isCtrlHeld && document.activeElement?.closest("[data-terminal]")) event.preventDefault();
    isCtrlHeld = false;
  });
}
