import { Argument, type Command } from "commander";
import { oneLine } from "../../../shared/text.ts";
import { callOf } from "../call.ts";

const SCRIPTS = {
  bash: () => import("./muster.bash?raw"),
  zsh: () => import("./muster.zsh?raw"),
  fish: () => import("./muster.fish?raw"),
};

export function addCompletionCommands(program: Command) {
  program
    .command("completion")
    .description("print the script that completes commands, options and ids in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .action(async (shell: keyof typeof SCRIPTS, _options, command: Command) => {
      const { default: text } = await SCRIPTS[shell]();
      callOf(command).print({ text }, () => text.trimEnd());
    });

  // The scripts know no command, and ask this one at each Tab. Saved copies of them rely on its lines.
  program
    .command("__complete <line>", { hidden: true })
    .action(async (line: string, _options, command: Command) => {
      const { complete } = await import("./complete.ts");
      callOf(command).print(await complete(program, line), ({ typed, offers, paths = "words" }) =>
        [`${paths}\t${oneLine(typed)}`, ...offers.map(({ word, about }) => `${word}\t${about}`)].join("\n"),
      );
    });
}
