import type { Command } from "commander";
import { answerOf } from "../../shared/answer.ts";
import { MusterError } from "../../shared/error.ts";
import { counted } from "../../shared/text.ts";
import { type Call, callOf } from "./call.ts";
import { confirm } from "./confirm.ts";
import { currentControl } from "./lifecycle/server-process.ts";
import { showApp } from "./show-app.ts";

async function start(call: Call, opens: boolean) {
  const control = await currentControl(call.home);
  const { id, path } = await answerOf(control.api.demos.$post());
  await showApp(call, {
    project: id,
    opens,
    facts: { path },
    news: `Scripted agents are at work in ${path}; "muster demo --remove" throws it away.\n\nMuster is running.`,
  });
}

async function remove(call: Call, isConfirmed: boolean) {
  const { demos } = (await currentControl(call.home)).api;
  const paths = await answerOf(demos.$get());
  if (paths.length === 0) return call.print(paths, () => "There is no demo to remove.");
  const warning = `This deletes ${counted(paths.length, "demo")}, with anything that you have put there:\n  ${paths.join("\n  ")}\n`;
  const canAsk = !call.json && process.stdin.isTTY;
  if (!isConfirmed && !canAsk) throw new MusterError("refused", `${warning}To go ahead, add --yes.`);
  if (!isConfirmed && !(await confirm(`${warning}Go ahead?`)))
    throw new MusterError("refused", "Nothing was removed.");
  await answerOf(demos.remove.$post({ json: { paths } }));
  call.print(paths, () => `Removed ${counted(paths.length, "demo")}.`);
}

export function addDemoCommand(program: Command) {
  program
    .command("demo")
    .description("open a throw-away repository in which scripted agents take a ticket to a merge")
    .option("--no-open", "print the link, and open no browser")
    .option("--remove", "stop every demo and delete its folder")
    .option("--yes", "remove without asking")
    .action((options: { remove?: boolean; yes?: boolean }, command: Command) => {
      if (options.remove) return remove(callOf(command), options.yes ?? false);
      if (options.yes) command.error("--yes goes with --remove.", { exitCode: 2 });
      // The program has an option of this name too, and takes it wherever it stands.
      return start(callOf(command), program.opts<{ open: boolean }>().open);
    });
}
