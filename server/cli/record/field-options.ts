import { type Command, Option } from "commander";
import {
  DecisionKind,
  DecisionScope,
  type Fields,
  GoalStatus,
  type Kind,
  RequirementStatus,
  TestResult,
} from "../../../shared/record.ts";
import { Priority, TicketStatus } from "../../../shared/ticket.ts";
import { asKeyword, textOrStdin } from "../input.ts";

/** Declares a field's flags, and turns what they were given into its value. */
type FieldOption = {
  flags: [flags: string, help: string][];
  isList?: true;
  choices?: string[];
  read?(word: string): unknown;
};

const orNull = (word: string) => word || null;

const line = (flags: string, help: string): FieldOption => ({ flags: [[flags, help]] });
const text = (flag: string, help: string) => ({
  ...line(`${flag} <text>`, `${help}; "-" reads standard input`),
  read: textOrStdin,
});
const link = (flags: string, help: string) => ({ ...line(flags, `${help}; "" for none`), read: orNull });
const list = (flags: string, help: string): FieldOption => ({
  ...line(flags, `${help}; repeat for more, or give "" for none`),
  isList: true,
});
const choice = (flags: string, { options }: { options: string[] }) => ({
  ...line(flags, options.join(", ")),
  choices: options,
  read: (word: string) => orNull(asKeyword(word)),
});

const title = line("--title <title>", "the new title");
const description = text("--description", "Markdown");
const priority = choice("--priority <priority>", Priority);
const criteria = list("--criterion <text>", "what must hold");
const requirements = list("--requirement <id>", "a requirement, by id or key");
const ticket = link("--ticket <id>", "its ticket");

export const FIELD_OPTIONS: Record<Kind, Record<string, FieldOption>> = {
  ticket: {
    title,
    description,
    status: choice("--status <status>", TicketStatus),
    priority,
    criteria,
    dependsOn: list("--depends-on <id>", "a ticket that must be done first"),
    labels: list("--label <label>", "a label"),
    paths: list("--path <path>", "a file, folder or glob that it owns"),
    epic: link("--epic <id>", "its epic"),
    goal: link("--goal <id>", "its goal"),
    assignee: link("--assignee <name>", "the person who looks after it"),
    dueDate: link("--due <date>", "YYYY-MM-DD"),
    supervised: {
      flags: [
        ["--supervised", "only a person starts an agent on it"],
        ["--no-supervised", "an agent may claim it"],
      ],
    },
  },
  goal: {
    title,
    description,
    status: choice("--status <status>", GoalStatus),
    priority,
    criteria,
    requirements,
    parent: link("--parent <id>", "the goal above it"),
  },
  epic: { title, description },
  requirement: {
    title,
    description,
    status: choice("--status <status>", RequirementStatus),
    priority,
    criteria,
    key: line("--key <key>", "a unique name; by default the next of REQ-1, REQ-2…"),
    rationale: text("--rationale", "why it holds"),
    paths: list("--path <path>", "limit it to the tickets that own this"),
  },
  testCase: { title, description, ticket, requirements, result: choice("--result <result>", TestResult) },
  decision: {
    title,
    ticket,
    reason: text("--reason", "why"),
    kind: choice("--kind <kind>", DecisionKind),
    scope: choice("--scope <scope>", DecisionScope),
  },
  comment: { text: text("--text", "the new text") },
};

/** Gives the command these fields' flags. Returns the way to read the ones that were used. */
export function addFieldOptions(command: Command, fields: Record<string, FieldOption>) {
  const declared = Object.entries(fields).map(([name, field]) => {
    const options = field.flags.map(([flags, help]) => new Option(flags, help));
    for (const option of options) {
      if (field.isList) option.argParser((word, words: string[] = []) => (word ? [...words, word] : words));
      command.addOption(option);
    }
    return { name, read: field.read, attribute: options[0]?.attributeName() ?? name };
  });
  return async () => {
    const given: Fields = {};
    for (const { name, read, attribute } of declared) {
      const value = command.getOptionValue(attribute);
      if (value !== undefined) given[name] = read ? await read(value) : value;
    }
    return given;
  };
}
