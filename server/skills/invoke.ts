import { existsSync, realpathSync } from "node:fs";
import { dirname, relative } from "node:path";
import { MusterError } from "../../shared/error.ts";
import type { Provider } from "../../shared/provider.ts";
import { invocationIn, type SkillUse } from "../../shared/skill.ts";
import { type Sighting, type SkillPlace, sightSkills } from "./discover.ts";
import { readSkillFile } from "./skill-file.ts";

const PLACEHOLDER =
  /\$ARGUMENTS\[(?<index>\d+)\]|(?<whole>\$ARGUMENTS\b|\{\{args\}\})|\$(?<digit>\d)(?![\w]|[.,]\d)|\$\{(?:(?<own>\w*SKILL_DIR)|\w*PLUGIN_ROOT|extensionPath)\}/g;
const WORD = /"([^"]*)"|'([^']*)'(?!\S)|\S+/g;
const SNIPPET = /!`|!\{|^```!/m;

/** One pass, so that an argument that looks like a placeholder stays as it is. */
function fillIn(text: string, args: string, { path, pluginFolder }: Sighting) {
  const words = [...args.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word);
  // CLIs disagree on whether the first is $0 or $1.
  const first = /\$0\b/.test(text) ? 0 : 1;
  let placesAll = false;
  const filled = text.replace(PLACEHOLDER, (placeholder, index, whole, digit, own) => {
    placesAll ||= whole !== undefined;
    if (whole) return args;
    if (index) return words[Number(index)] ?? "";
    if (digit) return words[Number(digit) - first] ?? placeholder;
    return own ? dirname(path) : (pluginFolder ?? placeholder);
  });
  return { filled, placesAll };
}

function asText(skill: Sighting, text: string, args: string) {
  const { filled, placesAll } = fillIn(text, args, skill);
  const opening = [
    `Follow the skill "${skill.invocation.slice(1)}", whose instructions are below.`,
    `The files that it refers to are in ${dirname(skill.path)}, unless they are the project's.`,
    SNIPPET.test(text) && "The commands embedded in it have not been run. Run those that you need.",
  ];
  return [opening.filter(Boolean).join(" "), filled, args && !placesAll && `Arguments: ${args}`]
    .filter(Boolean)
    .join("\n\n");
}

const realFile = ({ path }: Sighting) => (existsSync(path) ? realpathSync(path) : path);

/** Undefined for a prompt that starts with no skill: it may be a path, or one of the CLI's own commands. */
export async function skillUse(
  place: SkillPlace,
  provider: Provider,
  prompt: string,
): Promise<SkillUse | undefined> {
  const typed = provider.shell ? undefined : invocationIn(prompt);
  if (!typed) return undefined;
  const named = (await sightSkills(place)).filter(
    ({ invocation }) => invocation === typed.invocation.normalize(),
  );
  const own = named.filter(({ source }) => source === provider.id);
  const skill = own.find(({ scope }) => scope === named[0]?.scope) ?? named[0];
  if (!skill) return undefined;
  if (skill.error) throw new MusterError("invalid", skill.error);
  const { name, isDescribed, isForModel, text } = readSkillFile(skill.path);

  // Given two files of one name, or a SKILL.md with another name or no description, a CLI goes by rules of its own.
  const isOdd =
    skill.folderName !== undefined && (!isDescribed || (name !== "" && name !== skill.folderName));
  const isCertain = !isOdd && !isForModel && own.every((other) => realFile(other) === realFile(skill));
  const invoke = isCertain && skill.source === provider.id ? skill.invoke : undefined;
  return {
    native: invoke && invoke.replace("{name}", () => skill.invocation.slice(1)) + typed.rest,
    projectFile: skill.scope === "project" ? place.root && relative(place.root, skill.path) : undefined,
    text: asText(skill, text, typed.rest.trim()),
  };
}
