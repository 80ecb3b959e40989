type Shortcut = { does: string; keys: string; code: RegExp; alt?: true };

/** All hold Ctrl+Shift, which a terminal cannot tell from Ctrl, so no CLI counts on it. They go by key position. */
export const SHORTCUTS = {
  direction: { does: "Focus the tile in that direction", keys: "Ctrl+Shift+Arrow", code: /^Arrow/ },
  number: { does: "Focus the tile with that number", keys: "Ctrl+Shift+1 to 9", code: /^Digit[1-9]/ },
  cycle: {
    does: "Focus the previous or next tile, stacked ones too",
    keys: "Ctrl+Shift+[ or ]",
    code: /^Bracket/,
  },
  move: { does: "Move the tile", keys: "Ctrl+Shift+Alt+Arrow", code: /^Arrow/, alt: true },
  zoom: { does: "Zoom the tile, or go back", keys: "Ctrl+Shift+Enter", code: /Enter$/ },
  find: { does: "Search the tile's history", keys: "Ctrl+Shift+F", code: /^KeyF$/ },
  hide: { does: "Hide the tile", keys: "Ctrl+Shift+X", code: /^KeyX$/ },
  menu: { does: "Open the tile's menu", keys: "Ctrl+Shift+Space", code: /^Space$/ },
  leave: {
    does: "Leave the terminal for the page's controls",
    keys: "Ctrl+Shift+Backspace",
    code: /^Backspace$/,
  },
  next: { does: "Go to the next item that needs you", keys: "Ctrl+Shift+Y", code: /^KeyY$/ },
  launch: { does: "Start a new agent", keys: "Ctrl+Shift+L", code: /^KeyL$/ },
  work: { does: "Start new work", keys: "Ctrl+Shift+K", code: /^KeyK$/ },
} satisfies Record<string, Shortcut>;

export type ShortcutName = keyof typeof SHORTCUTS;

export function shortcutOf({ ctrlKey, shiftKey, altKey, metaKey, code }: KeyboardEvent) {
  if (!ctrlKey || !shiftKey || metaKey) return undefined;
  const all = Object.entries(SHORTCUTS) as [ShortcutName, Shortcut][];
  return all.find(([, shortcut]) => shortcut.code.test(code) && altKey === (shortcut.alt ?? false))?.[0];
}
