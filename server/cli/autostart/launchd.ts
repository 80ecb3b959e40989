import { homedir } from "node:os";
import { join } from "node:path";
import { ask, type Launch, type Manager, succeeds } from "./manager.ts";

const string = (text: string) =>
  `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
const argumentsText = (argv: string[]) => argv.map(string).join("\n    ");

const textOf = (label: string, log: string, { argv, env }: Launch) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by "muster autostart on", which overwrites it. -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>EnvironmentVariables</key>
  <dict>
    ${Object.entries(env)
      .map(([name, value]) => `<key>${name}</key>${string(value)}`)
      .join("\n    ")}
  </dict>
  <key>ProgramArguments</key>
  <array>
    ${argumentsText(argv)}
  </array>
  <key>StandardErrorPath</key>${string(log)}
  <key>RunAtLoad</key><true/>
  <!-- "muster stop" is a successful exit. -->
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>2</integer>
  <!-- What the server has started must outlive it. -->
  <key>AbandonProcessGroup</key><true/>
  <!-- Otherwise launchd throttles the CPU and the disk. -->
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;

const launchctl = (...args: string[]) => ask("launchctl", ...args);

export function launchd(name: string, log: string): Manager {
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${name}`;
  const file = join(homedir(), "Library/LaunchAgents", `${name}.plist`);
  const isEnabled = () => succeeds(launchctl("print", target));
  async function disable() {
    if (await isEnabled()) await launchctl("bootout", target);
  }
  return {
    kind: "launchd",
    name,
    file,
    textOf: (launch) => textOf(name, log, launch),
    argumentsText,
    // Unlike `print`, this is short however many services the domain has.
    reach: () => launchctl("print-disabled", domain),
    async enable() {
      // launchd reads a file only as it loads it, and loads none that has been disabled.
      await disable();
      await launchctl("enable", target);
      await launchctl("bootstrap", domain, file);
    },
    disable,
    isEnabled,
    start: () => launchctl("kickstart", target),
    pid: async () => Number(/^\s*pid = (\d+)$/m.exec(await launchctl("print", target))?.[1]) || undefined,
  };
}
