import { join } from "node:path";
import { writeFiles } from "../../e2e/fixtures/files.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { scratchPlace } from "../store/test-store.ts";
import { castAgent, listRoles, setRole } from "./roles.ts";

const OWN = { id: "own", name: "Own", command: ["own"], interactive: { args: ["{{prompt}}"] } };

/** A user who has these programs. They are only looked for, never run. */
async function having(...programs: string[]) {
  const place = await scratchPlace();
  const env = { PATH: join(place.home, "programs"), SHELL: "/bin/sh" };
  writeFiles(env.PATH, Object.fromEntries(programs.map((name) => [name, ""])), 0o755);
  writeFiles(place.home, {
    "providers/own.json": OWN,
    "providers/second.json": { id: "second", name: "Second account", extends: "claude-code" },
    "presets/big.json": { name: "Big", provider: "gemini", model: "pro", mode: "full", prompt: "Unused" },
  });
  return [place, env] as const;
}

test("the reviewer is of another vendor where there is one, and a second account is not", async () => {
  expect(listRoles(...(await having("claude", "gemini", "own")))).toMatchObject({
    worker: { provider: "claude-code", isAutomatic: true, isSameVendor: false },
    reviewer: { provider: "gemini", isSameVendor: false },
    "cheap-reviewer": { provider: "gemini", model: "flash" },
  });
  const alone = await having("claude");
  expect(listRoles(...alone).reviewer).toMatchObject({ provider: "claude-code", isSameVendor: true });
  expect(castAgent(...alone, { preset: "Review changes" })).toMatchObject({
    mode: "read-only",
    isSameVendor: true,
  });
  expect(listRoles(...(await having())).reviewer.error).toContain("No agent CLI is installed");
});

test("reviewers spread over the vendors, and the worker's is the last to take one more", async () => {
  const seats = async (...programs: string[]) =>
    Object.values(listRoles(...(await having(...programs))))
      .slice(1, 4)
      .map(({ provider }) => provider);
  expect(await seats("claude", "codex", "gemini", "opencode")).toEqual(["codex", "gemini", "opencode"]);
  expect(await seats("claude", "codex", "gemini")).toEqual(["codex", "gemini", "codex"]);
  expect(await seats("claude", "codex")).toEqual(["codex", "codex", "claude-code"]);
});

test("a role's preset gives its provider, model and mode, and a step's own mode outweighs it", async () => {
  const user = await having("claude", "gemini");
  expect(setRole(...user, "worker", { preset: "Big" }).reviewer.provider).toBe("claude-code");
  expect(castAgent(...user, { role: "worker" })).toMatchObject({ model: "pro", mode: "full", prompt: "" });
  expect(castAgent(...user, { preset: "Plan" })).toMatchObject({
    provider: { id: "gemini" },
    mode: "read-only",
  });
  expect(castAgent(...user, { preset: "Big", role: "reviewer" })).toMatchObject({
    provider: { id: "claude-code" },
    model: undefined,
  });
  expect(setRole(...user, "worker", {}).worker).toMatchObject({ provider: "claude-code", isAutomatic: true });
});

test("a holder that cannot start is an error, and nobody stands in", async () => {
  const [place, env] = await having("claude", "own");
  const refusals = [
    [{ provider: "codex" }, "Codex is not installed"],
    [{ provider: "shell" }, "cannot be given a task"],
    [{ provider: "own", model: "big" }, "takes no model"],
    [{ preset: "Plan" }, "names a role"],
  ] as const;
  for (const [choice, why] of refusals) {
    expect(() => setRole(place, env, "reviewer", choice)).toThrow(why);
    writeFiles(place.home, { "settings.json": { roles: { reviewer: choice } } });
    expect(() => castAgent(place, env, { role: "cheap-reviewer" })).toThrow(why);
  }
  writeFiles(place.home, { "settings.json": "{ roles: " });
  expect(() => castAgent(place, env, { role: "worker" })).toThrow("is not JSON");
});

test("a role's CLI that declares no modes runs as it is, and that is said", async () => {
  const user = await having("own");
  const step = { mode: "web", headless: true };
  expect(castAgent(...user, { ...step, role: "worker" })).toMatchObject({
    mode: undefined,
    unkeptMode: "web",
    headless: false,
  });
  expect(castAgent(...user, { ...step, provider: "own" })).toMatchObject(step);
});

test("roles and limits are saved without dropping each other", { tags: ["full"] }, async ({ muster }) => {
  await muster.addScripted();
  await muster.json("limits", "--max-agents", "3");
  await muster.json("role", "set", "reviewer", "--provider", "plain");
  expect(await muster.json("limits", "--day-dollars", "5")).toMatchObject({ maxAgents: 3 });
  expect((await (await muster.device()).call("PUT", "/settings", { maxAgents: 4 })).status).toBe(200);
  expect((await muster.run(["role", "list"])).stdout).toMatch(
    /^worker +scripted +automatic\nreviewer +plain +same vendor/m,
  );
});
