import type { Command } from "commander";
import { answerOf } from "../../shared/answer.ts";
import type { CheckRun } from "../../shared/check-run.ts";
import { MusterError } from "../../shared/error.ts";
import { headline, withoutControls } from "../../shared/text.ts";
import { type Call, callOf } from "./call.ts";
import { checkResults, judgementTable } from "./check-format.ts";
import { waitUntil } from "./wait.ts";
import { onWork, workCommand } from "./work-argument.ts";

type Options = { base?: string; only?: string[]; stop?: boolean };

const gather = (name: string, names: string[] = []) => [...names, name];

async function followChecks(call: Call, { id }: CheckRun) {
  const { checkRunRow } = await import("../review/check-queries.ts");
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

export function addCheckCommands(program: Command) {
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
