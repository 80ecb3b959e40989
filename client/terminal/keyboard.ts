import { type Command, useCommands } from "../commands/commands.ts";
import { pressed, system } from "../commands/keymap.ts";
import type { ShortcutId } from "../commands/shortcuts.ts";
import type { InputKind } from "./link.ts";
import type { Scrollback } from "./scrollback.ts";
import type { Xterm } from "./xterm.ts";

// Agent CLIs and zsh take this for a new line in the prompt; other shells ignore it.
const SHIFT_ENTER = "\x1b\r";
// The host reports the focus, because only it knows of every tab.
const FOCUS_REPORTS = ["\x1b[I", "\x1b[O"];
const MOUSE_REPORT = "\x1b[<";
/** Keeps a key from xterm, so that the browser acts on it. */
const BROWSER = "browser";

type Actions = Record<string, (() => unknown) | typeof BROWSER | undefined>;
type Options = {
  scrollback: Scrollback;
  /** The screen that the user sees: the live one, or the history. */
  shown(): Xterm;
  find(): void;
  send(data: string, kind: InputKind): void;
};

/** Sends every key to the program, but for those that this system's terminals keep for copying and scrolling. */
export function bindKeyboard(xterm: Xterm, { scrollback, shown, find, send }: Options) {
  const types = (data: string) => () => xterm.input(data);
  // It raises the same event as the system's own shortcut, and asks for no permission.
  const copy = () => document.execCommand("copy");
  const inThis = (shortcut: ShortcutId, act: () => unknown): Command => ({
    shortcut,
    act,
    isFor: (target) => target === xterm.textarea,
  });
  const commands = [
    inThis("terminal.copy", copy),
    inThis("terminal.page-up", () => scrollback.scrollBy(1 - shown().rows)),
    inThis("terminal.page-down", () => scrollback.scrollBy(shown().rows - 1)),
    inThis("terminal.oldest", () => scrollback.scrollTo(0)),
    inThis("terminal.live", () => scrollback.close()),
  ];
  useCommands(() => commands);

  const everywhere: Actions = { "Shift+Enter": types(SHIFT_ENTER), "Ctrl+/": types("\x1f") };
  const onMac: Actions = {
    "Meta+A": () => shown().selectAll(),
    "Meta+F": find,
    "Meta+←": types("\x01"),
    "Meta+→": types("\x05"),
    "Meta+Backspace": types("\x15"),
    "Alt+←": types("\x1bb"),
    "Alt+→": types("\x1bf"),
  };
  const onWindows: Actions = {
    "Ctrl+V": BROWSER,
    "Ctrl+C"() {
      if (!shown().hasSelection()) return xterm.input("\x03");
      copy();
      shown().clearSelection();
    },
  };
  const actions = {
    ...everywhere,
    ...(system.isMac && onMac),
    ...(/^Win/.test(navigator.platform) && onWindows),
  };

  xterm.attachCustomKeyEventHandler((event) => {
    const action = actions[pressed(event) ?? ""];
    if (!action) return true;
    if (action === BROWSER) return false;
    event.preventDefault();
    if (event.type === "keydown") action();
    return false;
  });
  xterm.onData((data) => {
    if (!FOCUS_REPORTS.includes(data)) send(data, data.startsWith(MOUSE_REPORT) ? "mouse" : "typed");
  });
  xterm.onBinary((data) => send(data, "mouse-bytes"));
}
