// What the agent shows, and the keys that it reads.
import { on } from "node:events";
import { clearScreenDown, cursorTo, emitKeypressEvents, moveCursor } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const PACE = Number(process.env.MUSTER_DEMO_PACE ?? 1);
const WORD_MS = 60;
const STEP_MS = 1200;
const EXIT_ON_INTERRUPT = 130;
const STYLES = { plain: 0, bold: 1, dim: 2, inverse: 7, red: 31, green: 32, yellow: 33, cyan: 36 };

/** @typedef {keyof typeof STYLES} Style */
/** @typedef {{ text: string, lead?: string, style?: Style, leadStyle?: Style, isCode?: boolean }} Line */

const { stdin, stdout } = process;
/** @type {Line[]} */
const kept = [];
/** The lines at the end that may still change. @type {Line[]} */
let draft = [];
let draftRows = 0;

/** @param {number} ms */
export const pause = (ms = STEP_MS) => sleep(ms * PACE);

/** @param {string} text @param {Style} style */
const paint = (text, style = "plain") => `\x1b[${STYLES[style]}m${text}\x1b[0m`;

/** Prose wraps at words, and code is cut. @param {Line} line */
function rowsOf({ text, lead = "", style, leadStyle = style, isCode }) {
  const room = Math.max(10, (stdout.columns || 80) - lead.length - 1);
  const parts = isCode
    ? [text.length > room ? `${text.slice(0, room - 1)}…` : text]
    : (text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{${room}}`, "g")) ?? [""]);
  return parts.map(
    (part, at) => `${at === 0 ? paint(lead, leadStyle) : " ".repeat(lead.length)}${paint(part, style)}\n`,
  );
}

/** Draws these in place of the draft. @param {Line[]} lines */
export function sketch(lines) {
  moveCursor(stdout, 0, -draftRows);
  clearScreenDown(stdout);
  const rows = lines.flatMap(rowsOf);
  stdout.write(rows.join(""));
  [draft, draftRows] = [lines, rows.length];
}

/** @param {Line[]} lines */
export function print(...lines) {
  sketch(lines);
  kept.push(...lines);
  [draft, draftRows] = [[], 0];
}

function redraw() {
  cursorTo(stdout, 0, 0);
  stdout.write(`\x1b[J\x1b[3J${kept.flatMap(rowsOf).join("")}`);
  draftRows = 0;
  sketch(draft);
}

/** Tells Muster the agent's state, by OSC 7501. @param {string} state @param {string} [message] */
export function signal(state, message) {
  const kind = state === "blocked" ? ":kind=question" : "";
  const said = message ? `:msg=${Buffer.from(message).toString("base64")}` : "";
  stdout.write(`\x1b]7501;state=${state}${kind}${said}\x1b\\`);
}

/** @param {string} task */
export function openScreen(task) {
  signal("working");
  stdout.on("resize", redraw).write("\x1b[?25l");
  if (stdin.isTTY) {
    emitKeypressEvents(stdin.setRawMode(true));
    stdin.on("keypress", (_text, { ctrl, name }) => ctrl && name === "c" && process.exit(EXIT_ON_INTERRUPT));
  }
  print({
    lead: " Scripted demo agent ",
    leadStyle: "inverse",
    text: "  no model",
    style: "dim",
    isCode: true,
  });
  if (task) print({ text: "" }, { lead: "> ", text: task, style: "bold", isCode: true });
  print({ text: "" });
}

/** Waits until something has been typed and submitted. */
export async function awaitMessage() {
  for await (const [, { name }] of on(stdin, "keypress")) if (name === "return") return;
}

/** Word by word, as a model's answer arrives. @param {string} text @param {Style} [style] */
export async function say(text, style) {
  if (kept.at(-1)?.text) print({ text: "" });
  for (const { index } of text.matchAll(/ /g)) {
    sketch([{ lead: "● ", text: text.slice(0, index), style }]);
    await pause(WORD_MS);
  }
  print({ lead: "● ", text, style });
  await pause();
}

/** Shows a use of a tool while it lasts. @template T @param {string} tool @param {string} subject @param {() => T} use */
export async function act(tool, subject, use) {
  /** @type {Line} */
  const line = { lead: `  ${tool} `, leadStyle: "cyan", text: subject };
  sketch([{ ...line, leadStyle: "dim", style: "dim" }]);
  const [result] = await Promise.all([use(), pause()]);
  print(line);
  return result;
}

/** The index of the chosen option; headless, the first. @param {string} question @param {string[]} options */
export async function ask(question, options) {
  if (!stdin.isTTY) return 0;
  let chosen = 0;
  /** @returns {Line[]} */
  const menu = () =>
    options.map((text, at) => ({
      lead: `${at === chosen ? "❯" : " "} ${at + 1}. `,
      text,
      style: at === chosen ? "yellow" : "plain",
    }));
  print({ text: "" }, { lead: "? ", leadStyle: "yellow", text: question, style: "bold" });
  sketch(menu());
  signal("blocked", question);
  for await (const [, { name }] of on(stdin, "keypress")) {
    const isNumber = options[Number(name) - 1] !== undefined;
    if (isNumber) chosen = Number(name) - 1;
    if (isNumber || name === "return") break;
    if (name === "up") chosen = Math.max(chosen - 1, 0);
    if (name === "down") chosen = Math.min(chosen + 1, options.length - 1);
    sketch(menu());
  }
  signal("working");
  print({ lead: "  You: ", leadStyle: "yellow", text: options[chosen] ?? "" });
  return chosen;
}
