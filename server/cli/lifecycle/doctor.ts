import type { Command } from "commander";
import { version } from "../../../package.json";
import { modesNote } from "../../../shared/provider.ts";
import type { Diagnosis } from "../../fleet/diagnosis.ts";
import { callOf } from "../call.ts";
import { withPlace } from "../place.ts";
import { serverStatus } from "./server-process.ts";

type Examined = Diagnosis["providers"][number];

/** Nobody has every built-in CLI, so a missing one is no fault. */
const isFaulty = ({ available, scope, path }: Examined) =>
  !available && (scope !== "built-in" || path !== undefined);

function describeProvider(provider: Examined) {
  const { id, name, path, version, error, signedIn } = provider;
  const mark = isFaulty(provider) ? "✗" : provider.available ? "✓" : "-";
  const login = `Not logged in. Unless its settings name a key or a proxy, run: muster provider login ${id}`;
  const found = path && [version, path].filter(Boolean).join(" at ");
  const details = [found, error, signedIn === false && login, modesNote(provider)];
  return [`${mark} ${name === id ? id : `${name} (${id})`}`, ...details.filter(Boolean)].join("\n    ");
}

export function addDoctorCommand(program: Command) {
  program
    .command("doctor")
    .description("say what is installed, what is wrong and how to mend it; starts no server")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { diagnose } = await import("../../fleet/diagnosis.ts");
      const [server, { providers, problems }] = await Promise.all([
        serverStatus(call.home),
        withPlace(call, diagnose),
      ]);
      const ok = problems.length === 0 && !providers.some(isFaulty);
      const facts = { version, node: process.versions.node, home: call.home, running: Boolean(server) };
      call.print({ ok, ...facts, providers, problems }, () =>
        [
          `Muster ${version} on Node ${facts.node}, with its home in ${call.home}.`,
          server ? `The server is running on port ${server.port}.\n` : "The server is not running.\n",
          ...providers.map(describeProvider),
          ...problems.map((problem) => `✗ ${problem}`),
          ok ? "\nNothing is broken." : "\nMend what is marked ✗.",
        ].join("\n"),
      );
      if (!ok) process.exitCode = 1;
    });
}
