import "./terminal.css";
import { createEffect, createMemo, createSignal, Match, onCleanup, onMount, Show, Switch } from "solid-js";
import { messageOf } from "../../shared/error.ts";
import { COLOURS, isWritten, type ScreenState } from "../../shared/terminal.ts";
import { isFocusFree } from "../ui/focus.ts";
import { isPhone, isTouch } from "../ui/phone.ts";
import { theme } from "../ui/theme.ts";
import { bindClipboard } from "./clipboard.ts";
import { createFit } from "./fit.ts";
import { KeyBar } from "./KeyBar.tsx";
import { bindKeyboard } from "./keyboard.ts";
import type { InputKind, TerminalLink } from "./link.ts";
import { LiveScreen } from "./live-screen.ts";
import { bindPointer, hasHistory } from "./pointer.ts";
import { Scrollbar } from "./Scrollbar.tsx";
import { SearchBar } from "./SearchBar.tsx";
import { saveText } from "./save-text.ts";
import { createScrollback } from "./scrollback.ts";
import { bindTextInput } from "./text-input.ts";
import { sequenceOf, type TouchKey, withCtrl } from "./touch-keys.ts";
import { bindTouchScroll } from "./touch-scroll.ts";
import { cellOf, DEFAULT_FONT, type Font } from "./xterm.ts";

const NOTICE_MS = 5000;

export type TerminalHandle = { focus(): void; find(): void; saveText(fileName: string): void };

type Props = {
  link: TerminalLink;
  id: string;
  visible: boolean;
  /** Gets frames first. It does not take the keyboard; `focus` does. */
  focused: boolean;
  font?: Font;
  /** Saves pasted or dropped files, and returns their paths. */
  onFiles(files: File[]): Promise<string[]>;
  ref?: (handle: TerminalHandle) => void;
};

const [isPageVisible, setPageVisible] = createSignal(!document.hidden);
document.addEventListener("visibilitychange", () => setPageVisible(!document.hidden));

/** One terminal, filling its parent. It may be shown before its program starts, and after it has ended. */
export function TerminalView(props: Props) {
  return (
    <Show when={props.id} keyed>
      {(id) => <Attached {...props} id={id} />}
    </Show>
  );
}

