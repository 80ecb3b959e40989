import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { WorkAction } from "../../../shared/request/request-work.ts";
import { type Call, callOf } from "../call.ts";
import { fields, table } from "../format.ts";
import { settledRequest } from "./intake-call.ts";
import { requestDetails } from "./intake-format.ts";
import { asVersion } from "./intake-input.ts";

const TO = "board, board:NAME, gitlab:PATH, github:OWNER/REPO or a repository's address";

const actionDetails = ({ summary, draft, title, assignee, criteria = [], body, digest }: WorkAction) =>
  [
    summary,
    fields({ version: draft, digest, title, assignee }),
    body,
    criteria.map((criterion) => `- [ ] ${criterion}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");

/** Success is the approved work, and not what an earlier approval turns out to have made. */
async function printOutcome(call: Call, { id, approval }: IntakeRequest) {
  const request = await settledRequest(call, id);
  call.print(request, requestDetails);
  if (request.state === "completed" && request.approval?.digest === approval?.digest) return;
  console.error(`muster: The approved work was not created. "muster intake show ${id}" says why.`);
  process.exitCode = 1;
}

export function addWorkCommands(intake: Command) {
  intake
    .command("destinations")
    .description("list the boards and repositories that are on offer for a request's work")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.requests.destinations.$get({ param })), (offers) =>
        table(
          ["TO", "FROM"],
          offers.map(({ to, why }) => [to, why]),
          "",
        ),
      );
    });

  intake
    .command("destination <id> <to>")
    .description(`choose where a request's work goes, without approving it: ${TO}`)
    .action(async (id: string, to: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      call.print(await answerOf(route.destination.$put({ param, json: { to } })), requestDetails);
    });

  intake
    .command("action <id>")
    .description("show exactly what approving would create, and send nothing")
    .option("--draft <version>", "by default, the latest", asVersion)
    .option("--to <destination>", "by default, the one that was chosen")
    .action(async (id: string, { draft, to }: { draft?: number; to?: string }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      const query = { draft: draft?.toString(), to };
      call.print(await answerOf(route.action.$get({ param, query })), actionDetails);
    });

  intake
    .command("approve <id>")
    .description("approve a version for a destination, and wait until its issue or ticket exists")
    .requiredOption(
      "--draft <version>",
      "the version that you read; any but the latest is refused",
      asVersion,
    )
    .requiredOption("--to <destination>", TO)
    .option("--digest <digest>", 'refuse unless it is the action that "muster intake action" showed')
    .action(async (id: string, json: { draft: number; to: string; digest?: string }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      const { draft, to, digest } = json;
      await printOutcome(call, await answerOf(route.approve.$post({ param, json: { draft, to, digest } })));
    });

  intake
    .command("retry <id>")
    .description("try a failed creation again; it first looks for what the last attempt may have made")
    .option("--absent", "you have checked that a destination where Muster cannot look does not hold the work")
    .action(async (id: string, { absent }: { absent?: boolean }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("requests", id);
      await printOutcome(call, await answerOf(route.retry.$post({ param, json: { isAbsent: absent } })));
    });
}
