import "@fontsource-variable/jetbrains-mono";
import "@xterm/xterm/css/xterm.css";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITheme, Terminal } from "@xterm/xterm";
import { COLOURS, isWebLink, MAX_SIZE, MIN_SIZE, type Size, type Theme } from "../../shared/terminal.ts";
import { setWidths } from "../../shared/widths.ts";

export type Font = { family: string; size: number };
export const DEFAULT_FONT: Font = { family: "JetBrains Mono Variable", size: 12 };

export type Point = [x: number, y: number];

/** `variant` has a bit for bold and a bit for italic. */
export type WidthCache = {
  _font: string;
  _fontSize: number;
  _measure(text: string, variant: number): number;
};

type Colours = { background: { css: string } };

export type Renderer = {
  _rowElements: HTMLElement[];
  _widthCache: WidthCache;
  _themeStyleElement?: HTMLStyleElement;
  _themeService: { colors: Colours };
  _optionsService: { rawOptions: Terminal["options"] };
  _injectCss(this: Renderer, colours: Colours): void;
  renderRows(first: number, last: number): void;
};

/** The private parts of xterm that the page relies on. Check them when xterm is upgraded. */
type Core = {
  buffer: { lines: { get(y: number): { isWrapped: boolean } | undefined } };
  coreService: { isCursorInitialized: boolean };
  _bufferService: { scrollLines(lines: number): void };
  _compositionHelper: { _isComposing: boolean; _compositionView: HTMLElement };
  _inputHandler: { parse(data: string): void };
  _renderService: {
    dimensions: { device: { cell: { width: number; height: number } } };
    _renderer: { value: Renderer };
  };
  _selectionService: {
    _model: { selectionStart?: Point; selectionEnd?: Point; selectionStartLength: number };
    _dragScrollIntervalTimer?: number;
    _addMouseDownListeners(): void;
    refresh(): void;
  };
};

export type Xterm = Terminal & { _core: Core };

const NAMES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const SELECTION = { light: "#2158c740", dark: "#7aa7ff55" };
// Programs pick colours for a dark background. On a light one, xterm shifts those below WCAG's ratio for text.
const MIN_CONTRAST = { light: 4.5, dark: 1 };

function coloursOf(theme: Theme): ITheme {
  const { normal, bright, ...special } = COLOURS[theme];
  return {
    ...special,
    cursorAccent: special.background,
    selectionBackground: SELECTION[theme],
    selectionInactiveBackground: SELECTION[theme],
    ...Object.fromEntries(
      NAMES.flatMap((name, index) => [
        [name.toLowerCase(), normal[index]],
        [`bright${name}`, bright[index]],
      ]),
    ),
  };
}

export const themeOptions = (theme: Theme) => ({
  minimumContrastRatio: MIN_CONTRAST[theme],
  theme: coloursOf(theme),
});

export const fontOptions = ({ family, size }: Font) => ({
  fontFamily: `${JSON.stringify(family)}, "Terminal Lines", ui-monospace, monospace`,
  fontSize: size,
});

// One character from each file that the bundled fonts are split into.
const FONT_SAMPLE = "a─⏵ĀЖѠαạ";

/** A character measured before its font has loaded would keep the fallback's width. A font that fails leaves that. */
export const loadFont = (font: Font) =>
  document.fonts.load(`${font.size}px ${fontOptions(font).fontFamily}`, FONT_SAMPLE).catch(() => []);

export function createXterm(scrollback: number) {
  const links = {
    activate(event: MouseEvent, link: string) {
      // A drag within a link selects its text.
      const isClick = event.button === 0 && !xterm.hasSelection();
      if (isClick && isWebLink(link)) window.open(link, "_blank", "noopener,noreferrer");
    },
    // A link's text need not be its address.
    hover: (_: MouseEvent, link: string) => xterm.element?.setAttribute("title", link),
    leave: () => xterm.element?.removeAttribute("title"),
  };
  const xterm: Terminal = new Terminal({
    ...MIN_SIZE,
    scrollback,
    allowProposedApi: true,
    drawBoldTextInBrightColors: false,
    macOptionClickForcesSelection: true,
    // It would type arrow keys into a program that has its own idea of where the cursor is.
    altClickMovesCursor: false,
    linkHandler: links,
  });
  xterm.loadAddon(new WebLinksAddon(links.activate, links));
  setWidths(xterm.unicode);
  return xterm as Xterm;
}

/** Parses at once, where `write` would wait for a timer. */
export const writeNow = (xterm: Xterm, data: string) => xterm._core._inputHandler.parse(data);

export function cellOf(xterm: Xterm) {
  const { width, height } = xterm._core._renderService.dimensions.device.cell;
  return { width: width / devicePixelRatio, height: height / devicePixelRatio };
}

/** The cells that fit in a box. Null if it is too small for a program, as a tile is while it is being hidden. */
export function sizeFor(xterm: Xterm, box: { width: number; height: number }): Size | null {
  const cell = cellOf(xterm);
  const cols = Math.min(Math.floor(box.width / cell.width), MAX_SIZE.cols);
  const rows = Math.min(Math.floor(box.height / cell.height), MAX_SIZE.rows);
  return cols >= MIN_SIZE.cols && rows >= MIN_SIZE.rows ? { cols, rows } : null;
}
