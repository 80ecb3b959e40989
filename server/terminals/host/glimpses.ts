import { MODE } from "../../../shared/terminal.ts";
import type { Glimpse } from "../protocol.ts";
import type { Emulator } from "./emulator.ts";

const MAX_TITLES = 16;
const MAX_TITLE_CHARS = 200;

/** Gives the server what it needs to tell a program's state. The host itself draws no conclusions. */
export class Glimpses {
  readonly #emulator: Emulator;
  #version = 1;
  #outputAt: number;
  #titles: { version: number; title: string }[] = [];

  constructor(emulator: Emulator, now: number) {
    this.#emulator = emulator;
    this.#outputAt = now;
    emulator.xterm.onTitleChange((title) => {
      const entry = { version: this.#version + 1, title: title.slice(0, MAX_TITLE_CHARS) };
      this.#titles = [...this.#titles.slice(1 - MAX_TITLES), entry];
    });
  }

  /** Call after each write and each resize. */
  changed(now: number) {
    this.#version++;
    this.#outputAt = now;
  }

  /** Null if nothing has happened since version `seen`. */
  take(seen: number, now: number): Omit<Glimpse, "isInFront"> | null {
    if (seen === this.#version) return null;
    const { lines, cols, cursor, modes } = this.#emulator.screen();
    return {
      version: this.#version,
      quietMs: now - this.#outputAt,
      rows: lines,
      cols,
      cursor,
      isFullScreen: modes.includes(MODE.alternateScreen),
      titles: this.#titles.filter(({ version }) => version > seen).map(({ title }) => title),
    };
  }
}
