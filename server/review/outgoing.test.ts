import fc from "fast-check";
import { expect, test } from "vitest";
import { effectsOf } from "../../e2e/fixtures/forge/index.ts";
import { asCode, asProse, withoutPaths, withoutSecrets } from "./outgoing.ts";

test("no line of someone else's mentions, commands or closes anything", () => {
  const pieces = [
    "@all",
    "&#64;all",
    "/merge",
    "Fixes",
    "closes:",
    "#1",
    "`",
    "``",
    "\\",
    "|",
    "<!--",
    "*",
    " ",
    "a",
  ];
  const lines = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(lines, (line) => {
      const text = `- ${asProse(line)}\n\n| a | b |\n| - | - |\n| ${asProse(line)} | ${asCode(line)} |`;
      expect(effectsOf(text)).toEqual({ mentions: [], quickActions: [], closes: [] });
      expect(text).not.toMatch(/(?<!\\)<!--/);
    }),
    { numRuns: 1000, seed: 1 },
  );
  expect(asProse("Fix the `cart_total` of 3 items")).toBe("Fix the `cart_total` of 3 items");
});

test("secrets and the machine's folders stay behind", () => {
  const command = `NPM_TOKEN="a b" GH_TOKEN=$MINE CI=true curl -H 'Authorization: Bearer abcdefghijklmnop' https://me:pw@db/ ghp_${"x".repeat(36)} hunter22`;
  expect(withoutSecrets(command, ["hunter22"])).toBe(
    "NPM_TOKEN=[hidden] GH_TOKEN=$MINE CI=true curl -H 'Authorization: Bearer [hidden]' https://[hidden]@db/ [hidden] [hidden]",
  );
  const project = { root: "/srv/my (shop)", home: "/srv/state" };
  expect(
    withoutPaths("/srv/state/tree/a /srv/my (shop)/b /srv/state/c /srv/states", project, {
      top: "/srv/state/tree",
    }),
  ).toBe("./a ./b $MUSTER_HOME/c /srv/states");
});
