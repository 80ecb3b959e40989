import { resolve } from "node:path";
import { MusterError } from "../../shared/error.ts";
import { type Actor, PERSON } from "../../shared/history.ts";
import { findHome } from "../store/home.ts";
import { afterMoves } from "../store/moves.ts";
import { expandHome, findProjectAround, projectAt } from "../store/project-folder.ts";

/** Which instance and project a command means, and who runs it. */
export function settingOf(options: { json?: boolean; project?: string; home?: string }) {
  const home = findHome(options.home);
  const agent = process.env.MUSTER_AGENT;
  const actor: Actor = agent ? { kind: "agent", id: agent } : PERSON;

  function rootIfAny() {
    const named = options.project || process.env.MUSTER_PROJECT;
    return named ? projectAt(afterMoves(home, resolve(expandHome(named)))) : findProjectAround(process.cwd());
  }

  function root() {
    const found = rootIfAny();
    if (found) return found;
    throw new MusterError(
      "not-found",
      `${process.cwd()} is not in a project. Name one with --project, or open this folder with "muster .".`,
    );
  }

  return { home, actor, json: options.json ?? false, root, rootIfAny };
}
