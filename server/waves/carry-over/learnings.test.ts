import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { appendLearning, readLearnings } from "./learnings.ts";

const ENTRY = {
  title: "Clocks",
  mechanism: "It read the time.\n## Twice",
  changed: "Time is passed in.",
  source: "P1",
};

function projectWith(content?: string | Buffer) {
  const root = mkdtempSync(join(tmpdir(), "learnings-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = join(root, ".muster/learnings.md");
  mkdirSync(join(root, ".muster"));
  if (content !== undefined) writeFileSync(file, content);
  return { root, file };
}

test("an entry begins the file, is added once, and cannot pass for two", () => {
  const project = projectWith();
  expect(readLearnings(project)).toBeUndefined();
  appendLearning(project, ENTRY);
  appendLearning(project, ENTRY);
  expect(readFileSync(project.file, "utf8")).toBe(
    "# Learnings\n\n## Clocks\n\n- Mechanism: It read the time.\n  ## Twice\n- What changed: Time is passed in.\n- From: P1\n",
  );
});

test("a file that Windows saved reads the same, and keeps its bytes and its line ends", () => {
  const saved = "\ufeff# Ours\r\n\r\nNo \u001bglobals, café";
  const [windows, plain] = [projectWith(saved), projectWith("# Ours\n\nNo globals, café\n")];
  for (const project of [windows, plain]) appendLearning(project, ENTRY);
  expect(readLearnings(windows)).toBe(readLearnings(plain));
  const after = readFileSync(windows.file, "utf8");
  expect(after.startsWith(`${saved}\r\n\r\n## Clocks\r\n`)).toBe(true);
  expect(after).not.toMatch(/[^\r]\n/);
});

test("a link is neither read nor written through", () => {
  const project = projectWith();
  const other = join(project.root, "other.txt");
  writeFileSync(other, "mine");
  symlinkSync(other, project.file);
  expect(() => readLearnings(project)).toThrow("is a link");
  expect(() => appendLearning(project, ENTRY)).toThrow("is a link");
  expect(readFileSync(other, "utf8")).toBe("mine");
});

test("what is too long or not UTF-8 is refused, never cut or garbled", () => {
  const full = projectWith("x".repeat(32 * 1024));
  expect(readLearnings(full)).toHaveLength(32 * 1024);
  expect(() => appendLearning(full, ENTRY)).toThrow("Nothing was added");
  expect(() => readLearnings(projectWith("x".repeat(32 * 1024 + 1)))).toThrow("over the limit of 32 KB");
  expect(() => readLearnings(projectWith(Buffer.from("\ufeffcafé", "utf16le")))).toThrow("Save it as UTF-8");
});
