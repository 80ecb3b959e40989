import { realpathSync } from "node:fs";
import { extname } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import * as v from "valibot";
import { parse as parseYaml } from "yaml";
import { MusterError, messageOf, parse } from "../../shared/error.ts";
import { MAX_TEXT_BYTES, MAX_TITLE_CHARS } from "../../shared/limits.ts";
import { headline, oneLine, withLineFeeds } from "../../shared/text.ts";
import { readText } from "../config/json-file.ts";

const MAX_FRONT_MATTER_CHARS = 32_000;
const FRONT_MATTER = /^\s*---[ \t]*\n(|.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
// The CLIs take values that YAML does not, such as "Use when: …" and "[file] [line]".
const LOOSE_VALUE = /^([\w-]+):[ \t]+([^\s|>].*(?:\n[ \t]+\S.*)*)/gm;
// Without types, "1.10" and "no" stay as they were written.
const YAML_OPTIONS = { schema: "failsafe", uniqueKeys: false, logLevel: "error" } as const;

const Label = v.fallback(
  v.pipe(
    v.union([
      v.string(),
      // To YAML, the hint "[file]" is a list.
      v.pipe(
        v.array(v.string()),
        v.transform((words) => `[${words.join(", ")}]`),
      ),
    ]),
    v.transform((text) => headline(oneLine(text), MAX_TITLE_CHARS)),
  ),
  "",
);
const Fields = v.object({ name: Label, description: Label, "argument-hint": Label, "user-invocable": Label });
const TomlCommand = v.object({ ...Fields.entries, prompt: v.string() });

export const readSmallText = (file: string) => readText(file, MAX_TEXT_BYTES);

function parseLoosely(yaml: string): unknown {
  const quoteIfRefused = (entry: string, key: string, value: string) => {
    try {
      parseYaml(entry, YAML_OPTIONS);
      return entry;
    } catch {
      return `${key}: ${JSON.stringify(value)}`;
    }
  };
  return parseYaml(yaml.replace(LOOSE_VALUE, quoteIfRefused), YAML_OPTIONS);
}

function fromMarkdown(text: string, file: string) {
  const [block = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  if (yaml.length > MAX_FRONT_MATTER_CHARS)
    throw new MusterError("invalid", `The front matter of ${file} is over the limit of 32,000 characters.`);
  const data = parseLoosely(yaml) ?? {};
  // Prose between two rules is no front matter.
  const isProse = typeof data !== "object" || Array.isArray(data);
  return { ...v.parse(Fields, isProse ? {} : data), prompt: isProse ? text : text.slice(block.length) };
}

function fieldsOf(file: string) {
  const text = withLineFeeds(readSmallText(file));
  const extension = extname(file).toLowerCase();
  // Its text goes to a model, and a repository can link a skill to any of the user's files.
  if (extname(realpathSync(file)).toLowerCase() !== extension)
    throw new MusterError("refused", `${file} is a link to something that is not a ${extension} file.`);
  try {
    return extension === ".toml" ? parse(TomlCommand, parseToml(text), file) : fromMarkdown(text, file);
  } catch (cause) {
    if (cause instanceof MusterError) throw cause;
    const what =
      cause instanceof TomlError ? `${file}, at line ${cause.line},` : `The front matter of ${file}`;
    const why = headline(messageOf(cause));
    throw new MusterError("invalid", `${what} is not valid: ${why.replace(/[:.]$/, "")}.`, { cause });
  }
}

/** A command or a SKILL.md. Nothing in it is run. */
export function readSkillFile(file: string) {
  const { name, description, prompt, ...fields } = fieldsOf(file);
  const text = prompt.trim();
  if (!text && !description) throw new MusterError("invalid", `${file} holds no instructions.`);
  return {
    name,
    description: description || headline(text.replace(/^#+\s*/, "")),
    isDescribed: description !== "",
    /** Claude Code leaves such a skill to its model, and refuses its invocation. */
    isForModel: fields["user-invocable"] === "false",
    argumentHint: fields["argument-hint"],
    text: text || description,
  };
}
