import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { codeOf, MusterError, messageOf } from "../../shared/error.ts";
import { withoutControls } from "../../shared/text.ts";
import { addAgentCommands } from "./agents/agent-commands.ts";
import { addRoleCommands } from "./agents/role-commands.ts";
import { addSkillCommands } from "./agents/skill-commands.ts";
import { addSpendingCommands } from "./agents/spending-commands.ts";
import { addAutostartCommands } from "./autostart/autostart-commands.ts";
import { addCompletionCommands } from "./completion/completion-commands.ts";
import { addConfigCommands } from "./config-commands.ts";
import { addDemoCommand } from "./demo-commands.ts";
import { addDeviceCommands } from "./device-commands.ts";
import { addHelp, HELP } from "./help.ts";
import { addInsideCommands } from "./inside-commands.ts";
import { addIntakeCommands } from "./intake/intake-commands.ts";
import { addDoctorCommand } from "./lifecycle/doctor.ts";
import { addServerCommands } from "./lifecycle/server-commands.ts";
import { isServerGone } from "./lifecycle/server-process.ts";
import { addExchangeCommands } from "./record/exchange-commands.ts";
import { addRecordCommands, RECORD_GROUPS } from "./record/record-commands.ts";
import { addCheckCommands } from "./review/check-commands.ts";
import { addForgeCommands } from "./review/forge-commands.ts";
import { addLandingCommands } from "./review/landing-commands.ts";
import { addReviewCommands } from "./review/review-commands.ts";
import { addWorktreeCommands } from "./review/worktree-commands.ts";
import { addAgentReviewCommands } from "./runs/agent-review-commands.ts";
import { addComboCommands } from "./runs/combo-commands.ts";
import { addFindingCommands } from "./runs/finding-commands.ts";
import { addGrillCommands } from "./runs/grill-commands.ts";
import { addRunCommands } from "./runs/run-commands.ts";
import { addStatsCommands } from "./runs/stats-commands.ts";
import { addWaveCommands } from "./waves/wave-commands.ts";

const FAILED = 1;
const WRONG_CALL = 2;

// No more than the MCP tools allow. A new command is closed to agents until it is named here.
const OPEN_TO_AGENTS = [
  ...Object.values(RECORD_GROUPS).map(([name]): string => name),
  "report",
  "handoff",
  "mcp",
  "status",
];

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

export function createProgram() {
  const program = new Command("muster")
    .description("Run several coding-agent CLIs on one repository.")
    .version(version)
    .option("--json", "print one JSON value")
    .option(
      "--project <dir>",
      "the project; by default MUSTER_PROJECT, then the one around the working directory",
    )
    .configureHelp(HELP)
    .helpCommand(true)
    .exitOverride()
    .hook("preAction", refuseAgents);
  addServerCommands(program);
  addDeviceCommands(program);
  addDemoCommand(program);
  addAutostartCommands(program);
  addAgentCommands(program);
  addWorktreeCommands(program);
  addReviewCommands(program);
  addCheckCommands(program);
  addLandingCommands(program);
  addForgeCommands(program);
  addAgentReviewCommands(program);
  addRecordCommands(program);
  addExchangeCommands(program);
  addStatsCommands(addComboCommands(program));
  const run = addRunCommands(program);
  addGrillCommands(program, run);
  addFindingCommands(run);
  addWaveCommands(program);
  addIntakeCommands(program);
  addConfigCommands(program);
  addRoleCommands(program);
  addDoctorCommand(program);
  addSkillCommands(program);
  addSpendingCommands(program);
  addInsideCommands(program);
  addCompletionCommands(program);
  addHelp(program);
  // Set last, so that no command inherits it. A mistyped command then gets its own message.
  return program.allowExcessArguments();
}

export async function runProgram(argv: string[]) {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : FAILED));
  try {
    await createProgram().parseAsync(argv);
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
