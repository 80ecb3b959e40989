import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder } from "../../store/test-store.ts";
import { Emulator } from "../../terminals/host/emulator.ts";
import { History } from "../../terminals/host/history.ts";
import { frameShownIn, tailOf } from "./tail.ts";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const { recordings } = JSON.parse(read("e2e/fixtures/recordings/labels.json"));
const frameOf = (cli) => JSON.parse(read(`providers/${cli === "claude" ? "claude-code" : cli}.json`)).frame;

async function rendered(output) {
  const emulator = new Emulator({ cols: 120, rows: 32 }, () => {});
  emulator.write(output);
  const snapshot = { archived: 0, recent: emulator.recentRows(false), screen: emulator.screen().lines };
  return new History(scratchFolder(), snapshot).text(1000);
}

function replayed(file) {
  const events = read(`e2e/fixtures/recordings/${file}`).trim().split("\n").slice(1).map(JSON.parse);
  return rendered(events.map(([, kind, data]) => (kind === "o" ? data : "")).join(""));
}

const MARKS = "✓ a\n✗ a\n- b\n+ b\n42\n42";

test.for([
  ["keeps lines that differ by a mark or hold only numbers", `${MARKS}\n`, true, MARKS, "complete"],
  ["drops a frame, and says so", "╭──╮\nresult\n╰──╯", true, "result", "filtered"],
  ["is truncated when history was lost", "result", false, "result", "truncated"],
  [
    "keeps the newest whole lines",
    "the first line\nthe second\nthe third",
    true,
    "the second\nthe third",
    "truncated",
  ],
  ["cuts one long line between characters", "🚀".repeat(20), true, "🚀".repeat(11), "truncated"],
  [
    "fills up from a long line before a short one",
    `${"x".repeat(50)}\nok`,
    true,
    `${"x".repeat(20)}\nok`,
    "truncated",
  ],
  ["keeps a list whose bullet a spinner also uses", "· 1 a\n· 2 a", true, "· 1 a\n· 2 a", "complete"],
])("a tail %s", ([, text, complete, kept, label]) => {
  expect(tailOf({ text, complete }, 23)).toMatchObject({ text: kept, label });
});

test("words that were spaced by cursor moves stay apart", async () => {
  const tail = tailOf(await rendered("one\x1b[1Ctwo\x1b[12Gthree"));
  expect(tail).toEqual({ text: "one two    three", label: "complete", total: 16 });
});

const FRAME =
  /shortcuts|ctrl\+p|shift\+tab|esc to interrupt|Ask Codex|Type your message|Send a message|(Cooked|Brewed|Worked) for|Build ·|Waiting for API|v\d+\.\d+|Tips for|sandbox|[─▀▄]{3}|^❯$/im;

test.for(Object.entries(recordings))("%s keeps its work and loses its frame", async ([file, labels]) => {
  const shown = await replayed(file);
  const { text } = tailOf({ ...shown, frame: frameOf(labels.cli) });
  for (const line of labels.tailMustKeep ?? []) {
    expect(text).toContain(line);
    expect(tailOf(shown).text).toContain(line);
  }
  expect(text).not.toMatch(FRAME);
  expect(frameShownIn(shown.text, ["claude", "codex", "gemini", "opencode"].map(frameOf))).toEqual(
    frameOf(labels.cli),
  );
  const ends = {
    "opencode-error": "Invalid API key",
    "claude-retry-error": "4010).",
    "codex-stall": "but it",
  };
  const end = labels.tailMustKeep?.at(-1) ?? ends[file.replace(".cast", "")] ?? "";
  expect(text.slice(text.length - end.length)).toBe(end);
});

test("the last message takes the place of what the screen still shows of it", () => {
  const message =
    "# Report\n\nThe **first** part.\n\n```diff\n- a\n+ a\n```\n\nA long line that was wrapped.";
  const text = "› Fix it\n  - a\n  + a\n\n  A long line that\n  was wrapped.\n\nError: no credit";
  expect(tailOf({ text, complete: false, message })).toMatchObject({
    text: `› Fix it\n\n${message}\n\nError: no credit`,
    label: "truncated",
  });
  expect(tailOf({ text: "Goodbye", complete: false, message }).text).toBe(`${message}\n\nGoodbye`);
  expect(tailOf({ text: "3 passed\n\n● All 3 passed", complete: false, message: "All 3 passed" }).text).toBe(
    "3 passed\n\nAll 3 passed",
  );
});

test("a CLI's echo of its prompt is left out, and the agent's own words from it stay", () => {
  const prompt = `Fix the login.\n\n${"Keep to the style of the code. ".repeat(5)}\nThen report done.`;
  const echo = `> ${prompt.replace(/(.{30})/g, "$1\n  ")}`;
  const answer = "I will do that.\nThen report done.";
  for (const text of [`${echo}\n\n${answer}`, `${echo.slice(echo.indexOf("Keep"))}\n${answer}`])
    expect(tailOf({ text, complete: true, prompt })).toMatchObject({ text: answer, label: "filtered" });
});
