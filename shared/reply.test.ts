import fc from "fast-check";
import { expect, test } from "vitest";
import { menuOn, takesOnlyKeys } from "./reply.ts";

test.for([
  ["Run it?\n❯ 1. Yes\n  2. No\n\n Esc to cancel", ["Yes", "No"], 0],
  ["│ Allow?   │\n│   1. Once │\n│ ● 2. Always │\n╰───────╯", ["Once", "Always"], 1],
  ["1. old\n2. older\nWhich?\n  1. A\n     the first\n› 2. B\n─────\n  3. Other", ["A", "B", "Other"], 1],
])("the menu in %j is read", ([screen, options, pointedAt]) => {
  expect(menuOn(screen)).toMatchObject({ options, pointedAt });
});

test.for([
  "I did this:\n1. Read\n2. Wrote\nShall I go on?",
  "❯ 1. Only one",
  "❯ 2. Cut\n  3. Off",
  `❯ 1. Yes\n  2. No\n${"later output\n".repeat(12)}`,
])("%j holds no menu", (screen) => {
  expect(menuOn(screen)).toBeUndefined();
});

test("a menu is the same while its pointer moves and its bullets blink, and another under another question", () => {
  const { id } = menuOn("⏺ rm a\n❯ 1. Yes\n  2. No");
  expect(menuOn("  rm a\n  1. Yes\n❯ 2. No").id).toBe(id);
  expect(menuOn("⏺ rm b\n❯ 1. Yes\n  2. No").id).not.toBe(id);
});

test.for([
  ["❯ 1. Yes\n  2. No", true],
  ["Allow once   Reject   ⇆ select  enter confirm", true],
  ["  1. Postgres\n❯ 2. Type something else\nenter to select", false],
  ["Go on? [y/N]", false],
])("%j takes only keys: %s", ([screen, expected]) => {
  expect(takesOnlyKeys(screen)).toBe(expected);
});

test("an option keeps what is wrapped or described below it, and not the menu's hint", () => {
  const screen =
    "│ ❯ 1. Yes, and don't ask │\n│      again for: curl    │\n│   2. No, and say │\n│      why │\n│ Esc to cancel │";
  expect(menuOn(screen).details).toEqual(["again for: curl", "why"]);
  expect(menuOn("❯ 1. Yes\n  2. No\n\n        Esc to cancel").details).toEqual(["", ""]);
});

test("a menu that is drawn is read back, in a frame or not, below any earlier list", () => {
  const label = fc.constantFrom("Yes", "No, and say why (esc)", "2. Fassung", "はい");
  const options = fc.array(fc.tuple(label, fc.constantFrom("", "Takes 3 s")), {
    minLength: 2,
    maxLength: 12,
  });
  const look = fc.record({
    above: fc.constantFrom("", "1. Read\n2. Wrote\n", "❯ 1. Old\n  2. Older\n"),
    pointer: fc.constantFrom(..."❯›>●"),
    side: fc.constantFrom("", "│ "),
    below: fc.constantFrom("", "\n\nEnter to select · Esc to cancel"),
  });
  fc.assert(
    fc.property(options, fc.nat(), look, (all, chosen, { above, pointer, side, below }) => {
      const pointedAt = chosen % all.length;
      const rows = all.flatMap(([text, detail], at) => [
        `${at === pointedAt ? pointer : " "} ${at + 1}. ${text}`,
        ...(detail ? [`      ${detail}`] : []),
      ]);
      const screen = `${above}Go on?\n${rows.map((row) => `${side}${row} ${side}`).join("\n")}${below}`;
      const [options, details] = [0, 1].map((part) => all.map((option) => option[part]));
      expect(menuOn(screen)).toMatchObject({ options, details, pointedAt });
    }),
    { seed: 1 },
  );
});
