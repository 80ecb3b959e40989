import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { WHAT_BECOMES_OF_DART } from "../../../shared/dart-plan.ts";
import { GRILL } from "../../../shared/grill.ts";
import { callOf } from "../call.ts";
import { textOrStdin } from "../input.ts";
import { describeDraft } from "./grill-format.ts";
import { showRun } from "./run-commands.ts";
import { WAIT } from "./run-options.ts";

export function addGrillCommands(program: Command, run: Command) {
  program
    .command("grill <description>")
    .description('have an agent ask you for decisions and draft a wave\'s plan; "-" reads standard input')
    .option("--wait", WAIT)
    .action(async (text: string, { wait }: { wait?: boolean }, command: Command) => {
      const call = callOf(command);
      const json = { combo: GRILL, inputs: { description: await textOrStdin(text) } };
      const { routes, param } = await call.project();
      await showRun(call, await answerOf(routes.runs.$post({ param, json })), wait);
    });

  run
    .command("to-wave <id>")
    .description("make a draft wave of a dart's plan, and stop the dart")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.item("runs", id);
      const { wave } = await answerOf(routes.grilling[":id"].wave.$post({ param }));
      const draft = await answerOf(routes.waves[":id"].$get({ param: { ...param, id: wave } }));
      call.print(draft, () => `${describeDraft(wave)}\n${WHAT_BECOMES_OF_DART}`);
    });
}
