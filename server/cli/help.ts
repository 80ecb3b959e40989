import { type Command, Help, type HelpConfiguration } from "commander";
import { pathOf } from "./command-path.ts";
import { EXAMPLES, type Example, FIRST_STEPS } from "./examples.ts";

/** The top-level help, in its order. A summary fits one line; the command's own help says the rest. */
const OVERVIEW: Record<string, Record<string, string>> = {
  "Agents:": {
    agent: "start, watch and stop agents",
    attention: "list what needs you, most urgent first",
    usage: "show tokens, cost and working time",
    limits: "set how many agents run at once, and budgets",
  },
  "The board and the record:": {
    ticket: "work on the board",
    comment: "comment on tickets",
    epic: "group tickets",
    goal: "set goals and follow their progress",
    requirement: "keep what must hold",
    "test-case": "keep test cases and their results",
    decision: "keep decisions and rejected approaches",
    proposal: "accept or reject what agents propose",
    import: "read CSV, JSON or an AuricIDE project",
    export: "write JSON, CSV or Markdown",
    restore: "bring back a lost record from its backup",
  },
  "Chains and batches:": {
    combo: "list, check and run chains of steps",
    run: "follow, steer and retry runs",
    grill: "have an agent question you, and draft a wave",
    wave: "plan a batch of changes, and let it run",
    intake: "turn a loose request into approved work",
  },
  "Review and landing:": {
    worktree: "list, open, remove and restore worktrees",
    review: "read, comment on, approve and reject work",
    check: "run the project's checks on a piece of work",
    verdicts: "list what people and checks have said of it",
    findings: "print a run's agent review",
    commit: "commit a piece of work",
    update: "bring it up to date with its base",
    merge: "land it on its base",
    pr: "open, follow and merge pull requests",
  },
  "Setting up:": {
    demo: "watch scripted agents in a throw-away repository",
    doctor: "say what is installed and what is wrong",
    provider: "list, add and log in to agent CLIs",
    role: "choose who works and who reviews",
    skill: "list the instructions that a prompt can start with",
    checks: "list the project's checks, and take more from CI",
    forge: "log in to GitHub and GitLab",
    trust: "let the repository's config run",
    completion: "complete commands and ids in bash, zsh or fish",
  },
  "The server:": {
    status: "say whether Muster is running",
    link: "print a link that pairs a browser",
    device: "list and revoke paired browsers",
    origin: "name the address of a tunnel or TLS proxy",
    restart: "restart the server; agents keep running",
    stop: "end the server and every agent",
    autostart: "start the server at login and after a crash",
    serve: "run the server in the foreground",
  },
  "Inside an agent:": {
    report: "end the step as done, blocked or failed",
    handoff: "print all of a handoff",
    mcp: "serve the record over MCP",
  },
};

const GLOBAL_FLAGS = ["--json", "--project"];

/** For every command. The program's other options are only about opening the app. */
export const HELP: HelpConfiguration = {
  showGlobalOptions: true,
  visibleGlobalOptions(command) {
    return Help.prototype.visibleGlobalOptions
      .call(this, command)
      .filter(({ long = "" }) => GLOBAL_FLAGS.includes(long));
  },
};

export function examplesOf(command: Command): Example[] {
  if (!command.parent) return FIRST_STEPS;
  const own = (one: Command) =>
    EXAMPLES.filter(([line]) => `${line} `.startsWith(`${pathOf(one).join(" ")} `));
  if (command.commands.length === 0) return own(command);
  const firsts = command.commands.map((below) => own(below)[0]);
  return EXAMPLES.filter((example) => firsts.includes(example));
}

function examplesText(command: Command) {
  const shown = examplesOf(command).map(([line, does]) => `  # ${does}\n  ${`muster ${line}`.trim()}`);
  return shown.length > 0 ? `\nExamples:\n${shown.join("\n\n")}` : "";
}

/** Call once every command has been added, so that none inherits the overview's settings. */
export function addHelp(program: Command) {
  const order = Object.values(OVERVIEW).flatMap(Object.keys);
  for (const [heading, summaries] of Object.entries(OVERVIEW)) {
    for (const command of program.commands) {
      const summary = summaries[command.name()];
      if (summary) command.helpGroup(heading).summary(summary);
    }
  }
  program
    .usage("[options] [dir]\n       muster <command> [options]")
    .addHelpText("afterAll", ({ command }) => examplesText(command))
    .configureHelp({
      ...HELP,
      subcommandTerm: (command) => command.name(),
      visibleCommands: (command) =>
        new Help()
          .visibleCommands(command)
          .filter((below) => below.name() !== "help")
          .sort((a, b) => order.indexOf(a.name()) - order.indexOf(b.name())),
      // Commander would order the groups as their commands were added.
      groupItems: (_added, visible, groupOf) => new Help().groupItems(visible, visible, groupOf),
    });
}
