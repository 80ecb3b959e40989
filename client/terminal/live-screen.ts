import { type Frame, isWrapped, MODE, type Row, type ScreenState } from "../../shared/terminal.ts";
import { shareGlyphWidths } from "./glyph-widths.ts";
import { shareStyles } from "./shared-styles.ts";
import { cellOf, createXterm, writeNow } from "./xterm.ts";

/** Draws frames in an xterm, which also turns keys and the mouse into input. It never sees a program's own bytes. */
export class LiveScreen {
  readonly xterm = createXterm(0);
  #rows: Row[] = [];
  #state: ScreenState | undefined;

  open(parent: HTMLElement) {
    this.xterm.open(parent);
    shareGlyphWidths(this.#renderer._widthCache);
    shareStyles(this.#renderer);
    this.xterm._core.coreService.isCursorInitialized = true;
    // No wrapping, and no cursor until there is a program.
    writeNow(this.xterm, "\x1b[?7;25l");
    this.#skipUnchangedRows();
  }

  /** The lowest row that has text or the cursor. */
  get lastUsedRow() {
    return Math.max(this.#rows.findLastIndex(Boolean), this.#state?.cursor.y ?? 0);
  }

  apply({ scrolled, changed, ...state }: Frame) {
    const { xterm } = this;
    const { cols, rows, cursor, modes } = state;
    if (cols !== xterm.cols || rows !== xterm.rows) {
      // Resizing wraps the old rows afresh and paints them at once. The frame brings every row anyway.
      writeNow(xterm, "\x1b[2J");
      this.#rows = [];
      xterm.resize(cols, rows);
    }
    const before = this.#state?.modes ?? [];
    let data = "";
    for (const mode of before) if (!modes.includes(mode)) data += `\x1b[?${mode}l`;
    for (const mode of modes) if (!before.includes(mode)) data += `\x1b[?${mode}h`;
    if (cursor.shape !== this.#state?.cursor.shape) data += `\x1b[${cursor.shape} q`;
    // A real scroll, so that a selection moves with its text.
    data += `\x1b[${rows}H${"\n".repeat(scrolled)}`;
    this.#rows = Array.from({ length: rows }, (_, y) => this.#rows[y + scrolled] ?? "");
    for (const [y, row] of changed) {
      this.#rows[y] = row;
      data += `\x1b[${y + 1}H\x1b[2K${row}`;
    }
    this.#state = state;
    writeNow(xterm, `${data}\x1b[${cursor.y + 1};${cursor.x + 1}H`);
    for (const [y, row] of changed) {
      const line = xterm._core.buffer.lines.get(y);
      if (line) line.isWrapped = isWrapped(row);
    }
    if (scrolled < rows) this.#scrollElements(scrolled);
    xterm.refresh(0, rows - 1);
  }

  get #renderer() {
    return this.xterm._core._renderService._renderer.value;
  }

  /** Rows that only moved keep their elements, and with them their layout. */
  #scrollElements(count: number) {
    const elements = this.#renderer._rowElements;
    const moved = elements.splice(0, count);
    elements.at(-1)?.after(...moved);
    elements.push(...moved);
  }

  /** xterm rebuilds every row between two changed ones, and all of them at each scroll. */
  #skipUnchangedRows() {
    const { xterm } = this;
    const renderer = this.#renderer;
    const render = renderer.renderRows.bind(renderer);
    // `child` shows whether xterm has touched the row by another way, as it does for a link under the mouse.
    const drawn = new WeakMap<HTMLElement, { row?: Row; look: string | null; child: Node | null }>();
    renderer.renderRows = (first, last) => {
      const cursor = this.#state?.modes.includes(MODE.cursorVisible) ? this.#state.cursor : undefined;
      const grid = xterm.hasSelection()
        ? null
        : `${xterm.cols} ${cellOf(xterm).width} ${xterm.options.fontFamily} ${renderer._themeService.colors.background.css}`;
      for (let y = first; y <= last; y++) {
        const element = renderer._rowElements[y];
        if (!element) return;
        const row = this.#rows[y];
        const look =
          grid && cursor?.y === y ? `${grid} ${cursor.x} ${cursor.shape} ${this.#hasFocus()}` : grid;
        const old = drawn.get(element);
        if (look && old?.look === look && old.row === row && old.child === element.firstChild) continue;
        render(y, y);
        drawn.set(element, { row, look, child: element.firstChild });
      }
    };
  }

  #hasFocus() {
    return document.activeElement === this.xterm.textarea && document.hasFocus();
  }
}
