import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { ask, type Launch, type Manager, succeeds } from "./manager.ts";

// systemd expands "%" even between quotes, and "$" too, but only in a command line.
const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replace(/%/g, "$&$&")}"`;
const argumentsText = (argv: string[]) => argv.map((word) => quoted(word).replace(/\$/g, "$&$&")).join(" ");

const textOf = ({ argv, env }: Launch) => `# Written by "muster autostart on", which overwrites it.
[Unit]
Description=Muster
StartLimitIntervalSec=60
StartLimitBurst=5

[Service]
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join("\n")}
ExecStart=${argumentsText(argv)}
WorkingDirectory=/
# "muster stop" is a clean exit.
Restart=on-failure
RestartSec=2
# The terminal host and the agents share the server's control group, and must outlive the server.
KillMode=process
# An agent that runs out of memory must not stop the server.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;

const systemctl = (...args: string[]) => ask("systemctl", "--user", ...args);

export function systemd(id: string): Manager {
  const name = `${id}.service`;
  const { XDG_CONFIG_HOME: config = "" } = process.env;
  return {
    kind: "systemd",
    name,
    file: join(isAbsolute(config) ? config : join(homedir(), ".config"), "systemd/user", name),
    textOf,
    argumentsText,
    reach: () => systemctl("show", "--property=Version"),
    // This also has systemd read its files again.
    enable: () => systemctl("enable", name),
    disable: () => systemctl("disable", "--now", name),
    isEnabled: () => succeeds(systemctl("is-enabled", name)),
    async start() {
      // The limit on starts is for a server that keeps crashing, and would count a person's restarts too.
      await succeeds(systemctl("reset-failed", name));
      await systemctl("start", name);
    },
    pid: async () => Number(await systemctl("show", "--property=MainPID", "--value", name)) || undefined,
  };
}
