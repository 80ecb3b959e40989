import { EventEmitter } from "node:events";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MusterError, messageOf, parse } from "../../../shared/error.ts";
import { DEFAULT_SIZE, type Size, TerminalId } from "../../../shared/terminal.ts";
import { ensurePrivateFolder, PRIVATE_FOLDER } from "../../store/home.ts";
import type { StartRequest, TerminalStatus } from "../protocol.ts";
import type { Audience } from "./audience.ts";
import { blankStatus, loadSnapshot, loadStatus, type SavedStatus, saveStatus } from "./folder.ts";
import { History } from "./history.ts";
import { hasEnded } from "./input.ts";
import { LiveTerminal } from "./live-terminal.ts";
import { endTree, markedTerminals } from "./processes.ts";
import { stillScreen } from "./still-screen.ts";

const reported = ({ started, ...status }: SavedStatus): TerminalStatus => status;

const unstarted = ({ id, attempt }: StartRequest, error: unknown): SavedStatus => ({
  ...blankStatus(id, attempt),
  ending: { kind: "unstarted", at: Date.now(), reason: messageOf(error) },
});

/** Every terminal of a home: the running ones in memory, the rest in their folders. */
export class Terminals extends EventEmitter<{ status: [TerminalStatus]; screen: [id: string] }> {
  readonly #root: string;
  readonly #audience: Audience;
  readonly #live = new Map<string, LiveTerminal>();
  readonly #recovering = new Map<string, Promise<void>>();
  #closing = false;

  /** A view may already be waiting for a terminal that starts, and then gives its size. */
  constructor(home: string, audience: Audience) {
    super();
    this.#root = join(home, "terminals");
    this.#audience = audience;
  }

  live(id: string) {
    return this.#live.get(id);
  }

  running(id: string) {
    const terminal = this.#live.get(id);
    if (!terminal) throw existsSync(this.#folder(id)) ? hasEnded() : notStarted();
    return terminal;
  }

  async start(request: StartRequest) {
    const { id } = request;
    this.#putAway(id);
    const earlier = this.#saved(id);
    if (!earlier || (earlier.ending && earlier.attempt < (request.attempt ?? 0))) {
      if (this.#closing)
        throw new MusterError("unavailable", "Muster is stopping. Start it, then try again.");
      try {
        this.#reserve(request);
      } catch (error) {
        // Nothing has run, so a folder that would say "lost" must not stay.
        if (!earlier) rmSync(this.#folder(id), { recursive: true, force: true });
        return reported(unstarted(request, error));
      }
      this.#launch(request);
    }
    const status = await this.status(id);
    if (!status) throw notStarted();
    return status;
  }

  async status(id: string) {
    this.#putAway(id);
    const found = this.#saved(id);
    if (found && !found.ending && !this.#live.has(id)) await this.#recover(found);
    const status = this.#saved(id);
    return status && reported(status);
  }

  acknowledge(id: string, seq: number) {
    const status = this.#saved(id);
    if (!status) return;
    status.signals = status.signals.filter((signal) => signal.seq > seq);
    if (!this.#live.has(id)) saveStatus(this.#folder(id), status);
  }

  async stop(id: string) {
    const terminal = this.#live.get(id);
    const status = this.#saved(id);
    if (terminal) await terminal.stop().then(() => terminal.ended);
    // A program that ended by itself may have left children behind.
    else if (status?.ending) await endTree(status);
    return this.status(id);
  }

  /** An ended terminal's screen is fitted to `size`. One that has not started is blank. */
  screen(id: string, size: Size) {
    const terminal = this.#live.get(id);
    if (terminal && !terminal.status.ending) return terminal.screen();
    return { ...stillScreen(this.#snapshot(id), size), ended: existsSync(this.#folder(id)) };
  }

  history(id: string) {
    return new History(this.#folder(id), this.#snapshot(id));
  }

  /** Also ends what an ended program has left running, and what has outlived an earlier host. */
  async close() {
    this.#closing = true;
    const stop = (id: string) => this.stop(id).catch(console.error);
    await Promise.all([...this.#live.keys(), ...this.#recovering.keys()].map(stop));
    const left = [...(await markedTerminals())].filter((id) => existsSync(join(this.#root, id)));
    await Promise.all(left.map(stop));
  }

  #folder(id: string) {
    return join(this.#root, parse(TerminalId, id, "The terminal's id"));
  }

  #snapshot(id: string) {
    return this.#live.get(id)?.snapshot() ?? loadSnapshot(this.#folder(id));
  }

  #saved(id: string) {
    return this.#live.get(id)?.status ?? loadStatus(this.#folder(id), id);
  }

  /** Written before the start, so that no later host repeats it. */
  #reserve({ id, attempt }: StartRequest) {
    const folder = this.#folder(id);
    ensurePrivateFolder(this.#root);
    mkdirSync(folder, { mode: PRIVATE_FOLDER, recursive: true });
    saveStatus(folder, blankStatus(id, attempt));
  }

  #launch(request: StartRequest) {
    const { id } = request;
    const folder = this.#folder(id);
    let announcing: NodeJS.Immediate | undefined;
    let terminal: LiveTerminal;
    try {
      terminal = new LiveTerminal(request, folder, this.#audience.sizeOf(id) ?? DEFAULT_SIZE, {
        theme: () => this.#audience.theme,
        onScreen: () => this.emit("screen", id),
        onSignal: () => {
          // One message carries all the signals of a burst.
          clearImmediate(announcing);
          announcing = setImmediate(() => this.emit("status", reported(terminal.status)));
        },
      });
    } catch (error) {
      this.#settle(unstarted(request, error));
      return;
    }
    this.#live.set(id, terminal);
    this.emit("screen", id);
    void terminal.ended.then(() => {
      clearImmediate(announcing);
      this.#putAway(id);
      this.#announceEnding(terminal.status);
    });
  }

  /** Moves an ended terminal to its folder. What the disk does not take stays in memory, for the next try. */
  #putAway(id: string) {
    const terminal = this.#live.get(id);
    if (!terminal?.status.ending || !terminal.save()) return;
    this.#live.delete(id);
    terminal.dispose();
  }

  /** Settles a terminal that an earlier host left without an ending. */
  #recover(status: SavedStatus) {
    const { id } = status;
    const recovery =
      this.#recovering.get(id) ??
      endTree(status)
        .then(() => this.#settle({ ...status, ending: { kind: "lost", at: Date.now() } }))
        .finally(() => this.#recovering.delete(id));
    this.#recovering.set(id, recovery);
    return recovery;
  }

  #settle(status: SavedStatus) {
    saveStatus(this.#folder(status.id), status);
    this.#announceEnding(status);
  }

  #announceEnding(status: SavedStatus) {
    this.emit("status", reported(status));
    this.emit("screen", status.id);
  }
}

const notStarted = () => new MusterError("not-found", "The program has not started yet. Wait until it runs.");
