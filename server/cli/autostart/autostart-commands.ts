import type { Command } from "commander";
import { callOf } from "../call.ts";
import type { Autostart } from "./switch.ts";

const load = () => import("./switch.ts");

function describe({ on, manager, name, file, port, running, supervised, problem }: Autostart) {
  if (!on) return "Autostart is off.";
  const server = supervised
    ? "The server is running as that service."
    : running
      ? 'The server is running, but not as that service. "muster autostart on" hands it over.'
      : 'The server is down until you next log in, or run "muster".';
  return `Autostart is on: ${manager} has ${name}, on port ${port}.\nIts file is ${file}.\n${problem ?? server}`;
}

async function noteForgeTokens() {
  const { withoutForgeTokens } = await import("../../providers/environment.ts");
  const kept = withoutForgeTokens(process.env);
  const tokens = Object.keys(process.env).filter((name) => !(name in kept));
  if (tokens.length === 0) return;
  console.error(
    `muster: The service is not given ${tokens.join(", ")}. Keep a token with "muster forge login".`,
  );
}

export function addAutostartCommands(program: Command) {
  const autostart = program
    .command("autostart")
    .description("start the server at login and after a crash, as a systemd or launchd user service");

  autostart
    .command("on")
    .description("set the service up, or bring it up to date, and start it; agents keep running")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(await (await load()).turnOn(call.home), describe);
      await noteForgeTokens();
    });

  autostart
    .command("off")
    .description("remove the service; the server and agents keep running")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(await (await load()).turnOff(call.home), describe);
    });

  autostart
    .command("status")
    .description("say whether it is on; exit 1 if it needs mending")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const status = await (await load()).autostartStatus(call.home);
      call.print(status, describe);
      if (status.problem) process.exitCode = 1;
    });

  autostart
    .command("print")
    .description('print the file that "on" would write, and change nothing')
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(await (await load()).plannedService(call.home), ({ text }) => text.trimEnd());
    });
}
