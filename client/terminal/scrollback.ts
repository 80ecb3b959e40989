import { createEffect, createSignal, onCleanup } from "solid-js";
import type { Match, ScreenState, Size } from "../../shared/terminal.ts";
import { theme } from "../ui/theme.ts";
import { HistoryScreen } from "./history-screen.ts";
import type { FrozenHistory } from "./link.ts";
import { holdSelection, isSelecting } from "./selection.ts";
import { type Font, fontOptions, themeOptions, type Xterm } from "./xterm.ts";

type Options = {
  live: Xterm;
  parent(): HTMLElement;
  /** A new one at each frame. */
  state(): ScreenState | undefined;
  size(): Size | null;
  font(): Font | undefined;
  freeze(): Promise<FrozenHistory>;
  /** True while reaching the bottom should not lead back to the live screen. */
  isPinned(): boolean;
  onError(error: unknown): void;
};

export type Scrollback = ReturnType<typeof createScrollback>;

/** Lays the history over the live screen at the first move up, and takes it away at the bottom. */
export function createScrollback(options: Options) {
  const { live } = options;
  const [screen, setScreen] = createSignal<HistoryScreen>();
  const [position, setPosition] = createSignal(1);
  let moves: Promise<unknown> = Promise.resolve();
  let closings = 0;
  let jumps = 0;
  let frozenAt: ScreenState | undefined;

  function freeze() {
    frozenAt = options.state();
    return options.freeze();
  }

  /** Takes in what has been printed since the history was frozen. */
  async function catchUp(history: HistoryScreen) {
    if (frozenAt !== options.state()) await history.renew(await freeze());
  }

  function close() {
    closings++;
    screen()?.close();
    setScreen(undefined);
    setPosition(1);
  }
  onCleanup(close);

  function fit(history: HistoryScreen) {
    const font = options.font();
    if (font) history.xterm.options = fontOptions(font);
    history.xterm.options = themeOptions(theme());
    history.resize(options.size() ?? live);
  }
  createEffect(() => {
    const history = screen();
    if (history) fit(history);
  });

  async function open() {
    const opening = closings;
    const history = new HistoryScreen(await freeze());
    try {
      fit(history);
      history.open(options.parent());
      await history.scrollTo(1);
    } catch (error) {
      history.close();
      throw error;
    }
    if (opening !== closings) return void history.close();
    const restoreSelection = holdSelection(live);
    live.clearSelection();
    restoreSelection(history.xterm, history.xterm.buffer.active.baseY);
    // Dragging a selection past an edge scrolls xterm by itself.
    history.xterm.onScroll(() => isSelecting(history.xterm) && follow());
    return setScreen(history);
  }

  /** Moves take turns, because each may wait for rows. Closing drops those that wait. */
  function move<Result>(act: (history: HistoryScreen) => Promise<Result>) {
    const asked = closings;
    const result = moves.then(async () => {
      try {
        const history = asked === closings && (screen() ?? (await open()));
        if (!history) return;
        const result = await act(history);
        if (asked === closings) setPosition(history.position);
        return result;
      } catch (error) {
        if (asked !== closings) return;
        close();
        options.onError(error);
      }
    });
    moves = result;
    return result;
  }

  let following = false;
  function follow() {
    if (following) return;
    following = true;
    void move((history) => history.scrollBy(0)).then(() => {
      following = false;
    });
  }

  function leaveAtBottom({ isAtBottom, xterm }: HistoryScreen) {
    if (isAtBottom && !options.isPinned() && !isSelecting(xterm)) close();
  }

  return {
    /** The xterm that shows the history, while it is open. */
    xterm: () => screen()?.xterm,
    position,
    close,
    scrollBy(lines: number) {
      if (lines >= 0 && !screen()) return;
      void move(async (history) => {
        const left = await history.scrollBy(lines);
        if (history.isAtBottom) await catchUp(history).then(() => history.scrollBy(left));
        leaveAtBottom(history);
      });
    },
    scrollTo(position: number) {
      if (position === 1 && !screen()) return;
      const jump = ++jumps;
      void move(async (history) => {
        if (jump !== jumps) return;
        await history.scrollTo(position);
        leaveAtBottom(history);
      });
    },
    /** It does not hold up moves, so a newer search can overtake it. */
    async search(query: string) {
      const history = await move((screen) => catchUp(screen).then(() => screen.history));
      return (await history?.search(query).catch(options.onError)) ?? [];
    },
    reveal: (match: Match) => void move((history) => history.reveal(match)),
  };
}
