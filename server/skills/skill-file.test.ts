import { mkdtempSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { removeFolder, writeFiles } from "../../e2e/fixtures/files.ts";
import { readSkillFile } from "./skill-file.ts";

const folder = mkdtempSync(join(tmpdir(), "muster-skill-"));
afterAll(() => removeFolder(folder));

function read(name, text) {
  writeFiles(folder, { [name]: text });
  return readSkillFile(join(folder, name));
}

test.for([
  [
    "\uFEFF---\r\nname: 1.10\r\ndescription: 'It''s'\r\n---\r\nDo\r\nit",
    { name: "1.10", description: "It's", text: "Do\nit" },
  ],
  ["--- \ndescription: >\n  Two\n  lines\n---\nDo", { description: "Two lines", text: "Do" }],
  [
    "---\ndescription: Use when: asked\nargument-hint: [a] [b]\n---\nDo",
    { description: "Use when: asked", argumentHint: "[a] [b]" },
  ],
  ["---\nargument-hint: [file]\ntools:\n  - Read\n---\nDo", { argumentHint: "[file]" }],
  ["---\n---\n# Title\nDo", { description: "Title", text: "# Title\nDo" }],
  ["---\nJust prose\n---\nDo", { text: "---\nJust prose\n---\nDo" }],
])("%j is read", ([text, expected]) => {
  expect(read("a.md", text)).toMatchObject(expected);
});

test.for([
  ["a.md", "---\nname: a\n\t- b: [\n}\n---\nDo", "The front matter of"],
  ["a.md", " \n", "holds no instructions"],
  ["a.toml", 'description = "d"', '"prompt" is missing'],
  ["a.toml", '\nprompt = "open', "at line 2"],
])("%s with %j is refused", ([name, text, error]) => {
  expect(() => read(name, text)).toThrow(error);
});

test("a link to another kind of file is not read", () => {
  writeFiles(folder, { notes: "private" });
  symlinkSync("notes", join(folder, "link.md"));
  expect(() => readSkillFile(join(folder, "link.md"))).toThrow(
    "is a link to something that is not a .md file",
  );
});

test("front matter that a YAML writer made is read back, with either line end", () => {
  const word = fc.constantFrom(
    "a",
    "1.10",
    "no",
    "when:",
    "#",
    "'",
    '"',
    "[b]",
    "---",
    "|",
    "*",
    "é🚀",
    "\\",
  );
  const line = fc.array(word, { minLength: 1 }).map((words) => words.join(" "));
  const style = fc.record({
    defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_FOLDED"),
    lineWidth: fc.constantFrom(0, 20),
  });
  fc.assert(
    fc.property(line, line, style, fc.constantFrom("\n", "\r\n"), (name, description, options, end) => {
      const text = `Do\n---\n${name}`;
      const yaml = stringify(
        { name, description },
        { ...options, defaultKeyType: "PLAIN", minContentWidth: 0 },
      );
      const file = `---\n${yaml}---\n${text}`.replaceAll("\n", end);
      expect(read("written.md", file)).toMatchObject({ name, description, text });
    }),
    { seed: 1, numRuns: 30 },
  );
});
