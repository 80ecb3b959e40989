import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { callOf } from "../call.ts";
import { brief } from "../format.ts";

export function addFindingCommands(run: Command) {
  run
    .command("attach <id>")
    .description("add a run's checked findings to a ticket, as a comment")
    .option("--ticket <id>", "by default, the run's own")
    .action(async (id: string, json: { ticket?: string }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("runs", id);
      const comment = await answerOf(route.attach.$post({ param, json }));
      call.print(comment, ({ ticket }) => `Attached the findings to ticket ${brief(ticket)}.`);
    });
}
