import type { Command } from "commander";
import { type Agent, type Continuation, isBusy, NewAgent } from "../../../shared/agent.ts";
import { answerOf } from "../../../shared/answer.ts";
import { MusterError, parse } from "../../../shared/error.ts";
import { counted } from "../../../shared/text.ts";
import { type Call, callOf } from "../call.ts";
import { agentDetails, agentList } from "../format.ts";
import { asSeconds, GO_AHEAD, textOrStdin } from "../input.ts";
import { attentionWithQuestions } from "../runs/grill-format.ts";
import { waitUntil } from "../wait.ts";
import { whereIn, withWhereOptions } from "../where-options.ts";

const withLaunchOptions = (command: Command) =>
  command
    .option("--model <model>", "the model to ask the CLI for")
    .option("--mode <mode>", "read-only, web, edit, full, or one of the provider's own")
    .option("--headless", "run one turn and exit");

function printStarted(call: Call, agent: Agent) {
  call.print(agent, agentDetails);
  if (!agent.alive && agent.pid === null)
    throw new MusterError("unavailable", agent.reason ?? "It did not start.");
}

export function addAgentCommands(program: Command) {
  const agent = program.command("agent").description("start, watch and stop agents");

  withWhereOptions(withLaunchOptions(agent.command("start [prompt]")))
    .description(
      'start an agent; "-" reads the prompt from standard input, and "--" goes before one that starts with a dash',
    )
    .option("--provider <id>", 'one of "muster provider list"')
    .option("--preset <name>", "take what is not given from this preset")
    .option("--ticket <id>", "claim this ticket, and put it in the prompt")
    .option("--go-ahead", GO_AHEAD)
    .option("--name <name>", "what to call the agent")
    .action(async (prompt: string | undefined, options: NewAgent, command: Command) => {
      if (!options.provider && !options.preset) command.error("Give --provider or --preset.");
      const call = callOf(command);
      const json = parse(
        NewAgent,
        { ...options, ...whereIn(options), prompt: prompt && (await textOrStdin(prompt)) },
        "The agent",
      );
      const { routes, param } = await call.project();
      printStarted(call, await answerOf(routes.agents.$post({ param, json })));
    });

  agent
    .command("list")
    .description("list the project's agents")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { routes, param } = await call.project();
      call.print(await answerOf(routes.agents.$get({ param })), agentList);
    });

  agent
    .command("show <id>")
    .description("show one agent")
    .action(async (id: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("agents", id);
      call.print(await answerOf(route.$get({ param })), agentDetails);
    });

  agent
    .command("stop [id]")
    .description("end an agent and every process that it started")
    .option("--all", "every agent and run of the project")
    .action(async (id: string | undefined, { all }: { all?: boolean }, command: Command) => {
      if ((id === undefined) !== Boolean(all)) command.error("Give an id, or --all.");
      const call = callOf(command);
      if (id === undefined) {
        const { routes, param } = await call.project();
        return call.print(
          await answerOf(routes.agents.stop.$post({ param })),
          ({ length }) => `Stopped ${counted(length, "agent")}.`,
        );
      }
      const { route, param } = await call.item("agents", id);
      call.print(await answerOf(route.stop.$post({ param })), agentDetails);
    });

  agent
    .command("resume <id>")
    .description(
      "start an ended agent again, in its own conversation where the CLI can; a queued one starts at once",
    )
    .option("--at-reset", "wait until its usage limit resets")
    .action(async (id: string, json: { atReset?: boolean }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("agents", id);
      printStarted(call, await answerOf(route.resume.$post({ param, json })));
    });

  withLaunchOptions(agent.command("continue <id>"))
    .description("stop an agent, and hand its work, ticket and place in a run to a new one")
    .requiredOption("--provider <id>", 'one of "muster provider list"')
    .action(async (id: string, json: Continuation, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("agents", id);
      printStarted(call, await answerOf(route.continue.$post({ param, json })));
    });

  agent
    .command("rename <id> <name>")
    .description("rename an agent")
    .action(async (id: string, name: string, _options, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("agents", id);
      call.print(await answerOf(route.$patch({ param, json: { name } })), agentDetails);
    });

  agent
    .command("screen <id>")
    .description("print the text of an agent's terminal")
    .option("--scrollback", "with all of its history")
    .action(async (id: string, options: { scrollback?: boolean }, command: Command) => {
      const call = callOf(command);
      const { route, param } = await call.item("agents", id);
      const query = options.scrollback ? ({ scrollback: "true" } as const) : {};
      call.print(await answerOf(route.screen.$get({ param, query })), ({ text }) => text);
    });

  agent
    .command("send <id> <text>")
    .description('type the text and submit it; "-" reads standard input')
    .action(async (id: string, text: string, _options, command: Command) => {
      const call = callOf(command);
      const json = { text: await textOrStdin(text), mayAnswer: true };
      const { route, param } = await call.item("agents", id);
      call.print(await answerOf(route.send.$post({ param, json })), ({ name }) => `Sent to ${name}.`);
    });

  agent
    .command("wait <id>")
    .description("wait until an agent is neither queued nor working; exits 0 only if it has finished")
    .option("--timeout <seconds>", "give up after this long", asSeconds)
    .action(
      async (
        prefix: string,
        { timeout = Number.POSITIVE_INFINITY }: { timeout?: number },
        command: Command,
      ) => {
        const call = callOf(command);
        const { route, param } = await call.item("agents", prefix);
        const { id } = await answerOf(route.$get({ param }));
        const { getAgent } = await import("../../agents/queries.ts");
        const found = await waitUntil(
          call,
          (db) => getAgent(db, id),
          (state) => !isBusy(state),
          timeout * 1000,
        );
        call.print(found, agentDetails);
        if (isBusy(found))
          throw new MusterError("unavailable", `"${found.name}" is still ${found.state} after ${timeout} s.`);
        if (found.state !== "finished") process.exitCode = 1;
      },
    );

  program
    .command("attention")
    .description("list what needs a person in every project, most urgent first")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const { api } = await call.control();
      call.print(await answerOf(api.attention.$get()), attentionWithQuestions);
    });
}
