import { type Command, useCommands } from "../commands/commands.ts";
import { openMenuIn } from "../commands/controls.ts";
import { type ShortcutId, titleOf } from "../commands/shortcuts.ts";
import { isInForm, listen } from "../ui/listen.ts";
import type { WallState } from "./wall.ts";

const DIRECTIONS = ["left", "right", "up", "down"] as const;
const NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9] as const;

/** A field in a tile, such as that of a question, keeps only the keys that select text. */
const inTiles: Pick<Command, "inFields" | "isFor"> = {
  inFields: true,
  isFor: (target, chord) =>
    !isInForm(target) || (target.closest(".tile-grilling") !== null && !/Shift\+[←→↑↓]$/.test(chord)),
};

export function useWallCommands(wall: WallState) {
  const { dock } = wall;
  const keepingTerminal = (shortcut: ShortcutId, act: () => unknown): Command => ({
    ...inTiles,
    shortcut,
    act: () => [act(), wall.focus()],
  });
  const commands: Command[] = [
    ...DIRECTIONS.map((to) => keepingTerminal(`wall.${to}`, () => dock.activateTowards(to))),
    ...DIRECTIONS.map((to) => ({
      ...keepingTerminal(`wall.move-${to}`, () => dock.moveTowards(to)),
      label: titleOf(`wall.move-${to}`),
    })),
    ...NUMBERS.map((number) => keepingTerminal(`wall.${number}`, () => dock.activateNumber(number))),
    keepingTerminal("wall.previous", () => dock.activateNext(-1)),
    keepingTerminal("wall.next", () => dock.activateNext(1)),
    { ...keepingTerminal("wall.zoom", () => dock.toggleZoom()), once: true },
    { ...keepingTerminal("wall.hide", () => dock.api.activePanel?.api.close()), once: true },
    { ...inTiles, shortcut: "wall.find", act: () => wall.activeTerminal()?.find() },
    { ...inTiles, shortcut: "wall.menu", act: () => openMenuIn(dock.api.activeGroup?.element) },
  ];
  useCommands(() => (wall.isShown() && dock.active() ? commands : []));

  let isCtrlHeld = false;
  for (const type of ["keydown", "keyup"] as const)
    listen(type, ({ ctrlKey }) => {
      isCtrlHeld = ctrlKey;
    });
  // A browser tab keeps Ctrl+W for itself. From a terminal it was meant for the program, so the tab asks first.
  listen("beforeunload", (event) => {
    if (isCtrlHeld && document.activeElement?.closest("[data-terminal]")) event.preventDefault();
    isCtrlHeld = false;
  });
}
