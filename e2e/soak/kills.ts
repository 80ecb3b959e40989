import { codeOf } from "../../shared/error.ts";
import { until } from "../bench/until.ts";
import { isAlive } from "../fixtures/census.ts";
import type { Stage } from "./stage.ts";
import type { Tabs } from "./tabs.ts";

export const KILLS = ["server", "host", "both", "mcp", "tabs"] as const;
export type Kill = (typeof KILLS)[number];

export const losesHost = (kill?: Kill) => kill === "host" || kill === "both";
export const losesServer = (kill?: Kill) => kill === "server" || kill === "both";

/** Only processes of the soak's own Muster and browser. */
export async function victimsOf(kill: Kill, { pids, census }: Stage, tabs: Tabs) {
  if (kill === "tabs") return tabs.renderers();
  const ours = census();
  if (kill === "mcp")
    return ours.filter(({ command }) => /muster\.js mcp /.test(command)).map(({ pid }) => pid);
  return [losesServer(kill) && pids.serverPid, losesHost(kill) && pids.hostPid].flatMap((pid) => pid || []);
}

export async function strike(victims: number[]) {
  for (const pid of victims) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      if (codeOf(error) !== "ESRCH") throw error;
    }
  }
  await until("the killed to be gone", () => !victims.some(isAlive));
}
