import { type Command, InvalidArgumentError } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { BUDGET_PARTS, type Budget, Limits } from "../../../shared/settings.ts";
import { capitalized } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { settingsDetails, usageTables } from "../format.ts";

const SCOPES = { agent: "for each agent", day: "for each day, in all projects together" };

function asAmount(text: string) {
  if (text === "none") return text;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a plain number, such as 2500000 or 12.50, or "none".');
}

type Given = Record<string, ReturnType<typeof asAmount> | undefined>;

function changed(budget: Budget, scope: string, given: Given) {
  const amounts = BUDGET_PARTS.map((part) => [part, given[scope + capitalized(part)] ?? budget[part]]);
  return Object.fromEntries(amounts.filter(([, amount]) => typeof amount === "number"));
}

export function addSpendingCommands(program: Command) {
  program
    .command("usage")
    .description("show the project's tokens, cost and working time, by day, ticket and agent")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.usage.$get({ param })), usageTables);
    });

  const limits = program
    .command("limits")
    .description("show or set how many agents run at once, and the budgets")
    .option("--max-agents <count>", "the rest are queued", asAmount)
    .action(async (given: Given, command: Command) => {
      const call = callOf(command);
      const { saveSettings, userSettings } = await import("../../config/settings.ts");
      const { error, maxAgents, agentBudget, dayBudget } = userSettings(call.home);
      if (error) throw new MusterError("invalid", error);
      const wanted = {
        maxAgents: given.maxAgents ?? maxAgents,
        agentBudget: changed(agentBudget, "agent", given),
        dayBudget: changed(dayBudget, "day", given),
      };
      const settings = parse(Limits, wanted, "The limit");
      if (Object.keys(given).length > 0) saveSettings(call.home, settings);
      call.print(settings, settingsDetails);
    });
  for (const [scope, meaning] of Object.entries(SCOPES)) {
    for (const part of BUDGET_PARTS)
      limits.option(`--${scope}-${part} <amount>`, `${meaning}; "none" lifts it`, asAmount);
  }
}
