import * as v from "valibot";
import { MAX_TEXT_BYTES } from "./limits.ts";

export type Size = { cols: number; rows: number };
export const DEFAULT_SIZE: Size = { cols: 120, rows: 32 };
/** Below this, programs lose their layout or crash. */
export const MIN_SIZE: Size = { cols: 20, rows: 4 };
export const MAX_SIZE: Size = { cols: 1000, rows: 500 };
export const MAX_PAGE_ROWS = 5000;
export const MAX_QUERY_CHARS = 200;
export const MAX_MATCHES = 5000;

/** The page draws with these, and the host reports them to programs that ask. */
export const COLOURS = {
  dark: {
    background: "#0b0d11",
    foreground: "#d5d9e2",
    cursor: "#e4e7ee",
    normal: ["#2a2f3a", "#ff7a7a", "#5fd097", "#f5bd4f", "#7aa7ff", "#c39bff", "#5ccfd9", "#d5d9e2"],
    bright: ["#737c8f", "#ff9c9c", "#86e2b3", "#ffd480", "#a1c1ff", "#d7bbff", "#8be3ea", "#ffffff"],
  },
  light: {
    background: "#ffffff",
    foreground: "#1f242d",
    cursor: "#1b1f27",
    normal: ["#1f242d", "#c0262f", "#157a45", "#8f6100", "#2158c7", "#8040c4", "#0d7480", "#b9bec9"],
    bright: ["#687081", "#d6353e", "#188549", "#9c6b00", "#346be0", "#9253d9", "#0f8090", "#e7e9ee"],
  },
} as const;

export const Theme = v.picklist(["light", "dark"]);
export type Theme = v.InferOutput<typeof Theme>;

/**
 * One row of cells, as the host's encoder writes it: text, SGR, http(s) links and "erase to the end", nothing else.
 * It starts and ends with default attributes.
 */
export type Row = string;

/** Starts a row that continues the one above. Terminals ignore this character. */
export const WRAPPED = "\x1f";
export const isWrapped = (row: Row) => row.startsWith(WRAPPED);

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the controls that a row can hold
const ROW_CONTROLS = /\x1f|\x1b\[[\d;:]*[mK]|\x1b\]8;[^\x07]*\x07/g;
export const plainRow = (row: Row) => row.replace(ROW_CONTROLS, "");

/** The text of rows, one entry for each line that the program printed. */
export function plainLines(rows: Row[]) {
  const lines: string[] = [];
  for (const row of rows) lines.push(((isWrapped(row) && lines.pop()) || "") + plainRow(row));
  return lines.map((line) => line.trimEnd());
}

/** What to write for a row below others, so that a terminal of any width wraps it afresh. */
export const flowRow = (row: Row, index: number) => (index === 0 || isWrapped(row) ? row : `\r\n${row}`);

export const isWebLink = (link: string) => /^https?:\/\//i.test(link) && URL.canParse(link);

/** The DEC private modes that have a meaning of their own in a frame. */
export const MODE = { cursorVisible: 25, alternateScreen: 47, bracketedPaste: 2004 } as const;

/** All of a screen but its rows. */
export type ScreenState = Size & {
  /** `shape` is the parameter of DECSCUSR. */
  cursor: { x: number; y: number; shape: number };
  /** The DEC private modes that are set, of those that the cursor and input depend on. */
  modes: number[];
  /** How many rows of history come before it. */
  above: number;
  ended: boolean;
};

/** To draw it: scroll up by `scrolled` rows, then replace the `changed` ones. */
export type Frame = ScreenState & { scrolled: number; changed: [y: number, row: Row][] };

/** Rows `first` to `end` (exclusive) of a history that later output does not change. */
export type HistoryRange = { first: number; end: number };
/** `offset` and `length` count characters of plain text from the start of the row. */
export type Match = { row: number; offset: number; length: number };

export const TerminalId = v.pipe(v.string(), v.uuid());
const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const extent = (side: keyof Size) => v.pipe(Count, v.minValue(MIN_SIZE[side]), v.maxValue(MAX_SIZE[side]));

/** The page numbers its views, histories and requests. */
export const PageMessage = v.variant("type", [
  v.object({
    type: v.literal("show"),
    view: Count,
    id: TerminalId,
    size: v.object({ cols: extent("cols"), rows: extent("rows") }),
    focused: v.boolean(),
    /** Keys go to this view. Programs can ask to be told. */
    hasKeyboard: v.optional(v.boolean()),
    theme: v.optional(Theme),
  }),
  v.object({ type: v.literal("hide"), view: Count }),
  v.object({ type: v.literal("drawn"), view: Count }),
  v.object({
    type: v.literal("input"),
    view: Count,
    id: TerminalId,
    data: v.pipe(v.string(), v.maxLength(MAX_TEXT_BYTES)),
    /** The host brackets a paste, since the page's modes may lag. The oldest mouse encoding is bytes, not text. */
    kind: v.picklist(["typed", "paste", "mouse", "mouse-bytes"]),
  }),
  v.object({ type: v.literal("freeze"), request: Count, history: Count, id: TerminalId }),
  v.object({
    type: v.literal("read"),
    request: Count,
    history: Count,
    from: Count,
    count: v.pipe(Count, v.maxValue(MAX_PAGE_ROWS)),
  }),
  v.object({
    type: v.literal("search"),
    request: Count,
    history: Count,
    query: v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_QUERY_CHARS)),
  }),
  v.object({ type: v.literal("release"), history: Count }),
]);
export type PageMessage = v.InferOutput<typeof PageMessage>;

/** Input whose loss the user must be told of. */
export const isWritten = (kind: Extract<PageMessage, { type: "input" }>["kind"]) =>
  kind === "typed" || kind === "paste";

/** The answer to each kind of request. Matches come newest first. */
export type Answers = { freeze: HistoryRange; read: Row[]; search: Match[] };

export type HostMessage =
  | { type: "frame"; view: number; frame: Frame }
  | { type: "refused"; view: number; reason: string }
  | { type: "answer"; request: number; answer: Answers[keyof Answers] }
  | { type: "failed"; request: number; reason: string };
