import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import gemini from "../../providers/gemini.json" with { type: "json" };
import { scratchFolder } from "../store/test-store.ts";
import { extendTrust } from "./folder-trust.ts";

test.for([
  [{ "/code/shop": "TRUST_FOLDER" }, true],
  [{ "/code/other": "TRUST_PARENT" }, true],
  [{ "/code": "DO_NOT_TRUST", "/code/shop": "TRUST_FOLDER" }, true],
  [{ "/code/sh": "TRUST_FOLDER" }, false],
  [{ "/code": "TRUST_FOLDER", "/code/shop": "DO_NOT_TRUST" }, false],
  [{ "/code/shop": "TRUST_FOLDER", "/trees": "DO_NOT_TRUST" }, false],
  ["{ broken", false],
])("with the rules %j, a worktree is added: %s", ([rules, isAdded]) => {
  const home = scratchFolder();
  writeFiles(home, { ".gemini/trustedFolders.json": rules });
  const env = extendTrust(
    gemini.trust,
    { HOME: home },
    { cwd: "/trees/one", original: "/code/shop", support: home },
  );
  const lists = Object.values(env).map((file) => JSON.parse(readFileSync(file, "utf8")));
  expect(lists).toEqual(isAdded ? [{ ...rules, "/trees/one": "TRUST_FOLDER" }] : []);
});
