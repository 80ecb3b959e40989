import { statSync } from "node:fs";
import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { Combo, type Inputs } from "../../../shared/combo.ts";
import type { Catalog } from "../../../shared/config.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { entryNamed } from "../../../shared/saved-name.ts";
import type { Budget } from "../../../shared/settings.ts";
import { headline } from "../../../shared/text.ts";
import type { Where } from "../../../shared/worktree.ts";
import { type Call, callOf } from "../call.ts";
import { table } from "../format.ts";
import { GO_AHEAD } from "../input.ts";
import { whereIn, withWhereOptions } from "../where-options.ts";
import { showRun } from "./run-commands.ts";
import { addInput, budgetIn, WAIT, withBudgetOptions } from "./run-options.ts";

async function comboNamed(nameOrFile: string) {
  const isFile = /\.json$/i.test(nameOrFile) || statSync(nameOrFile, { throwIfNoEntry: false })?.isFile();
  if (!isFile) return nameOrFile;
  const { readJson } = await import("../../config/json-file.ts");
  return parse(Combo, readJson(nameOrFile), nameOrFile);
}

export async function savedCombos(call: Call): Promise<Catalog["combos"]> {
  const { routes, param } = await call.project();
  return (await answerOf(routes.catalog.$get({ param }))).combos;
}

async function wholeCombo(call: Call, nameOrFile: string) {
  const combo = await comboNamed(nameOrFile);
  if (typeof combo !== "string") return combo;
  const found = entryNamed(await savedCombos(call), combo);
  if (found?.value) return found.value;
  throw new MusterError(
    "not-found",
    found?.error ?? `No combo is named "${combo}". "muster combo list" shows them.`,
  );
}

type RunOptions = Budget &
  Where & {
    ticket?: string;
    input?: Inputs;
    goAhead?: boolean;
    wait?: boolean;
  };

export function addComboCommands(program: Command) {
  const combo = program.command("combo").description("list, check and run chains of steps");

  withWhereOptions(withBudgetOptions(combo.command("run <name-or-file>")))
    .description("start a run of a saved combo, or of one in a file")
    .option("--ticket <id>", "claim this ticket, and give it to every step")
    .option("--input <name=text>", "one of the combo's inputs; repeat for more", addInput)
    .option("--go-ahead", GO_AHEAD)
    .option("--wait", WAIT)
    .action(async (nameOrFile: string, options: RunOptions, command: Command) => {
      const call = callOf(command);
      const { ticket, input: inputs, goAhead } = options;
      const json = {
        combo: await comboNamed(nameOrFile),
        ticket,
        inputs,
        ...whereIn(options),
        goAhead,
        budget: await budgetIn(options, () => wholeCombo(call, nameOrFile)),
      };
      const { routes, param } = await call.project();
      await showRun(call, await answerOf(routes.runs.$post({ param, json })), options.wait);
    });

  combo
    .command("list")
    .description("list the project's combos, your own and the built-in ones")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      call.print(await savedCombos(call), (all) =>
        table(
          ["NAME", "SCOPE", "INPUTS", "ABOUT"],
          all.map(({ name, scope, value, error }) => [
            name,
            scope,
            value?.inputs?.map((input) => input.name).join(", "),
            error ?? headline(value?.description ?? ""),
          ]),
          "No combos.",
        ),
      );
    });

  combo
    .command("show <name>")
    .description("print a combo as JSON")
    .action(async (name: string, _options, command: Command) => {
      const call = callOf(command);
      call.print(await wholeCombo(call, name), (value) => JSON.stringify(value, null, 2));
    });

  combo
    .command("check <name-or-file>")
    .description("list what would keep a combo from running; exit 1 if there is anything")
    .action(async (nameOrFile: string, _options, command: Command) => {
      const call = callOf(command);
      const json = { combo: await wholeCombo(call, nameOrFile) };
      const { routes, param } = await call.project();
      const problems = await answerOf(routes.runs.problems.$post({ param, json }));
      const rows = problems.map(({ step, isNote, message }) => [step, isNote ? "note" : "problem", message]);
      call.print(problems, () => table(["STEP", "KIND", "MESSAGE"], rows, "No problems."));
      if (problems.some(({ isNote }) => !isNote)) process.exitCode = 1;
    });
  return combo;
}
