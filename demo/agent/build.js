import { CHANGES } from "./changes.js";
import { act, ask, say } from "./screen.js";
import { isMade, make, read, runTests } from "./tools.js";

/** @typedef {import("./mcp.js").Muster} Muster */
/** @typedef {import("./changes.js").Change} Change */
/** @typedef {{ id: string, title: string }} Ticket */

/** The edits that the person's answer calls for. @param {Muster} muster @param {Change} change */
async function settle(muster, { question }) {
  if (!question) return [];
  await say("The ticket leaves one thing open, and it is yours to decide.");
  const labels = question.answers.map(({ label }) => label);
  const answer = question.answers[await ask(question.text, labels)];
  if (!answer) return [];
  const decision = { title: answer.decision, reason: `A person was asked: ${question.text}` };
  await act("Board", "record the decision", () => muster.call("record_decision", decision));
  return answer.edits;
}

/** @param {Muster} muster @param {Ticket} ticket @param {Change} change @param {boolean} isInRun */
export async function build(muster, { id }, change, isInRun) {
  const { test, edits, summary } = change;
  if (isMade(test)) {
    await say("My script for this ticket has been played here, and I can do no more than that.");
    return { summary };
  }
  // A run holds the claim for its steps.
  if (!isInRun) await act("Board", "claim the ticket", () => muster.call("claim_ticket", { id }));
  await act("Board", "read the ticket", () => muster.call("get_ticket_context", { ticketId: id }));
  for (const file of change.reads) await read(file);
  await say(change.plan);
  const decided = await settle(muster, change);

  await say("First a test that fails.");
  await make(test);
  await runTests(test.file);
  await say("Now the code.");
  for (const edit of [...edits, ...decided]) await make(edit);
  if (!(await runTests(test.file))) throw new Error(`${test.file} still fails, and my script ends here.`);
  if (!isInRun)
    await act("Board", "move to In review", () => muster.call("update_ticket", { id, status: "in_review" }));
  await say(isInRun ? "My tests pass." : "Done. The change waits for you on the Review screen.", "bold");
  return { summary };
}

/** @param {Change} change */
export async function describePlan({ reads, plan }) {
  for (const file of reads) await read(file);
  await say(plan);
  return { summary: plan };
}

/** As a run's fixer. @param {Change} change */
export async function mend({ slip, summary }) {
  if (!slip || isMade(slip.edit)) throw new Error("I have no script for this failure.");
  await say("The builder ran only its own tests. Muster ran them all, and one fails.");
  await runTests(slip.test);
  await say(slip.cause);
  await make(slip.edit);
  if (!(await runTests(slip.test))) throw new Error(`${slip.test} still fails, and my script ends here.`);
  return { summary: `${summary} ${slip.summary}` };
}

/** For an agent that was given no ticket. @param {Muster} muster @returns {Promise<Ticket | undefined>} */
export async function pickTicket(muster) {
  await say("A script cannot read a prompt, but I can take a ticket from the board.");
  /** @type {{ tickets: Ticket[] }} */
  const { tickets } = await act("Board", "list ready tickets", () =>
    muster.call("list_tickets", { status: "ready" }),
  );
  const known = tickets.filter(({ title }) => Object.hasOwn(CHANGES, title));
  if (known.length > 0)
    return known[await ask("Which ticket shall I take?", [...known.map(({ title }) => title), "None"])];
  await say('None that I have a script for is ready. "muster demo" makes a fresh shop.');
}
