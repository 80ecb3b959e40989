import { expect, test } from "vitest";
import { observe } from "../../../e2e/fixtures/observed.ts";
import { failingLine } from "./last-words.ts";
import { usageLimitIn } from "./usage-limit.ts";

const report = (text) => `\x1b]7501;${text}\x07`;
const lines = (text) => text.replaceAll("\n", "\r\n");
const BOX = `\n\n✻ Cooked for 3s\n\n${"─".repeat(60)}\n❯ \x1b7\n${"─".repeat(60)}\n  ? for shortcuts\x1b8`;
const TRUST = "state=blocked:kind=permission:id=startup/trust";

function after(text, seconds = 1, traits = {}) {
  const terminal = observe(traits);
  terminal.write(lines(text));
  const { state, reason } = terminal.after(seconds);
  return [state, reason];
}

test.for([
  ["idle before a due turn is only the start-up", true, ["state=idle"], "working", null],
  ["idle with no prompt is ready", false, ["state=idle"], "finished", null],
  ["an interrupted turn ends", true, ["state=working", "state=idle"], "finished", null],
  [
    "a question is shown",
    true,
    [`state=blocked:kind=question:msg=${btoa("Which?\nmore")}`],
    "needs-input",
    "Which?",
  ],
  [
    "a login is named as such",
    true,
    [`state=blocked:kind=auth:msg=${btoa("Expired")}`],
    "needs-input",
    "Needs you to log in: Expired",
  ],
  [
    "a dialog stands until it is cleared",
    true,
    [TRUST, "state=working"],
    "needs-input",
    "Asks for permission",
  ],
  [
    "a cleared dialog is gone",
    true,
    [TRUST, "state=working", "state=clear:id=startup/trust"],
    "working",
    null,
  ],
  ["a late subagent does not reopen a turn", true, ["state=done", "state=working:id=task"], "finished", null],
  [
    "idle does not take back an error",
    true,
    ["state=working", "state=error", "state=idle"],
    "error",
    "Its turn ended in an error",
  ],
  ["a report with no state changes nothing", true, ["state=done", "nonsense"], "finished", null],
])("%s", ([, isPrompted, reports, ...expected]) => {
  expect(after(reports.map(report).join(""), 1, { isPrompted })).toEqual(expected);
});

test.for([
  ["● Shall I add the index?", "Shall I add the index?"],
  [
    "● I found two causes. Should I fix both, or only the\n  first one?",
    "Should I fix both, or only the first one?",
  ],
  ["● Which do you prefer?\n\n  1. Postgres\n  2. SQLite", "Which do you prefer?"],
  ["● Which do you prefer?\n  - Postgres\n  - SQLite", "Which do you prefer?"],
  ["● Do you want **tabs?** Let me know.", "Do you want **tabs?**"],
  ["● Drop the table? [y/N]", "Drop the table? [y/N]"],
  ["● Both work. Please confirm that I may drop the table.", "Please confirm that I may drop the table."],
  ["• Which one?\n\n  Worked for <1s • 20:05", "Which one?"],
  ["• Is it slow?\n\n  Waiting for 3s fixed it.", null],
  ["● どちらにしますか？", "どちらにしますか？"],
  ["● Should it throw? I left it as it is.", null],
  ["● Why did it fail?\n\n  The cache was stale. It is fixed.", null],
  ["● Done. Let me know if you need more.", null],
  ["❯ Can you fix it?\n\n● Fixed.", null],
  ["❯ Can you fix it?", null],
  ["❯ Can you do these?\n\n● Done:\n  1. Yes, the first\n  2. And the second", null],
  ["❯ 1. Is it fast?\n  2. Is it safe?\n\n● Yes to both.", null],
  ["● It now asks Continue? [y/N] before it deletes. Press Enter to confirm.", null],
  ["● Error handling is in place.", null],
])("a turn that ends on %j asks %j", ([said, question]) => {
  const turn = `${report("state=working")}${said}${BOX}${report("state=done")}`;
  expect(after(turn)).toEqual([question ? "needs-input" : "finished", question]);
});

