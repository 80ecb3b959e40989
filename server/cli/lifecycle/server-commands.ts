import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { withoutControls } from "../../../shared/text.ts";
import { expandHome, projectAt } from "../../store/project-folder.ts";
import { takeCallOff } from "../autostart/pending-restart.ts";
import { type Call, callOf } from "../call.ts";
import { showApp } from "../show-app.ts";
import { currentControl, endServer, restart, serverStatus, serverToStop } from "./server-process.ts";
import { markStop } from "./stop-mark.ts";

const hostModule = () => import("../../terminals/connection.ts");

async function printStatus(call: Call, whenDown = "Muster is not running.") {
  const server = await serverStatus(call.home, "host");
  const hostPid = await (await hostModule()).hostPid(call.home);
  const status = {
    running: Boolean(server),
    port: server?.port ?? null,
    serverPid: server?.serverPid ?? null,
    hostPid,
  };
  call.print(status, () => {
    if (server)
      return `Muster is running on port ${server.port} (server ${server.serverPid}, terminal host ${hostPid ?? "not running"}).`;
    return hostPid
      ? `The server is down, and agents still run (terminal host ${hostPid}). Run "muster".`
      : whenDown;
  });
}

/** A home folder is where a terminal opens, and not what its user means by a project. */
function folderToOpen(call: Call, dir: string | undefined) {
  if (dir !== undefined) return projectAt(resolve(expandHome(dir)));
  return call.rootIfAny() ?? [process.cwd()].find((cwd) => cwd !== homedir() && cwd !== "/");
}

async function openApp(
  dir: string | undefined,
  options: { open: boolean; project?: string | false },
  command: Command,
) {
  const hint = 'See "muster --help".';
  if (command.args.length > 1) command.error(`"${dir}" is not a command. ${hint}`);
  if (dir !== undefined && /^[a-z]+$/.test(dir) && !existsSync(dir)) {
    command.error(`"${dir}" is not a command, and the folder ${resolve(dir)} does not exist. ${hint}`);
  }
  const call = callOf(command);
  const path = options.project === false && dir === undefined ? undefined : folderToOpen(call, dir);
  const control = await currentControl(call.home);
  const project =
    path === undefined ? undefined : await answerOf(control.api.projects.$post({ json: { path } }));
  if (project?.error) {
    // The page still opens, since it offers the backup.
    console.error(`muster: ${withoutControls(project.error)}`);
    process.exitCode = 1;
  }
  await showApp(call, { project: project?.id, opens: options.open, news: "Muster is running." });
}

export function addServerCommands(program: Command) {
  program
    .argument("[dir]", "the project to open; by default, the one around the working directory")
    .option("--no-open", "print the link, and open no browser")
    .option("--no-project", "open the app without adding a project")
    .action(openApp);

  program
    .command("serve")
    .description("run the server in the foreground")
    .addOption(new Option("--as-service").hideHelp())
    .action(async ({ asService }: { asService?: boolean }, command: Command) => {
      const call = callOf(command);
      try {
        if (asService && takeCallOff(call.home))
          throw new MusterError("refused", '"muster stop" has just been run, so the server stays down.');
        const { serve } = await import("./serve.ts");
        call.print(
          await serve(call.home),
          ({ url }) => `Muster is serving ${url}. Pair a browser with "muster link".`,
        );
      } catch (error) {
        if (!asService) throw error;
        // A taken port or home stays taken, and after any other exit launchd would try again for ever.
        console.error(`muster: ${messageOf(error)}`);
        process.exit(0);
      }
    });

  program
    .command("status")
    .description("say whether Muster is running; starts nothing")
    .action((_options, command: Command) => printStatus(callOf(command)));

  program
    .command("restart")
    .description("restart the server; agents keep running")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      await restart(call.home);
      await printStatus(call);
    });

  program
    .command("stop")
    .description("end the server and every agent, and pause every wave")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      markStop(call.home);
      if (await serverToStop(call.home)) await endServer(call.home, true);
      else if (!(await hostModule()).mayHaveHost(call.home)) return printStatus(call);
      else if (!(await (await import("./serve.ts")).stopWithoutServer(call.home))) {
        throw new MusterError("unavailable", 'A server is just starting. Run "muster stop" again.');
      }
      // For a wait that began while the agents were ending.
      markStop(call.home);
      await printStatus(call, "Muster has stopped.");
    });
}
