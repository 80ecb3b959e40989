import type { Command } from "commander";
import { answerOf } from "../../shared/answer.ts";
import { MusterError, parse } from "../../shared/error.ts";
import { IdPrefix, withoutControls } from "../../shared/text.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { controlOf, ensureServer, serverStatus } from "./lifecycle/server-process.ts";
import { stopMark } from "./lifecycle/stop-mark.ts";
import { settingOf } from "./setting.ts";

export type Call = ReturnType<typeof callOf>;

/** One run of one command, with the ways to reach its project and to answer. */
export function callOf(command: Command) {
  const setting = settingOf(command.optsWithGlobals());
  const { home, root } = setting;

  const lastStop = stopMark(home);

  /** A command that is older than a stop does not undo it. */
  async function control() {
    if (stopMark(home) === lastStop) await ensureServer(home);
    else if (!(await serverStatus(home))) throw new MusterError("unavailable", "Muster was stopped.");
    return controlOf(home);
  }

  /** The project's routes, on a server that is running and has the project open. */
  async function project() {
    const path = root();
    const { api } = await control();
    const { id } = await answerOf(api.projects.$post({ json: { path } }));
    return { routes: api.projects[":project"], param: { project: id } };
  }

  return {
    ...setting,
    control,

    project,

    /** The routes of one agent, run, wave, request or worktree. */
    async item<Kind extends "agents" | "runs" | "waves" | "requests" | "worktrees">(
      kind: Kind,
      prefix: string,
    ) {
      // A branch names a worktree too, and may be of any length. In an address, a dot would be a step of the path.
      const mayBeBranch = kind === "worktrees" && /^[^.]/.test(prefix);
      const id = encodeURIComponent(mayBeBranch ? prefix : parse(IdPrefix, prefix, "The id"));
      const { routes, param } = await project();
      const route: (typeof routes)[Kind][":id"] = routes[kind][":id"];
      return { route, routes, param: { ...param, id } };
    },

    /** Works on the record directly, with or without a server. */
    async withStore<T>(work: (store: ProjectStore) => T | Promise<T>) {
      const { openProjectStore } = await import("../store/project-store.ts");
      const store = await openProjectStore(home, root());
      try {
        return await work(store);
      } finally {
        store.close();
      }
    },

    /** Titles and reasons come from agents, so no control character of theirs reaches the user's terminal. */
    print<T>(value: T, forPeople: (value: T) => string) {
      console.log(setting.json ? JSON.stringify(value) : withoutControls(forPeople(value)));
    },
  };
}
