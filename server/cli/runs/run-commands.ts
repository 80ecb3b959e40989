import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { type Approval, isActive, NewRuling, type Retry, type Run } from "../../../shared/run.ts";
import type { Budget } from "../../../shared/settings.ts";
import { asJsonLines } from "../../../shared/trace.ts";
import { type Call, callOf } from "../call.ts";
import { asKeyword, textOrStdin } from "../input.ts";
import { waitUntil } from "../wait.ts";
import { runDetails, runList } from "./run-format.ts";
import { budgetIn, WAIT, withBudgetOptions } from "./run-options.ts";

async function waitForRun(call: Call, id: string) {
  const [{ runRow }, { getRun }] = await Promise.all([
    import("../../runs/queries.ts"),
    import("../../runs/view.ts"),
  ]);
  await waitUntil(
    call,
    (db) => runRow(db, id),
    ({ state }) => state !== "running",
  );
  const run = await call.withStore((store) => getRun(store, id));
  call.print(run, runDetails);
  if (run.state !== "succeeded") process.exitCode = 1;
}

export const showRun = (call: Call, run: Run, waits = false) =>
  waits ? waitForRun(call, run.id) : call.print(run, runDetails);

const runAt = (call: Call, id: string) => call.item("runs", id);

type Options = Approval &
  Omit<Retry, "budget"> &
  Budget & { wait?: boolean; accept?: string; question?: string; enough?: boolean };
type Request = (target: Awaited<ReturnType<typeof runAt>>, options: Options, word: string) => Promise<Run>;

const decisionIn = ({ step, attempt, note }: Options) => ({ step, attempt, note });
const stepIn = ({ step, attempt }: Options) => ({ step, attempt });

function verificationOf({ review }: Run, number: string) {
  const open = review?.findings.filter(({ checks }) => checks.some(isActive)) ?? [];
  const found = open.find((finding) => String(finding.number) === number)?.checks.find(isActive);
  if (found) return found.id;
  const others =
    open.length > 0 ? `These do: ${open.map((finding) => finding.number).join(", ")}.` : "None does.";
  throw new MusterError("refused", `No blocker with the number ${number} waits to be verified. ${others}`);
}

export function addRunCommands(program: Command) {
  const run = program.command("run").description("follow, steer and retry runs");

  /** A command that sends one request about a run, and prints the run. */
  const add = (usage: string, description: string, request: Request) =>
    run
      .command(usage)
      .description(description)
      .action(async function (this: Command) {
        const [id = "", word = ""] = this.args;
        const [call, { wait, ...options }] = [callOf(this), this.opts<Options>()];
        await showRun(call, await request(await runAt(call, id), options, word), wait);
      });
  const addOnStep = (usage: string, description: string, request: Request) =>
    add(usage, description, request)
      .option("--step <name>", "which step, where several are under way")
      .option("--attempt <id>", "only if this attempt is still the one under way")
      .option("--wait", WAIT);
  const NOTE = ["--note <text>", "kept with the run, and handed to the next step"] as const;

  run
    .command("list")
    .description("list the project's runs")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.runs.$get({ param })), runList);
    });

  add(
    "show <id>",
    "show a run; with --json, also each attempt's exact prompt, result and handoff",
    ({ route, param }) => answerOf(route.$get({ param })),
  );

  run
    .command("wait <id>")
    .description(WAIT)
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      await call.project();
      await waitForRun(call, id);
    });

  run
    .command("export <id>")
    .description("write a run and its attempts as JSON Lines")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await runAt(call, id);
      call.print(await answerOf(route.$get({ param })), (whole) => asJsonLines(whole).trimEnd());
    });

  add("stop <id>", "stop a run and its agents", ({ route, param }) => answerOf(route.stop.$post({ param })));
  add("pause <id>", "let what is under way end, and start nothing more", ({ route, param }) =>
    answerOf(route.pause.$post({ param })),
  );
  add("resume <id>", "go on after a pause", ({ route, param }) =>
    answerOf(route.resume.$post({ param })),
  ).option("--wait", WAIT);

  addOnStep("approve <id>", "approve the approval that a run waits at", ({ route, param }, options) =>
    answerOf(route.approve.$post({ param, json: { ...decisionIn(options), message: options.message } })),
  )
    .option(...NOTE)
    .option("-m, --message <text>", "in place of the drafted commit message");
  addOnStep("reject <id>", "reject the approval that a run waits at", ({ route, param }, options) =>
    answerOf(route.reject.$post({ param, json: decisionIn(options) })),
  ).option(...NOTE);
  addOnStep(
    "allow <id>",
    "let a command that a model wrote run with your rights",
    ({ route, param }, options) => answerOf(route.allow.$post({ param, json: stepIn(options) })),
  );
  for (const [verb, status] of [
    ["confirm", "done"],
    ["dismiss", "failed"],
  ] as const) {
    add(
      `${verb} <id> <number>`,
      `${verb} a blocker that waits to be verified`,
      async ({ route, param }, { note }, number) => {
        const attempt = verificationOf(await answerOf(route.$get({ param })), number);
        return answerOf(route.rule.$post({ param, json: { attempt, status, note } }));
      },
    )
      .option("--note <text>", "why; the fixer gets it with a blocker that you confirm")
      .option("--wait", WAIT);
  }
  addOnStep("rule <id> <done|failed>", "end a step by your own word", ({ route, param }, options, status) => {
    const json = parse(NewRuling, { ...decisionIn(options), status: asKeyword(status) }, "The ruling");
    return answerOf(route.rule.$post({ param, json }));
  }).option(...NOTE);
  addOnStep(
    "answer <id> [text]",
    'answer a step\'s agent; "-" reads standard input',
    async ({ route, param }, options, word) => {
      const { accept, question = accept, enough } = options;
      const text = word ? await textOrStdin(word) : undefined;
      const json = { ...stepIn(options), text, question, accept: accept !== undefined, enough };
      return answerOf(route.answer.$post({ param, json }));
    },
  )
    .option("--accept <question>", "take that question's recommended answer")
    .option("--question <id>", "only if this question is still the open one")
    .option("--enough", "have no more questions asked")
    .hook("preAction", (command) => {
      const { accept, enough } = command.opts<Options>();
      if ([command.args[1], accept, enough].filter((way) => way !== undefined).length !== 1)
        command.error("Give one of a text, --accept and --enough.");
    });
  addOnStep("take-over <id>", "hold a step's reminder, time limit and advance", ({ route, param }, options) =>
    answerOf(route["take-over"].$post({ param, json: stepIn(options) })),
  );
  addOnStep("hand-back <id>", "end a take-over", ({ route, param }, options) =>
    answerOf(route["hand-back"].$post({ param, json: stepIn(options) })),
  );

  const retry = add(
    "retry <id>",
    "go on from a step, without repeating earlier ones",
    async ({ route, param }, options) => {
      const { from, prompt, provider, model, mode, command, restore } = options;
      const json = {
        from,
        prompt,
        provider,
        model,
        mode,
        command,
        restore,
        budget: await budgetIn(options, () => answerOf(route.$get({ param }))),
      };
      return answerOf(route.retry.$post({ param, json }));
    },
  )
    .option("--from <step>", "by default, what did not succeed")
    .option("--prompt <text>", "another prompt for that step, in this run only")
    .option("--provider <id>", "another provider for it")
    .option("--model <model>", "another model for it")
    .option("--mode <mode>", "another mode for it")
    .option("--command <command>", "another command for a check")
    .option("--restore", "put the files back as they were before that step; the present ones are saved")
    .option("--wait", WAIT);
  withBudgetOptions(retry);
  return run;
}
