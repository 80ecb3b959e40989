import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import { counted } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { reviewDetails } from "./findings-format.ts";

export function addAgentReviewCommands(program: Command) {
  program
    .command("findings <run>")
    .description("print a run's latest agent review; exit 1 unless it approves")
    .option("--send", "give them to the work's agent instead, as one message")
    .action(async (id: string, { send }: { send?: boolean }, command: Command) => {
      const call = callOf(command);
      const { route, routes, param } = await call.item("runs", id);
      if (send) {
        const sent = await answerOf(routes["agent-review"][":id"].send.$post({ param }));
        return call.print(
          sent,
          ({ agent, findings }) => `Sent ${counted(findings, "finding")} to "${agent.name}".`,
        );
      }
      const { review } = await answerOf(route.$get({ param }));
      if (!review)
        throw new MusterError(
          "not-found",
          `That run has no findings. "muster run show ${id}" says where it stands.`,
        );
      call.print(review, reviewDetails);
      if (review.verdict !== "approve") process.exitCode = 1;
    });
}
