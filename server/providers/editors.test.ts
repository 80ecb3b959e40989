import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { editorCall, usualEditor } from "./editors.ts";

const PATH = mkdtempSync(join(tmpdir(), "editors-"));
for (const name of ["zed", "code", "vim", "my editor"]) writeFileSync(join(PATH, name), "", { mode: 0o755 });
afterAll(() => rmSync(PATH, { recursive: true }));

const file = "/tree/a $(b) {{line}}.ts";

test.for([
  ["code -r", ["-r", "/tree", "--goto", `${file}:7`], ["-r", "/tree"]],
  ["zed", [`${file}:7`], ["/tree"]],
  ["vim", ["--cmd", "set directory-=.", "+7", file], ["/tree"]],
  ["'my editor'", [file], ["/tree"]],
  ["'my editor' --at={{file}}:{{line}}", [`--at=${file}:7`], ["--at=/tree"]],
] as const)("%s is told the file and the line, or the folder", ([command, forFile, forFolder]) => {
  expect(editorCall(command, { PATH }, { folder: "/tree", file, line: 7 })).toMatchObject({
    args: forFile,
    needsTerminal: command === "vim",
  });
  expect(editorCall(command, { PATH }, { folder: "/tree" }).args).toEqual(forFolder);
});

test("an editor with a window comes before $EDITOR, and one that cannot start says why", () => {
  expect([usualEditor({ PATH, EDITOR: "vim" }), usualEditor({ PATH, VISUAL: "zed" })]).toEqual([
    "code",
    "zed",
  ]);
  expect(() => editorCall("subl", { PATH }, { folder: "/" })).toThrow("is not on PATH");
  expect(() => editorCall("code && ls", { PATH }, { folder: "/" })).toThrow("No shell reads it");
});
