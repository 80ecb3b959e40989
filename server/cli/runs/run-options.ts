import { type Command, InvalidArgumentError } from "commander";
import { BUDGET_PARTS, type Budget } from "../../../shared/settings.ts";

function asPositive(text: string) {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a plain number over 0, such as 2500000 or 12.50.");
}

export function withBudgetOptions(command: Command) {
  for (const part of BUDGET_PARTS)
    command.option(`--${part} <amount>`, "that part of the run's budget", asPositive);
  return command;
}

/** Flags change only the parts that they name. */
export async function budgetIn(flags: Budget, earlier: () => Promise<{ budget?: Budget }>) {
  const named = BUDGET_PARTS.filter((part) => flags[part] !== undefined).map((part) => [part, flags[part]]);
  return named.length === 0
    ? undefined
    : ({ ...(await earlier()).budget, ...Object.fromEntries(named) } as Budget);
}

export function addInput(pair: string, inputs: Record<string, string> = {}) {
  const at = pair.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as NAME=TEXT.");
  return { ...inputs, [pair.slice(0, at).trim()]: pair.slice(at + 1) };
}

export const WAIT = "return when the run ends or waits for a person; exit 0 only if it succeeded";
