import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, MusterError, messageOf } from "../../shared/error.ts";
import { withoutControls } from "../../shared/text.ts";
import { loadGroups, RECORD_COMMANDS } from "./command-groups.ts";
import { addHelp, HELP } from "./help.ts";
import { addServerCommands } from "./lifecycle/server-commands.ts";
import { isServerGone } from "./lifecycle/server-process.ts";

const FAILED = 1;
const WRONG_CALL = 2;

// No more than the MCP tools allow. A new command is closed to agents until it is named here.
const OPEN_TO_AGENTS = [...RECORD_COMMANDS.split(" "), "report", "handoff", "mcp", "status"];

function refuseAgents(program: Command, called: Command) {
  const group = called.parent === program ? called : called.parent;
  // An agent's shell reads the user's profile too, which may ask for this fixed text.
  if (called.name() === "completion") return;
  const open = process.env.MUSTER_ONLY_REPORTS ? ["report"] : OPEN_TO_AGENTS;
  if (!process.env.MUSTER_AGENT || (group && open.includes(group.name()))) return;
  throw new MusterError(
    "refused",
    `An agent may use only these commands: ${open.join(", ")}. Ask a person for the rest.`,
  );
}

/** With the commands that `words` may mean; by default, with all. */
export async function createProgram(words = ["help"]) {
  const program = new Command("muster")
    .description("Run several coding-agent CLIs on one repository.")
    .version(version)
    .option("--json", "print one JSON value")
    .option(
      "--project <dir>",
      "the project; by default MUSTER_PROJECT, then the one around the working directory",
    )
    .configureHelp(HELP)
    .configureOutput({
      // Commander begins its own messages with "error:".
      outputError: (text, write) => write(`muster: ${withoutControls(text.replace(/^error: /, ""))}`),
    })
    .helpCommand(true)
    .exitOverride()
    .hook("preAction", refuseAgents);
  addServerCommands(program);
  for (const add of await loadGroups(words)) add(program);
  addHelp(program);
  // Set last, so that no command inherits it. A mistyped command then gets its own message.
  return program.allowExcessArguments();
}

export async function runProgram(argv: string[]) {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : FAILED));
  try {
    const program = await createProgram(argv);
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
      return;
    }
    const message =
      isServerGone(error) && /socket|\.sock/.test(messageOf(error))
        ? "The server ended before it answered. Check whether the command took effect, then run it again."
        : messageOf(error);
    console.error(`muster: ${withoutControls(message)}`);
    process.exitCode = FAILED;
  }
}
