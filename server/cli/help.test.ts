import { type Command, CommanderError } from "commander";
import { parse } from "shell-quote";
import { beforeEach, expect, test, vi } from "vitest";
import { commandsOf, PAGES, textOf } from "../../e2e/fixtures/manual/pages.ts";
import { COMMAND_GROUPS } from "./command-groups.ts";
import { pathOf } from "./command-path.ts";
import { EXAMPLES, FIRST_STEPS } from "./examples.ts";
import { examplesOf } from "./help.ts";
import { createProgram } from "./program.ts";

const allUnder = (command: Command): Command[] => [command, ...command.commands.flatMap(allUnder)];
const isShown = (command: Command) => command.name() !== "__complete";

// A sentence may name a command without the rest of its call.
const UNFINISHED = /^commander\.(help|missingArgument|missingMandatoryOptionValue|optionMissingArgument)$/;

const PARSED = new Error("parsed");

// A parse forgets the one before it.
const parser = (await createProgram()).hook("preAction", (_program, { parent, args }) => {
  // The program itself takes any word for a folder.
  throw !parent && (args.length > 1 || /^[a-z-]+$/.test(args[0] ?? ""))
    ? new Error("no such command")
    : PARSED;
});
for (const command of allUnder(parser)) command.configureOutput({ writeOut() {}, writeErr() {} });

/** Why the program would call this line wrong, if it would. No action runs. */
function faultOf(line: string, { mayBeUnfinished = false } = {}) {
  const entries = parse(line, (name) => `$${name}`);
  const end = entries.findIndex((entry) => typeof entry !== "string");
  try {
    parser.parse(entries.slice(1, end < 0 ? undefined : end), { from: "user" });
  } catch (error) {
    const isFine =
      error instanceof CommanderError &&
      (error.exitCode === 0 || (mayBeUnfinished && UNFINISHED.test(error.code)));
    return error === PARSED || isFine ? undefined : `${line}: ${error.message}`;
  }
}

const program = await createProgram();

function helpOf(...path: string[]) {
  let text = "";
  const command = allUnder(program).find((one) => pathOf(one).join() === path.join());
  command.configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 80 }).outputHelp();
  return text;
}

beforeEach(() => void vi.stubEnv("MUSTER_AGENT", undefined));

test.for([
  "muster tickets list",
  "muster ticket lst",
  "muster ticket list --colour",
  "muster export --format xml",
  "muster ticket show 3f2a 9c41",
])("a stale line is noticed: %s", (line) => {
  expect(faultOf(line, { mayBeUnfinished: true })).toContain(line);
});

test("every example is a right call", () => {
  expect([...FIRST_STEPS, ...EXAMPLES].flatMap(([line]) => faultOf(`muster ${line}`) ?? [])).toEqual([]);
});

test("every command line in the manual is a right call", () => {
  // Brackets mark what is optional, and N stands for a number.
  const asCall = (line: string) => line.replace(/[[\]…]/g, "").replace(/ N\b/g, " 1");
  let lines = 0;
  const faults = PAGES.flatMap((page) => {
    const whole = commandsOf(page).map((line) => /(?:^|[ (])(muster(?: .*)?)$/.exec(line));
    const named = [...textOf(page).matchAll(/`(muster [^`\n]*)`/g)];
    lines += whole.length + named.length;
    return [
      ...whole.map(([, line]) => faultOf(asCall(line))),
      ...named.map(([, line]) => faultOf(asCall(line), { mayBeUnfinished: true })),
    ].flatMap((fault) => (fault ? `${page}: ${fault}` : []));
  });
  expect(faults).toEqual([]);
  expect(lines).toBeGreaterThan(150);
});

test("every group and top-level command has an example, and a place in the overview", () => {
  const main = allUnder(program).filter(
    (one) => isShown(one) && (one.parent === program || one.commands.length > 0),
  );
  expect(main.filter((one) => examplesOf(one).length === 0).map(pathOf)).toEqual([]);
  expect(program.commands.filter((one) => isShown(one) && !one.helpGroup()).map(pathOf)).toEqual([]);
});

test("each group of commands is loaded by the words that it adds", async () => {
  const namesWith = async (...words) => (await createProgram(words)).commands.map((one) => one.name());
  const always = await namesWith();
  for (const names of Object.keys(COMMAND_GROUPS)) {
    const added = (await namesWith(names.split(" ")[0])).filter((name) => !always.includes(name));
    expect(added.sort()).toEqual(names.split(" ").sort());
  }
});

test("the overview starts with agents, and gives each command one line of 80 columns", () => {
  const text = helpOf();
  expect(text).toMatch(/\nAgents:\n {2}agent +start, watch and stop agents\n/);
  expect(text.slice(text.indexOf("Agents:"), text.indexOf("Examples:"))).not.toMatch(/^ {3}/m);
  expect(text).not.toContain("__complete");
});

test("a group shows one example of each command, and a command all of its own", () => {
  expect(helpOf("agent").match(/muster agent (start|send) /g)).toEqual([
    "muster agent start ",
    "muster agent send ",
  ]);
  expect(
    helpOf("agent", "stop")
      .split("Examples:")[1]
      .match(/muster .*/g),
  ).toEqual(["muster agent stop 9c41", "muster agent stop --all"]);
  expect(helpOf("check")).not.toMatch(/muster checks|--no-open/);
});
