// An agent CLI that follows a script, where another would ask a model. Muster starts it as it starts any other.
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { build, describePlan, mend, pickTicket } from "./build.js";
import { CHANGES } from "./changes.js";
import { connect } from "./mcp.js";
import { review } from "./review.js";
import { awaitMessage, openScreen, say, signal } from "./screen.js";
import { fileTodos } from "./todos.js";
import { giveTour } from "./tour.js";

const STAYS_OPEN_MS = 600_000;

const { values: flags, positionals } = parseArgs({
  options: { mcp: { type: "string" }, "read-only": { type: "boolean" }, headless: { type: "boolean" } },
  allowPositionals: true,
});
const prompt = flags.headless ? await text(process.stdin) : positionals.join(" ");
const isInRun = prompt.includes("of the Muster run");
const [, id, title] = /<ticket-\w+ id="([\w-]+)">\n(.*)/.exec(prompt) ?? [];
const ticket = id && title ? { id, title } : undefined;
const muster = await connect(JSON.parse(flags.mcp ?? ""));

/** @param {import("./build.js").Ticket | undefined} ticket */
async function workOn(ticket) {
  const change = ticket && Object.hasOwn(CHANGES, ticket.title) && CHANGES[ticket.title];
  if (!change) throw new Error(`I have scripts only for these tickets: ${Object.keys(CHANGES).join("; ")}.`);
  if (flags["read-only"]) return describePlan(change);
  if (prompt.startsWith("You are the fixer")) return mend(change);
  return build(muster, ticket, change, isInRun);
}

/** Tells from the prompt which part to play. What it returns is reported as the result. */
function play() {
  const schema = /^With done, the data must fit this JSON Schema:\n(.*)/m.exec(prompt)?.[1];
  if (schema?.includes('"verdict"')) return review(schema.includes('"mutations"'));
  if (schema) throw new Error('I have no script for this step. Try the combo "Ticket to merge".');
  if (ticket || isInRun) return workOn(ticket);
  if (/\btour\b/i.test(prompt)) return giveTour(muster);
  if (prompt.includes("TODO")) return fileTodos(muster);
  return pickTicket(muster).then((picked) => picked && workOn(picked));
}

openScreen(ticket?.title ?? (isInRun ? "" : prompt.trim().split("\n", 1).join()));
try {
  const result = await play();
  if (result) await muster.call("report_result", { status: "done", ...result });
  signal("done");
} catch (error) {
  const summary = error instanceof Error ? error.message : String(error);
  await say(summary, "red");
  await muster.call("report_result", { status: "failed", summary });
  process.exit(1);
}
if (flags.headless) process.exit(0);

// It stays open, as an interactive CLI does, and then gives its place among the live agents back.
setTimeout(() => process.exit(0), STAYS_OPEN_MS);
for (;;) {
  await awaitMessage();
  signal("working");
  await say("A script cannot read messages. A real agent would go on from here.");
  signal("done");
}
