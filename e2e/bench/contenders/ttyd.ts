import { join } from "node:path";
import { execa } from "execa";
import { quote } from "shell-quote";
import which from "which";
import { writeFiles } from "../../fixtures/files.ts";
import { freePort } from "../../fixtures/ports.ts";
import { FONT } from "../page/font.ts";
import type { Contender, Setting } from "./contender.ts";
import { openGrid, startPeer } from "./peer.ts";

const CLIENT_OPTIONS = { ...FONT, rendererType: "dom", disableLeaveAlert: true, disableResizeOverlay: true };
const TMUX_OPTIONS = "set -g status off\nset -g escape-time 0\nset -as terminal-features ',*:RGB'\n";
const room: Contender["room"] = { tile: [892, 530], page: [0, 0] };

export function findPeer(name: "ttyd" | "tmux") {
  const variable = `MUSTER_${name.toUpperCase()}`;
  const path = which.sync(process.env[variable] ?? name, { nothrow: true });
  if (path) return path;
  throw new Error(
    `${name} was not found. Install it with "micromamba create -p ~/peers -c conda-forge ttyd tmux", and put ~/peers/bin on PATH or set ${variable} to the program. --contenders can leave it out.`,
  );
}

/** ttyd's own client, once in each tile. */
async function openTtyd(setting: Setting, command: string[]) {
  const port = await freePort();
  const pid = await startPeer(setting, port, findPeer("ttyd"), [
    "--interface",
    "127.0.0.1",
    "--port",
    String(port),
    "--writable",
    "--url-arg",
    "--check-origin",
    ...Object.entries(CLIENT_OPTIONS).flatMap((option) => ["--client-option", option.join("=")]),
    ...command,
  ]);
  await openGrid(setting, (tile) => `<iframe src="http://127.0.0.1:${port}/?arg=${tile}"></iframe>`);
  return pid;
}

export const ttyd: Contender = {
  name: "ttyd",
  survivesReload: false,
  room,
  async open(setting) {
    const pid = await openTtyd(setting, setting.command);
    return { pids: async () => [pid] };
  },
};

export const ttydWithTmux: Contender = {
  name: "tmux",
  survivesReload: true,
  room,
  async open(setting) {
    const { folder, command, defer } = setting;
    writeFiles(folder, { "tmux.conf": TMUX_OPTIONS });
    const program = findPeer("tmux");
    const own = ["-S", join(folder, "tmux.sock"), "-f", join(folder, "tmux.conf")];
    const tmux = (...args: string[]) => execa(program, [...own, ...args], { reject: false });
    defer(() => tmux("kill-server"));
    const attach = `exec ${quote([program, ...own])} new-session -A -s "tile$0" ${quote(command)} "$0"`;
    const pid = await openTtyd(setting, ["sh", "-c", attach]);
    return {
      async pids() {
        const { stdout } = await tmux("list-clients", "-F", "#{pid}\n#{client_pid}");
        return [pid, ...new Set(stdout.split("\n").map(Number))];
      },
    };
  },
};
