import { mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stateFolder } from "../store/project-folder.ts";
import { scratchFolder } from "../store/test-store.ts";
import { lastDriverOf, lockProject } from "./project-lock.ts";

test("a lock whose holder cannot be written down is let go, and the next try takes it", () => {
  const [home, root] = [scratchFolder(), scratchFolder()];
  const obstacle = join(stateFolder(root), "server.lock.json");
  mkdirSync(obstacle, { recursive: true });
  expect(() => lockProject(home, root, "first")).toThrow("server.lock.json");

  rmdirSync(obstacle);
  onTestFinished(lockProject(home, root, "second").release);
  expect(lastDriverOf(root)).toBe("second");
});
