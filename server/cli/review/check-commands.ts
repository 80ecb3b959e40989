import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import type { CheckRun } from "../../../shared/check-run.ts";
import { MusterError } from "../../../shared/error.ts";
import { headline, withoutControls } from "../../../shared/text.ts";
import { type Call, callOf } from "../call.ts";
import { waitUntil } from "../wait.ts";
import { checkList, checkResults, judgementTable } from "./check-format.ts";
import { onWork, workCommand } from "./work-argument.ts";

type Options = { base?: string; only?: string[]; stop?: boolean };

const NOTHING_PROPOSED =
  "The CI files and package scripts have no further checks. Write your own in Settings.";

const gather = (name: string, names: string[] = []) => [...names, name];

async function followChecks(call: Call, { id }: CheckRun) {
  const { checkRunRow } = await import("../../review/checks/check-queries.ts");
  let told = 0;
  function isOver({ steps, endedAt }: CheckRun) {
    const begun = steps.filter(({ agent }) => agent);
    if (process.stderr.isTTY)
      for (const { name, command } of begun.slice(told))
        console.error(`Running ${headline(name)}: ${headline(command)}`);
    told = begun.length;
    return endedAt !== null;
  }
  return waitUntil(call, (db) => checkRunRow(db, id), isOver);
}

async function check(name: string, { stop, only, ...options }: Options, command: Command) {
  const [call, on] = [callOf(command), onWork(name, options)];
  const { routes, param } = await call.project();
  if (stop) {
    const answer = await answerOf(routes.checks.stop.$post({ param, json: on }));
    return call.print(answer, ({ stopped }) => (stopped ? "Stopped." : "No check was running."));
  }
  const started = await answerOf(routes.checks.$post({ param, json: { ...on, only } }));
  for (const note of started.notes) console.error(`muster: ${withoutControls(note)}`);
  const { id, outcome, reason, steps } = await followChecks(call, started);
  const verdicts = await answerOf(routes.checks.runs[":id"].$get({ param: { ...param, id }, query: on }));
  const whenNone = steps.length > 0 ? "No check gave a verdict." : "This change touches no check's paths.";
  call.print(verdicts, () => checkResults(verdicts, whenNone));
  if (outcome !== "finished") throw new MusterError("refused", reason ?? "The checks did not finish.");
  if (verdicts.some(({ passed }) => !passed)) process.exitCode = 1;
}

async function addProposed(names: string[], { all }: { all?: boolean }, command: Command) {
  if (names.length > 0 === Boolean(all))
    command.error('Name the checks to add, or give --all. "muster checks propose" lists them.');
  const call = callOf(command);
  const { routes, param } = await call.project();
  const { checks } = await answerOf(routes.checks.proposal.$get({ param }));
  const unknown = names.find((name) => !checks.some((check) => check.name === name));
  if (unknown !== undefined)
    throw new MusterError(
      "not-found",
      `No check "${headline(unknown, 80)}" is proposed. "muster checks propose" lists them.`,
    );
  const json = checks.filter(({ name }) => all || names.includes(name));
  if (json.length === 0) throw new MusterError("not-found", NOTHING_PROPOSED);
  call.print(
    await answerOf(routes.checks.add.$post({ param, json })),
    (added) => `${checkList(added)}\n\nAdded to .muster/config.json.`,
  );
}

function addChecksGroup(checks: Command) {
  checks
    .command("list")
    .description("list the checks in .muster/config.json")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { checks, error, isTrusted } = await answerOf(routes.config.$get({ param }));
      if (error) throw new MusterError("invalid", error);
      if (!isTrusted && checks.length > 0) console.error('muster: These are off until "muster trust".');
      call.print(checks, () => checkList(checks) || 'No checks. "muster checks propose" looks for some.');
    });

  checks
    .command("propose")
    .description("find checks in the project's CI files and package scripts; it changes nothing")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const { checks, unread } = await answerOf(routes.checks.proposal.$get({ param }));
      for (const note of unread) console.error(`muster: ${withoutControls(note)}`);
      const howToAdd = 'Add them with "muster checks add NAME…" or "muster checks add --all".';
      call.print(checks, () =>
        checks.length > 0 ? `${checkList(checks)}\n\n${howToAdd}` : NOTHING_PROPOSED,
      );
    });

  checks
    .command("add [names...]")
    .description("put proposed checks in the config, and trust them")
    .option("--all", "every check that is proposed")
    .action(addProposed);

  workCommand(checks, "send", "give the checks that fail on a work to its agent").action(
    async (name: string, options: Options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const agent = await answerOf(routes.checks.send.$post({ param, json: onWork(name, options) }));
      call.print(agent, () => `Sent to "${agent.name}".`);
    },
  );
}

export function addCheckCommands(program: Command) {
  addChecksGroup(
    program.command("checks").description("list the project's checks, and take more from its CI files"),
  );

  workCommand(program, "check", "run the project's checks on a work merged into its current base")
    .option("--only <name>", "this check, whatever its paths; may be repeated", gather)
    .option("--stop", "stop the checks that are running on it")
    .action(check);

  workCommand(program, "verdicts", "list what people, checks and reviews have said of a work").action(
    async (name: string, options: Options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      const judgement = await answerOf(routes.checks.$get({ param, query: onWork(name, options) }));
      call.print(judgement.verdicts, () => judgementTable(judgement));
    },
  );
}
