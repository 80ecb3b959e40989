import { createEffect, createMemo, createRenderEffect, createSignal, onCleanup, onMount } from "solid-js";
import type { Size } from "../../shared/terminal.ts";
import { theme } from "../ui/theme.ts";
import type { LiveScreen } from "./live-screen.ts";
import { type Font, fontOptions, loadFont, sizeFor, themeOptions } from "./xterm.ts";

// Each new size makes the program redraw, so a tile that is being dragged asks for one only when it rests.
const SETTLE_MS = 60;

type Options = { element(): HTMLElement; font(): Font; visible(): boolean };

/** Opens a screen once it is first seen and its font has loaded, and follows the size that fits its element. */
export function createFit(screen: LiveScreen, options: Options) {
  const [box, setBox] = createSignal<DOMRectReadOnly>();
  const [loaded, setLoaded] = createSignal<Font>();

  let settling: number | undefined;
  const observer = new ResizeObserver(([entry]) => {
    clearTimeout(settling);
    if (size()) settling = window.setTimeout(() => setBox(entry?.contentRect), SETTLE_MS);
    else setBox(entry?.contentRect);
  });
  onMount(() => observer.observe(options.element()));
  onCleanup(() => {
    observer.disconnect();
    clearTimeout(settling);
  });

  createEffect(() => {
    const wanted = { ...options.font() };
    let isWanted = true;
    onCleanup(() => {
      isWanted = false;
    });
    void loadFont(wanted).then(() => isWanted && setLoaded(wanted));
  });

  createRenderEffect(() => {
    screen.xterm.options = themeOptions(theme());
  });

  /** Undefined until the screen is open. */
  const font = createMemo(() => {
    const { xterm } = screen;
    const ready = loaded();
    if (!ready || !(xterm.element || (options.visible() && box()?.width))) return undefined;
    xterm.options = fontOptions(ready);
    if (!xterm.element) screen.open(options.element());
    return ready;
  });

  /** The last size that a program can use. */
  const size = createMemo((last: Size | null) => {
    const room = box();
    const next = font() && room && options.visible() ? sizeFor(screen.xterm, room) : null;
    return !next || (next.cols === last?.cols && next.rows === last.rows) ? last : next;
  }, null);

  return { font, size };
}
