import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError } from "../../../shared/error.ts";
import { named } from "../../../shared/text.ts";
import { refusePlan } from "../../../shared/wave/wave-problem.ts";
import { MAX_PLAN_BYTES, planInFile } from "../../../shared/wave/wave-source.ts";
import { type Call, callOf } from "../call.ts";
import { textOrStdin } from "../input.ts";
import { WAIT } from "../runs/run-options.ts";
import { waitUntil } from "../wait.ts";
import { opinionDetails, rowDetails, waveDetails, waveList } from "./wave-format.ts";

async function readPlan(file: string) {
  if (file === "-") return planInFile({ name: "Standard input", text: await textOrStdin(file) });
  const { readText } = await import("../../config/json-file.ts");
  return planInFile({ name: file, text: readText(file, MAX_PLAN_BYTES) });
}

async function addFromFile(call: Call, file: string, name?: string) {
  const json = { ...(await readPlan(file)), ...(name !== undefined && { name }) };
  const { routes, param } = await call.project();
  refusePlan((await answerOf(routes.waves.problems.$post({ param, json }))).problems);
  return answerOf(routes.waves.$post({ param, json }));
}

async function addFromTickets(call: Call, tickets: string[], name?: string) {
  const { routes, param } = await call.project();
  return answerOf(routes.waves["from-tickets"].$post({ param, json: { tickets, name } }));
}

async function fetchWave(call: Call, id: string) {
  const { route, param } = await call.item("waves", id);
  return answerOf(route.$get({ param }));
}

type AddOptions = { ticket?: string[]; name?: string };
type OpinionOptions = { last?: boolean; wait?: boolean };

export function addPlanCommands(wave: Command) {
  wave
    .command("add [file]")
    .description('draft a wave from a plan file ("-" reads standard input), or from tickets')
    .option("--ticket <id...>", "make a row of each of these tickets")
    .option("--name <name>", "the wave's name")
    .action(async (file: string | undefined, { ticket = [], name }: AddOptions, command: Command) => {
      if ((file === undefined) === (ticket.length === 0))
        command.error("Give either a plan file or --ticket.");
      const call = callOf(command);
      const adding = file === undefined ? addFromTickets(call, ticket, name) : addFromFile(call, file, name);
      call.print(await adding, waveDetails);
    });

  wave
    .command("list")
    .description("list the project's waves")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.waves.$get({ param })), waveList);
    });

  wave
    .command("show <id>")
    .description("show a wave's rows, and what each that stands still needs")
    .option("--row <row>", "only this row, with its goal")
    .action(async (id: string, options: { row?: string }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("waves", id);
      const found = await answerOf(route.look.$post({ param }));
      if (options.row === undefined) return call.print(found, waveDetails);
      const row = found.rows.find((row) => row.id === options.row);
      if (row) return call.print(row, () => rowDetails(found, row));
      const known = named(found.rows.map((row) => row.id));
      throw new MusterError("not-found", `"${found.name}" has no row "${options.row}". It has: ${known}.`);
    });

  wave
    .command("plan <id>")
    .description("print a wave's plan, as a file for add or edit")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      call.print((await fetchWave(call, id)).plan, (plan) => JSON.stringify(plan, null, 2));
    });

  wave
    .command("edit <id> <file>")
    .description('replace a wave\'s plan, which then needs confirming; "-" reads standard input')
    .action(async (id: string, file: string, _options, command: Command) => {
      const [call, plan] = [callOf(command), await readPlan(file)];
      const { route, param } = await call.item("waves", id);
      refusePlan((await answerOf(route.problems.$post({ param, json: plan }))).problems);
      call.print(await answerOf(route.plan.$put({ param, json: { plan } })), waveDetails);
    });

  wave
    .command("opinion <id>")
    .description("ask for a second opinion on a wave's plan")
    .option("--last", "show the latest one, and ask for none")
    .option("--wait", WAIT)
    .action(async (id: string, { last, wait }: OpinionOptions, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("waves", id);
      const latest = () => answerOf(route.opinion.$get({ param }));
      const opinion = await (last ? latest() : answerOf(route.opinion.$post({ param })));
      if (!wait || !opinion) return call.print(opinion, opinionDetails);
      const { runRow } = await import("../../runs/queries.ts");
      const { state } = await waitUntil(
        call,
        (db) => runRow(db, opinion.id),
        (run) => run.state !== "running",
      );
      await call.control();
      call.print(await latest(), opinionDetails);
      if (state !== "succeeded") process.exitCode = 1;
    });

  wave
    .command("delete <id>")
    .description("delete a draft")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("waves", id);
      call.print(await answerOf(route.$delete({ param })), ({ name }) => `Deleted the draft "${name}".`);
    });
}
