import { setTimeout as sleep } from "node:timers/promises";
import { FIRST_TICKET, FOLLOW_UP } from "./changes.js";
import { act, ask, print, signal, sketch } from "./screen.js";

const POLL_MS = 1000;
const INTRO = `These agents are scripts, but their edits, tests and tickets are real. Follow "${FIRST_TICKET}" to a merge:`;

/** @typedef {import("./screen.js").Line} Line */
/** @typedef {{ status: string, decisions: unknown[], comments: unknown[] }} Context */

/** @type {[text: string, isOver: (ticket: Context) => boolean][]} */
const STAGES = [
  [
    'An agent will ask you a question. Click "Answer…" under Needs you.',
    ({ decisions }) => decisions.length > 0,
  ],
  [
    "Watch it build. A check then fails, and a fixer gets the evidence.",
    ({ comments }) => comments.length > 1,
  ],
  [
    'Two agents review. Then click "Open the run" under Needs you, and approve.',
    ({ status }) => status === "done",
  ],
];

/** @type {Line[]} */
const WHAT_NEXT = [
  { text: "The change is in main. What to try next:", style: "green" },
  { text: "" },
  ...[
    ["Review    ", "Commit and merge the other agent's fix."],
    ["Board     ", "Start an agent on a ready ticket."],
    ["Runs      ", "See what each step was told, and did."],
    ["Your code ", 'Choose "Open a project…" at the top left.'],
    ["Clean up  ", "muster demo --remove"],
  ].map(([lead, text = ""]) => /** @type {Line} */ ({ lead, leadStyle: "cyan", text })),
];

/** @param {number} now @returns {Line[]} */
const checklist = (now) =>
  STAGES.map(([text], at) => {
    if (at < now) return { lead: "✔ ", leadStyle: "green", text, style: "dim" };
    return at === now ? { lead: "➜ ", leadStyle: "yellow", text, style: "bold" } : { lead: "· ", text };
  });

/** Follows the first ticket on the board, and says what to do next. @param {import("./mcp.js").Muster} muster */
export async function giveTour(muster) {
  /** @param {number} now */
  const show = (now) => sketch([{ text: INTRO }, { text: "" }, ...checklist(now)]);
  show(0);
  // It only watches from here on, which would otherwise count as a stall.
  signal("idle");
  const [ticket] = (await muster.call("list_tickets", { query: FIRST_TICKET })).tickets;
  for (let shown = 0; ticket && shown < STAGES.length; await sleep(POLL_MS)) {
    const context = await muster.call("get_ticket_context", { ticketId: ticket.id });
    const now = STAGES.findLastIndex(([, isOver]) => isOver(context)) + 1;
    if (now !== shown) show(now);
    shown = now;
  }
  print(...WHAT_NEXT);
  const question = "Merged! A reviewer noted that codes work only in capitals. Put that on the board?";
  if (!ticket || (await ask(question, ["Yes, add a ticket", "No"])) > 0) return;
  const followUp = { name: FOLLOW_UP, status: "ready", dependsOn: [ticket.id] };
  await act("Board", `add "${FOLLOW_UP}"`, () => muster.call("create_ticket", followUp));
}