function Attached(props: Props) {
  let root!: HTMLDivElement;
  let screens!: HTMLDivElement;
  let liveElement!: HTMLDivElement;
  let historyElement!: HTMLDivElement;
  let searchInput: HTMLInputElement | undefined;

  const screen = new LiveScreen();
  const live = screen.xterm;
  onCleanup(() => live.dispose());
  const [state, setState] = createSignal<ScreenState>();
  const [isOnline, setOnline] = createSignal(true);
  const [isSearching, setSearching] = createSignal(false);
  const [hasKeyboard, setHasKeyboard] = createSignal(false);
  const [isCtrlHeld, setCtrlHeld] = createSignal(false);
  const [wantsFocus, setWantsFocus] = createSignal<Element | null>();
  const [notice, setNotice] = createSignal<string>();

  let noticeTimer: number | undefined;
  function onError(error: unknown) {
    setNotice(messageOf(error));
    clearTimeout(noticeTimer);
    noticeTimer = window.setTimeout(() => setNotice(undefined), NOTICE_MS);
  }

  const { font, size } = createFit(screen, {
    element: () => liveElement,
    font: () => props.font ?? DEFAULT_FONT,
    visible: () => props.visible,
  });
  const scrollback = createScrollback({
    live,
    size,
    font,
    onError,
    state,
    parent: () => historyElement,
    freeze: () => props.link.freeze(props.id),
    isPinned: isSearching,
  });
  const view = props.link.view(props.id, {
    onOnline: setOnline,
    onRefused: onError,
    onFrame(frame) {
      screen.apply(frame);
      setState(frame);
    },
  });
  onCleanup(view.close);
  createEffect(() => {
    const fitted = size();
    const isShown = fitted && props.visible && isPageVisible();
    view.show(
      isShown ? { size: fitted, focused: props.focused, hasKeyboard: hasKeyboard(), theme: theme() } : null,
    );
  });

  function backToLive() {
    setSearching(false);
    scrollback.close();
    live.focus();
  }

  function send(data: string, kind: InputKind) {
    if (isWritten(kind)) backToLive();
    const takesCtrl = kind === "typed" && isCtrlHeld();
    if (takesCtrl) setCtrlHeld(false);
    view.input(takesCtrl ? withCtrl(data) : data, kind);
  }

  /** It neither raises the on-screen keyboard nor lowers it. */
  function press(key: TouchKey) {
    const mode = { isCtrlHeld: isCtrlHeld(), hasApplicationCursor: live.modes.applicationCursorKeysMode };
    setCtrlHeld(false);
    scrollback.close();
    view.input(sequenceOf(key, mode), "typed");
  }

  function toggleCtrl() {
    if (setCtrlHeld((isHeld) => !isHeld)) live.focus();
  }

  function find() {
    setSearching(true);
    queueMicrotask(() => searchInput?.select());
  }

  const shown = () => scrollback.xterm() ?? live;
  bindKeyboard(live, { scrollback, shown, find, send });
  onMount(() => {
    Object.defineProperties(root, { terminal: { value: live }, history: { get: scrollback.xterm } });
    bindTextInput(liveElement, live, isCtrlHeld);
    bindTouchScroll(screens, live);
    bindPointer(screens, { live, scrollback, state });
    bindClipboard(screens, {
      live,
      onError,
      shown,
      send: (text) => send(text, "paste"),
      upload: (files) => props.onFiles(files),
    });
  });

  // A screen that is not open yet takes the focus when it is, unless the user has put it elsewhere since.
  createEffect(() => {
    const holder = wantsFocus();
    if (holder === undefined || !font()) return;
    if (holder === document.activeElement || isFocusFree()) live.focus();
    setWantsFocus(undefined);
  });
  props.ref?.({
    focus: () => (font() ? live.focus() : setWantsFocus(document.activeElement)),
    find,
    saveText: (fileName) =>
      void props.link
        .freeze(props.id)
        .then((history) => saveText(history, fileName))
        .catch(onError),
  });

  function isSizedElsewhere() {
    const [actual, fitted] = [state(), size()];
    return actual && fitted && (actual.cols !== fitted.cols || actual.rows !== fitted.rows);
  }

  // A wide screen is of no use on a phone, so looking is enough to take the size. Leaving gives it back.
  const wantsOwnSize = createMemo(
    (wanted: boolean) =>
      isPhone() && props.visible && isPageVisible() && (wanted || Boolean(isSizedElsewhere())),
    false,
  );
  createEffect(() => wantsOwnSize() && view.input("", "typed"));
  const hasKeyBar = () => (isPhone() || isTouch()) && !state()?.ended;

  /** A screen that is taller than the tile shows its last rows in use. */
  function overhang() {
    const rows = state() ? screen.lastUsedRow + 1 - (size()?.rows ?? Infinity) : 0;
    return rows > 0 ? `0 ${-rows * cellOf(live).height}px` : undefined;
  }

  return (
    <div
      ref={root}
      class="terminal-view"
      classList={{ "in-history": Boolean(scrollback.xterm()), "with-keys": hasKeyBar() }}
      data-terminal={props.id}
      style={{
        "--terminal": COLOURS[theme()].background,
        "--cursor": COLOURS[theme()].cursor,
        "--overhang": overhang(),
      }}
    >
      <div ref={screens} class="terminal-screens">
        <div
          ref={liveElement}
          class="terminal-live"
          onFocusIn={() => setHasKeyboard(true)}
          onFocusOut={() => setHasKeyboard(false)}
        />
        <div ref={historyElement} class="terminal-history" />
      </div>
      <Show when={scrollback.xterm() || hasHistory(state())}>
        <Scrollbar
          position={scrollback.position()}
          share={live.rows / (live.rows + (state()?.above ?? 0))}
          onScroll={scrollback.scrollTo}
        />
      </Show>
      <Show when={hasKeyBar()}>
        <KeyBar isCtrlHeld={isCtrlHeld()} onCtrl={toggleCtrl} onKey={press} />
      </Show>
      <Show when={isSearching()}>
        <SearchBar
          scrollback={scrollback}
          ref={(input) => {
            searchInput = input;
          }}
          onClose={() => {
            setSearching(false);
            // A match stays in view, selected, ready to be copied.
            if (scrollback.xterm()?.hasSelection()) live.focus();
            else backToLive();
          }}
        />
      </Show>
      <Switch>
        <Match when={notice()}>
          <p class="terminal-note" role="alert">
            {notice()}
          </p>
        </Match>
        <Match when={!isOnline()}>
          <output class="terminal-note late">Reconnecting…</output>
        </Match>
        <Match when={scrollback.xterm()}>
          <button type="button" class="terminal-note" onClick={backToLive}>
            {state()?.ended ? "Back to the end" : "Back to live"} ↓
          </button>
        </Match>
        <Match when={isSizedElsewhere()}>
          <button type="button" class="terminal-note late" onClick={() => live.input("")}>
            Sized for another window. Fit here
          </button>
        </Match>
      </Switch>
    </div>
  );
}
