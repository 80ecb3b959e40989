import { setImmediate as nextTurn } from "node:timers/promises";
import {
  isWrapped,
  MAX_MATCHES,
  MAX_QUERY_CHARS,
  type Match,
  MIN_SIZE,
  plainLines,
  plainRow,
  type Row,
} from "../../../shared/terminal.ts";
import { asPattern } from "../../../shared/text.ts";
import type { LastRows } from "../protocol.ts";
import { readArchive } from "./archive.ts";
import type { Snapshot } from "./folder.ts";

// Long reads give way to other terminals after this many rows.
const BLOCK_ROWS = 2000;
// A match can run over this many wrapped rows into the next block.
const OVERLAP_ROWS = MAX_QUERY_CHARS / MIN_SIZE.cols + 1;

/** All that a terminal had printed at one moment, screen last. Later output does not change it. */
export class History {
  readonly first: number;
  readonly end: number;
  readonly #screenStart: number;
  readonly #row: (number: number) => Row | undefined;
  readonly #wasFullScreen: boolean;
  #searches = 0;

  constructor(folder: string, { archived, recent, screen, wasFullScreen = false }: Snapshot) {
    this.#wasFullScreen = wasFullScreen;
    const archive = readArchive(folder, archived);
    const held = [...recent, ...screen];
    this.first = archive.first;
    this.end = archived + held.length;
    this.#screenStart = archived + recent.length;
    this.#row = (number) => (number < archived ? archive.row(number) : held[number - archived]);
  }

  read(from: number, count: number) {
    return Array.from({ length: Math.min(count, this.end - from) }, (_, y) => this.#row(from + y) ?? "");
  }

  async text(historyLines: number) {
    const { text, earlierRows, wasFullScreen } = await this.lastRows(Infinity, historyLines);
    return { text, complete: earlierRows === 0 && !wasFullScreen };
  }

  async lastRows(historyRows: number, historyLines = Infinity): Promise<LastRows> {
    const rows = this.read(this.#screenStart, this.end).reverse();
    const first = Math.max(this.first, this.#screenStart - historyRows);
    let from = this.#screenStart;
    for (let lines = 0; from > first && lines < historyLines; from--) {
      const row = this.#row(from - 1);
      if (row === undefined) break;
      rows.push(row);
      if (!isWrapped(row)) lines++;
      if (from % BLOCK_ROWS === 0) await nextTurn();
    }
    const text = plainLines(rows.reverse()).join("\n").trimEnd();
    return { text, rows: rows.length, earlierRows: from, wasFullScreen: this.#wasFullScreen };
  }

  /** The newest matches first, whatever their case. A newer search ends this one early. */
  async search(query: string) {
    const search = ++this.#searches;
    const pattern = new RegExp(asPattern(query), "giu");
    const matches: Match[] = [];
    for (let end = this.end; end > this.first; end -= BLOCK_ROWS) {
      const from = Math.max(this.first, end - BLOCK_ROWS);
      const found = findIn(this.read(from, end - from + OVERLAP_ROWS), from, pattern);
      for (const match of found.reverse()) if (match.row < end) matches.push(match);
      await nextTurn();
      if (matches.length >= MAX_MATCHES || search !== this.#searches) break;
    }
    return matches.slice(0, MAX_MATCHES);
  }
}

function findIn(rows: Row[], firstRow: number, pattern: RegExp): Match[] {
  let text = "";
  const starts = rows.map((row) => {
    if (!isWrapped(row)) text += "\n";
    const start = text.length;
    text += plainRow(row);
    return start;
  });
  let y = 0;
  return Array.from(text.matchAll(pattern), ({ 0: found, index }) => {
    while ((starts[y + 1] ?? Infinity) <= index) y++;
    return { row: firstRow + y, offset: index - (starts[y] ?? 0), length: found.length };
  });
}