const ROW = (fill) => `${fill.repeat(60)}\n`;
const NARROW_BOX = `\n\n${ROW("─")} auto-accept edits\n\n  1 MCP server\n${ROW("▄")} > \x1b7\n${ROW("▀")}\x1b8`;
test.for([
  ["✦ Which one?", "needs-input", "Which one?"],
  [
    "✕ [API Error: bad key]\n\nℹ This request failed. Press F12 for\n  details.",
    "error",
    "[API Error: bad key]",
  ],
  ["✕ [API Error: busy]\n\n✦ Done.\n\nℹ An update is out.", "finished", null],
])("advice and a status over the input box do not hide the ending %j", ([said, ...expected]) => {
  const rules = {
    title: [
      { state: "working", match: "Working" },
      { state: "idle", match: "Ready" },
    ],
    screen: [],
  };
  expect(after(`\x1b]0;Working\x07${said}${NARROW_BOX}\x1b]0;Ready\x07`, 1, { rules })).toEqual(expected);
});

test.for([
  ["Overwrite config.json? [y/N] ", "Overwrite config.json? [y/N]"],
  ["Proceed (Y/n)? ", "Proceed (Y/n)"],
  [
    "Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
    "Are you sure you want to continue connecting (yes/no/[fingerprint])",
  ],
  ["Add to the chat? (Y)es/(N)o [Yes]: ", "Add to the chat? (Y)es/(N)o"],
  ["Delete everything? [y/N]\n", "Delete everything? [y/N]"],
  ["[sudo] password for dev: ", "[sudo] password for dev:"],
  ["Enter passphrase for key 'id_ed25519': ", "Enter passphrase for key 'id_ed25519':"],
  ["Press any key to continue", "Press any key to continue"],
  ["Press Enter to continue...", "Press Enter to continue..."],
  ["What is the project called? ", "What is the project called?"],
  ["Resume a session\n❯ Fix login\n  Add search\n\nEnter to select · Esc to cancel", "Waits for an answer"],
  ["Password for 'https://me@example.com': ", "Password for 'https://me@example.com':"],
  ["Enter PEM pass phrase:", "Enter PEM pass phrase:"],
  ["Existing password: ", "Existing password:"],
  ["Your name: ", "Your name:"],
  ["package name: (shop) ", "package name: (shop)"],
  ["Country Name (2 letter code) [AU]:", "Country Name (2 letter code) [AU]:"],
  ["? Pick one (Use arrow keys)\n❯ React\n  Vue", "Pick one"],
  ["◆  Pick one\n│  ● React\n│  ○ Vue\n└\n", "Pick one"],
  ["◆  Installed\n│\n●  Run it next\n│\n└  Done\n", null],
  ["Refreshing token: ", null],
  ["Here is the plan:", null],
  ["Overwrite? [y/N] y\nCopying", null],
  ["The flag skips the [y/N] question.\n", null],
  ["Password: \nSigned in\n", null],
  ["Downloading: ", null],
])("an unknown CLI that prints %j asks %j", ([text, question]) => {
  expect(after(text)).toEqual([question ? "needs-input" : "working", question]);
});

test.for(["", report("state=idle")])(
  "a menu at the start needs a person, though no turn is due: %j",
  (said) => {
    const menu = "Resume a session\n❯ Fix login\n  Add search\n\nEnter to select · Esc to cancel";
    expect(after(said + menu, 10, { isPrompted: false })).toEqual(["needs-input", "Waits for an answer"]);
  },
);

test("a prompt that is answered with Enter alone stops asking", () => {
  const terminal = observe();
  terminal.write("Go on? [Y/n] ");
  expect(terminal.after(1).state).toBe("needs-input");
  terminal.write("\r\n");
  expect(terminal.after(2).state).toBe("working");
});

