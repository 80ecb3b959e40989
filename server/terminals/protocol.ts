import type { Row } from "../../shared/terminal.ts";

/** Raised whenever a server could no longer talk to an older host. */
export const PROTOCOL_VERSION = 2;

export type StartRequest = {
  /** Chosen by the caller. An id and attempt start a process once, ever: a repeated request only returns the status. */
  id: string;
  /** A higher one starts a new program in a terminal that has ended, below its history. The first is 0. */
  attempt?: number;
  /** An absolute program path and its arguments. */
  argv: string[];
  cwd: string;
  env: Record<string, string>;
};

/** What a program said of itself: the payload of an OSC 7501 report. */
export type Signal = { seq: number; at: number; kind: "report"; text: string };

export type Ending =
  | { kind: "exited"; at: number; exitCode: number | null; signal: string | null }
  /** The host ended first, so the outcome is unknown. Whatever survived it has been ended. */
  | { kind: "lost"; at: number }
  | { kind: "unstarted"; at: number; reason: string };

export type TerminalStatus = {
  id: string;
  attempt: number;
  pid: number | null;
  /** Those not yet acknowledged, oldest first. */
  signals: Signal[];
  /** Set once the last byte of output is on the screen. */
  ending: Ending | null;
};

/** A running terminal at one moment. */
export type Glimpse = {
  version: number;
  /** Since its last output. */
  quietMs: number;
  rows: Row[];
  cols: number;
  cursor: { x: number; y: number };
  isFullScreen: boolean;
  /** False while the program has given the terminal to a command, as a shell does. */
  isInFront: boolean;
  /** Those set since the version that the caller had seen, oldest first. */
  titles: string[];
};

export type LastRows = {
  text: string;
  /** The rows that `text` was made from, and those printed before them, whether or not they are still kept. */
  rows: number;
  earlierRows: number;
  /** A program has used the screen that has no scrollback, or cleared what it had shown. */
  wasFullScreen: boolean;
};

/** What the server asks of the host. All but `write` and `submit` also work on an ended terminal. */
export type HostCalls = {
  start(request: StartRequest): Promise<TerminalStatus>;
  /** Null for an id that was never started. */
  status(id: string): Promise<TerminalStatus | null>;
  /** Drops the signals up to `seq`. */
  acknowledge(id: string, seq: number): Promise<void>;
  /** Resolves when the whole process tree is gone. */
  stop(id: string): Promise<TerminalStatus | null>;
  write(id: string, data: string): Promise<void>;
  /** Types the text as one paste and one Enter, or fails and says why. */
  submit(id: string, text: string): Promise<void>;
  /** Null if the terminal has ended, or has not changed since version `seen`. */
  glimpse(id: string, seen: number): Promise<Glimpse | null>;
  /** Resolves when any terminal next prints, is resized, starts or ends. */
  nextChange(): Promise<void>;
  /** The processor time, in milliseconds, of the commands that the program has started since then. */
  commandLoad(id: string, since: number | "all"): Promise<number>;
  /** The rendered text, wrapped rows joined: the screen, after at most `historyLines` lines of history. */
  text(id: string, historyLines: number): Promise<{ text: string; complete: boolean }>;
  /** The same, but bounded by rows, since one line can be of any length. */
  lastRows(id: string, historyRows: number): Promise<LastRows>;
};
