import type { Argument, Command, Option } from "commander";
import { parse } from "shell-quote";

/** What the cursor stands on. */
export type Position = {
  command: Command;
  /** The word so far, after any "--flag=". */
  typed: string;
  /** That "--flag=", or nothing. */
  lead: string;
  project?: string;
} & (
  | { kind: "flag" | "redirection" }
  | { kind: "value"; option: Option }
  | { kind: "operand"; argument?: Argument; mayBeCommand: boolean; isHelp: boolean }
);

// It makes a word of the empty space under the cursor, and no argument can hold one.
const CURSOR = "\0";
const REDIRECTION = Symbol("redirection");

/** The words after the program's name, without their quotes. Nothing in them is run. */
function wordsOf(line: string) {
  const words = parse(`${line}${CURSOR}`, process.env).map((entry) => {
    if (typeof entry === "string") return entry.replace(CURSOR, "");
    return "pattern" in entry ? entry.pattern.replace(CURSOR, "") : REDIRECTION;
  });
  return words.slice(words.findIndex((word) => word === REDIRECTION || !/^\w+=/.test(word)) + 1);
}

const optionsAround = (command: Command): Option[] => [
  ...command.options,
  ...(command.parent ? optionsAround(command.parent) : []),
];

/** Splits "--flag=value". */
function flagIn(command: Command, word: string) {
  const [, flag = word, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  return { option: optionsAround(command).find(({ long, short }) => flag === long || flag === short), value };
}

/** Reads a line that ends at the cursor, as commander will once it is whole. */
export function positionIn(program: Command, line: string): Position {
  const words = wordsOf(line);
  const last = words.pop();
  const at = { command: program, typed: typeof last === "string" ? last : "", lead: "" };
  let project: string | undefined;
  let open: Option | undefined;
  let hasValue = false;
  let operands = 0;
  let takesFlags = true;
  let isHelp = false;

  for (const word of words) {
    if (word === REDIRECTION) return { ...at, kind: "redirection" };
    const isFlag = takesFlags && /^-./.test(word);
    if (open && (!hasValue || !isFlag)) {
      if (open.long === "--project") project = word;
      hasValue = true;
      if (!open.variadic) open = undefined;
    } else if (isFlag) {
      const { option, value } = flagIn(at.command, word);
      if (option?.long === "--project") project = value;
      open = option?.required && value === undefined ? option : undefined;
      hasValue = false;
      takesFlags = word !== "--";
    } else {
      const below = operands === 0 && at.command.commands.find((command) => command.name() === word);
      if (below) at.command = below;
      else if (word === "help" && operands === 0 && at.command.commands.length > 0) isHelp = true;
      else operands++;
    }
  }

  const isFlag = takesFlags && at.typed.startsWith("-");
  if (open && (!hasValue || !isFlag)) return { ...at, project, kind: "value", option: open };
  if (isFlag) {
    const { option, value } = flagIn(at.command, at.typed);
    if (!option || value === undefined) return { ...at, kind: "flag" };
    return { ...at, project, kind: "value", option, typed: value, lead: `${option.long}=` };
  }
  const all = at.command.registeredArguments;
  const argument = all[operands] ?? all.find(({ variadic }) => variadic);
  return { ...at, project, kind: "operand", argument, mayBeCommand: operands === 0, isHelp };
}