const VERBS = ["Pondering", "Musing", "Brewing", "Cooking", "Baking", "Mulling", "Noodling"];
test.for([
  ["a spinner with a timer", (n) => `\r${"⠋⠙⠹⠸"[n % 4]} Thinking (${n}s)`, "stalled"],
  ["an ASCII spinner", (n) => `\r${"|/-\\"[n % 4]} Working`, "stalled"],
  ["a clock", (n) => `\rNow ${new Date(n * 1000).toISOString().slice(11, 19)}`, "stalled"],
  ["dots that cycle", (n) => `\rWaiting${".".repeat(n % 4)}\x1b[K`, "stalled"],
  ["words that rotate", (n) => `\r✻ ${VERBS[Math.floor(n / 9)]}… (${n}s)\x1b[K`, "stalled"],
  ["a heartbeat", (n) => `[12:00:${String(n).padStart(2, "0")}] still waiting\r\n`, "stalled"],
  ["a token count that grows", (n) => `\r✻ Thinking… (${n}s · ↓ ${n * 7} tokens)`, "working"],
  ["a percentage", (n) => `\r⠋ Downloading ${n}%`, "working"],
  ["new lines with times in them", (n) => `case ${n} passed in 12ms\r\n`, "working"],
  ["a row of dots that grows", () => ".", "working"],
])("after a minute of %s, it is told whether the agent has stalled", ([, frame, expected]) => {
  const terminal = observe();
  for (let second = 1; second < 60; second++) {
    terminal.write(frame(second));
    terminal.after(1);
  }
  expect(terminal.after(0).state).toBe(expected);
});

test("a stall ends with the next real output, and a resting agent never stalls", () => {
  const terminal = observe();
  expect(terminal.after(41).state).toBe("stalled");
  terminal.write("Found it\r\n");
  expect(terminal.after(0.5).state).toBe("working");
  terminal.write("> ");
  expect(terminal.after(100).state).toBe("finished");
  expect(after("shop $ ", 100, { isShell: true, isPrompted: false })).toEqual(["working", null]);
  expect(after(`${report("state=working")}${report("state=done")}`, 100)).toEqual(["finished", null]);
});

test("a turn that is interrupted with no hook still ends", () => {
  const terminal = observe({ hasHooks: true });
  terminal.write(`${report("state=working")}esc to interrupt`);
  expect(terminal.after(5).state).toBe("working");
  terminal.write("\r\x1b[K");
  expect(terminal.after(4).state).toBe("finished");
});

const NOON = new Date(2027, 0, 5, 12).getTime();
test.for([
  ["You've hit your limit · resets 3pm (Europe/Berlin)", new Date(2027, 0, 5, 15)],
  ["5-hour limit reached ∙ resets 9:30am", new Date(2027, 0, 6, 9, 30)],
  ["You've hit your usage limit. Try again at Jan 7th, 2027 3:45 PM.", new Date(2027, 0, 7, 15, 45)],
  ["You've hit your usage limit. Try again in 2 hours 5 minutes.", new Date(2027, 0, 5, 14, 5)],
  [
    "You have exhausted your capacity on this model. Your quota will reset after 1h30m.",
    new Date(2027, 0, 5, 13, 30),
  ],
  ["exceeded retry limit, last status: 429 Too Many Requests", null],
])("%s", ([error, reset]) => {
  expect(usageLimitIn(error, NOON)).toEqual({ at: NOON, resetsAt: reset?.getTime() ?? null });
});

test("other errors are no usage limit, and the failing line is found among its neighbours", () => {
  expect(usageLimitIn("API Error: 500. Try again in a moment.", NOON)).toBeUndefined();
  expect(usageLimitIn("EDQUOT: disk quota exceeded, write", NOON)).toBeUndefined();
  expect(failingLine("ok\nTypeError: x is null\n    at fail (a.js:1)\n\nNode.js v20")).toBe(
    "TypeError: x is null",
  );
  expect(failingLine("first\nlast words\n───")).toBe("last words");
});
