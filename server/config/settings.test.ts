import { expect, test } from "vitest";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { scratchPlace } from "../store/test-store.ts";
import { readJson } from "./json-file.ts";
import { projectConfigFile } from "./place.ts";
import { configAsWritten, projectConfig, saveConfig } from "./settings.ts";
import { runnableFiles, trust } from "./trust.ts";

const checks = [{ name: "Tests", command: "npm test" }];

async function withConfig(config?: object | string) {
  const place = await scratchPlace();
  if (config) writeFiles(place.root, { ".muster/config.json": config });
  return { place, save: (hash = configAsWritten(place).hash) => saveConfig(place, { checks, hash }) };
}

test.for([undefined, { stallSeconds: 9, checks: [{ name: "Old", command: "true" }] }])(
  "saved checks are trusted, and the other keys stay: %j",
  async (config) => {
    const { place, save } = await withConfig(config);
    await save();
    expect(projectConfig(place).checks).toEqual(checks);
    expect(readJson(projectConfigFile(place.root))).toEqual({ ...config, checks });
  },
);

test("saving checks trusts nothing that the editor did not show", async () => {
  const { place, save } = await withConfig({ worktree: { setup: "touch unseen" } });
  expect(await save()).toMatchObject({ checks, isTrusted: false });
  expect(projectConfig(place).checks).toEqual([]);

  await trust(place, runnableFiles(place));
  const { hash } = await saveConfig(place, { checks: [], hash: configAsWritten(place).hash });
  expect(await save(hash)).toMatchObject({ isTrusted: true });
  expect(readJson(projectConfigFile(place.root))).toEqual({ worktree: { setup: "touch unseen" }, checks });
});

test("a file that has changed, or is broken, is not overwritten", async () => {
  await expect((await withConfig({ checks })).save("")).rejects.toThrow("has changed");
  await expect((await withConfig("{ checks: ")).save()).rejects.toThrow("is not JSON");
});

test.for([
  [{ Checks: checks }, '"Checks"'],
  [{ checks: [{ ...checks[0], path: ["src"] }] }, '"checks.0.path"'],
  [{ commands: [{ ...checks[0], cwd: "web" }] }, '"commands.0.cwd"'],
  [{ worktree: { setUp: "npm ci" } }, '"worktree.setUp"'],
])("a misspelt key is named: %j", async ([config, key]) => {
  const { place } = await withConfig(config);
  expect(projectConfig(place).error).toContain(`${key} is not a known field`);
});
