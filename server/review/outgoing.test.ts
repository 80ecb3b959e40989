import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { effectsOf } from "../../e2e/fixtures/forge/index.ts";
import { asCode, asProse, knownSecrets, withoutPaths, withoutSecrets } from "./outgoing.ts";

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

test("a secret in .env is hidden whole, however the file spells it", async () => {
  const root = mkdtempSync(join(tmpdir(), "muster-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const lines = [
    "\ufeffA_TOKEN=first-value # until May",
    `export B_SECRET="it's two words"`,
    "C_PASSWORD=third-value#and-more",
    "#D_TOKEN=fourth-value",
    'PRIVATE_KEY="fifth-value',
    'goes on"',
    "COLOUR=dark-green",
    "E_TOKEN=",
  ];
  writeFileSync(join(root, ".env"), lines.join("\r\n"));
  const secrets = await knownSecrets({ root, home: root, environment: async () => ({}) });
  const text =
    "first-value, it's two words, third-value#and-more, fourth-value, fifth-value\ngoes on, dark-green";
  expect(withoutSecrets(text, secrets)).toBe(`${"[hidden], ".repeat(5)}dark-green`);
});
