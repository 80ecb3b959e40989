import { MODE, type Size, type Theme } from "../../../shared/terminal.ts";
import type { StartRequest } from "../protocol.ts";
import { ArchiveWriter } from "./archive.ts";
import { Emulator, type Screen } from "./emulator.ts";
import {
  blankStatus,
  loadSnapshot,
  type SavedStatus,
  type Snapshot,
  saveSnapshot,
  saveStatus,
} from "./folder.ts";
import { Glimpses } from "./glimpses.ts";
import { endTree, startTimeOf } from "./processes.ts";
import { startPty } from "./pty.ts";
import { answerQueries } from "./queries.ts";

// A crash of the host costs at most this much of the screen and history.
const CHECKPOINT_MS = 3000;
const BEGIN_UPDATE = "\x1b[?2026h";
const MAX_SIGNALS = 256;
const MAX_SIGNAL_CHARS = 8192;

type Listener = { onScreen(): void; onSignal(): void; theme(): Theme };

const isAlternate = (screen: Screen) => screen.modes.includes(MODE.alternateScreen);

/** A running program with its screen. */
export class LiveTerminal {
  readonly status: SavedStatus;
  /** Resolves when `status` has its ending. */
  readonly ended: Promise<void>;
  /** When the program last printed, by `performance.now`. */
  outputAt = 0;
  readonly #folder: string;
  readonly #listener: Listener;
  readonly #pty: ReturnType<typeof startPty>;
  readonly #archive: ArchiveWriter;
  readonly #emulator: Emulator;
  readonly #identified: Promise<void>;
  readonly #glimpses: Glimpses;
  #wasFullScreen: boolean;
  #signals = 0;
  #savedStatus: string | undefined;
  #checkpoint: NodeJS.Timeout | undefined;
  #stopping: Promise<void> | undefined;
  /** What a full-screen program showed when it was told to stop, which it wipes on its way out. */
  #lastShown: Screen | undefined;

  constructor(request: StartRequest, folder: string, size: Size, listener: Listener) {
    this.#folder = folder;
    this.#listener = listener;
    const earlier = loadSnapshot(folder);
    this.#archive = new ArchiveWriter(folder, earlier.archived);
    this.#emulator = new Emulator(size, (bytes, rows) => this.#archive.append(bytes, rows));
    this.#emulator.restore(earlier);
    this.#glimpses = new Glimpses(this.#emulator, performance.now());
    this.#wasFullScreen = earlier.wasFullScreen ?? false;
    this.#emulator.xterm.buffer.onBufferChange(() => {
      this.#wasFullScreen = true;
    });
    // Like a full-screen program, one that clears what it has shown leaves no whole history.
    this.#emulator.xterm.parser.registerCsiHandler({ final: "J" }, ([part]) => {
      this.#wasFullScreen ||= part === 2 || part === 3;
      return false;
    });
    // After all that can fail: nobody would end the program of a terminal that was never made.
    try {
      this.#pty = startPty(request, size, (text) => this.#receive(text));
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.status = { ...blankStatus(request.id, request.attempt), pid: this.#pty.pid };
    answerQueries(
      this.#emulator.xterm,
      listener.theme,
      (data) => this.input.reply(data),
      (text) => this.#report(text),
    );
    this.#identified = startTimeOf(this.#pty.pid).then((started) => {
      this.status.started = started;
      this.save();
    });
    this.ended = this.#end();
  }

  get input() {
    return this.#pty.input;
  }

  /** True in the middle of a synchronized update. */
  get isDrawing() {
    return this.#emulator.xterm.modes.synchronizedOutputMode;
  }

  get takesPastes() {
    return this.#emulator.xterm.modes.bracketedPasteMode;
  }

  submit(text: string) {
    return this.input.submit(text, this);
  }

  reportFocus(hasFocus: boolean) {
    if (!this.#emulator.xterm.modes.sendFocusMode) return;
    // A program that takes no input has no use for it.
    this.input.write(Buffer.from(hasFocus ? "\x1b[I" : "\x1b[O")).catch(() => {});
  }

  /** A page learns late that tracking has ended, and its last reports would be typed at a shell's prompt. */
  async reportMouse(bytes: Buffer) {
    if (this.#emulator.xterm.modes.mouseTrackingMode !== "none") await this.input.write(bytes);
  }

  resize(size: Size) {
    const { cols, rows } = this.#emulator.xterm;
    if (size.cols === cols && size.rows === rows) return;
    this.#emulator.resize(size);
    this.#pty.resize(size);
    this.#glimpses.changed(performance.now());
    this.#listener.onScreen();
  }

  screen() {
    return this.#lastShown ?? this.#emulator.screen();
  }

  glimpse(seen: number) {
    const glimpse = this.#glimpses.take(seen, performance.now());
    return glimpse && { ...glimpse, isInFront: this.#pty.isInFront() };
  }

  snapshot(): Snapshot {
    const screen = this.screen();
    const recent = this.#emulator.recentRows(isAlternate(screen));
    return { archived: this.#archive.end, recent, screen: screen.lines, wasFullScreen: this.#wasFullScreen };
  }

  async stop() {
    if (isAlternate(this.screen())) this.#lastShown = this.screen();
    this.#stopping ??= this.#identified.then(() => endTree(this.status));
    try {
      await this.#stopping;
    } catch (error) {
      this.#stopping = undefined;
      this.#lastShown = undefined;
      throw error;
    }
  }

  /** False if the disk refused, which must not end the program. */
  save() {
    clearTimeout(this.#checkpoint);
    this.#checkpoint = undefined;
    try {
      saveSnapshot(this.#folder, this.snapshot());
      const status = JSON.stringify(this.status);
      if (status !== this.#savedStatus) saveStatus(this.#folder, this.status);
      this.#savedStatus = status;
      return true;
    } catch (error) {
      console.error(error);
      return false;
    }
  }

  /** xterm's logger would keep the newest terminal alive. */
  dispose() {
    this.#emulator.xterm.dispose();
  }

  #receive(text: string) {
    this.outputAt = performance.now();
    // A program that redraws without a pause has a whole picture only at the end of an update.
    const next = text.lastIndexOf(BEGIN_UPDATE);
    for (const part of next > 0 ? [text.slice(0, next), text.slice(next)] : [text]) {
      this.#emulator.write(part);
      this.#listener.onScreen();
    }
    this.#glimpses.changed(performance.now());
    this.#checkpoint ??= setTimeout(() => this.save(), CHECKPOINT_MS);
  }

  #report(text: string) {
    const { signals } = this.status;
    signals.push({
      seq: ++this.#signals,
      at: Date.now(),
      kind: "report",
      text: text.slice(0, MAX_SIGNAL_CHARS),
    });
    if (signals.length > MAX_SIGNALS) signals.shift();
    this.#listener.onSignal();
  }

  async #end() {
    const exit = await this.#pty.exited;
    // A stopped terminal has not ended while any of its processes lives. Whoever stops it gets the failure.
    await Promise.allSettled([this.#identified, this.#stopping]);
    this.status.ending = { kind: "exited", at: Date.now(), ...exit };
  }
}
