import { execFileSync } from "node:child_process";
import type { Command } from "commander";
import { headline, oneLine } from "../../../shared/text.ts";
import type { ConfigKind } from "../../config/place.ts";
import type { Listed } from "../../store/newest-ids.ts";
import type { Paired } from "../../store/paired.ts";
import { settingOf } from "../setting.ts";
import { type Position, positionIn } from "./position.ts";
import { type Paths, type Source, sourceOf } from "./sources.ts";

type Offer = { word: string; about?: string };

/** The shell finds `paths` itself. */
export type Completion = { offers: Offer[]; paths?: Paths };

// Anyone can name a branch or a combo. Only a word that no shell would expand or split reaches the line.
const PLAIN_WORD = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_./+-]*$/u;
const SHORT_ID_CHARS = 8;
const ABOUT_CHARS = 70;

function commandOffers(command: Command): Offer[] {
  const help = command.createHelp();
  return help
    .visibleCommands(command)
    .map((below) => ({ word: below.name(), about: help.subcommandDescription(below) }));
}

function flagOffers(command: Command): Offer[] {
  const help = command.createHelp();
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)].map((option) => ({
    word: option.long ?? option.flags,
    about: option.description,
  }));
}

async function idOffers(kinds: Listed[], { command, typed, project }: Position): Promise<Offer[]> {
  const root = settingOf({ project }).root();
  const { newestIds } = await import("../../store/newest-ids.ts");
  // Saved work is restored while it is still there.
  const deleted = command.name() === "restore" && !kinds.includes("rescue");
  return kinds
    .flatMap((kind) => newestIds(root, kind, typed, { deleted }))
    .map(({ id, label }) => ({
      word: typed.length > SHORT_ID_CHARS ? id : id.slice(0, SHORT_ID_CHARS),
      about: label,
    }));
}

async function nameOffers(kind: ConfigKind, { typed, project }: Position): Promise<Offer[]> {
  const { home, rootIfAny } = settingOf({ project });
  const { configNames } = await import("./config-names.ts");
  return configNames(kind, home, rootIfAny()).map(({ id = "", name }) => {
    if (kind === "providers") return { word: id, about: name };
    // Presets and combos answer to any case, and to hyphens for spaces.
    const word = name.toLowerCase().replaceAll(" ", "-");
    return {
      word: word.startsWith(typed.toLowerCase()) ? typed + word.slice(typed.length) : word,
      about: name,
    };
  });
}

const pairedOffers = async (kind: Paired): Promise<Offer[]> =>
  (await import("../../store/paired.ts")).pairedNames(settingOf({}).home, kind);

async function branchOffers({ project }: Position): Promise<Offer[]> {
  const args = ["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"];
  return execFileSync("git", args, { cwd: settingOf({ project }).root(), encoding: "utf8", stdio: "pipe" })
    .split("\n")
    .map((word) => ({ word, about: "branch" }));
}

async function valueOffers({ choices = [], branches, ids, names, paired }: Source, position: Position) {
  // A prompt is no place for an error: outside a project, or with a damaged record, there is less to offer.
  const found = await Promise.allSettled([
    branches ? branchOffers(position) : [],
    ids ? idOffers(ids, position) : [],
    names ? nameOffers(names, position) : [],
    paired ? pairedOffers(paired) : [],
  ]);
  return [
    ...choices.map((word): Offer => ({ word })),
    ...found.flatMap((result) => (result.status === "fulfilled" ? result.value : [])),
  ].filter(({ word }) => PLAIN_WORD.test(word));
}

async function allAt(position: Position): Promise<Completion> {
  const { command } = position;
  switch (position.kind) {
    case "redirection":
      return { offers: [], paths: "files" };
    case "flag":
      return { offers: flagOffers(command) };
    case "value": {
      const source = sourceOf(command, position.option);
      return { offers: await valueOffers(source, position), paths: source.paths };
    }
    case "operand": {
      const { argument, mayBeCommand, isHelp } = position;
      const source = argument && !isHelp ? sourceOf(command, argument) : {};
      const commands = mayBeCommand ? commandOffers(command) : [];
      return { offers: [...commands, ...(await valueOffers(source, position))], paths: source.paths };
    }
  }
}

/** What could finish the last word of `line`. It starts no server, and makes no home or record. */
export async function complete(program: Command, line: string): Promise<Completion & { typed: string }> {
  const position = positionIn(program, line);
  const { lead, typed } = position;
  const { offers, paths } = await allAt(position);
  const fitting = new Map<string, Offer>();
  for (const { word, about } of offers) {
    if (!word.startsWith(typed) || fitting.has(word)) continue;
    fitting.set(word, { word: lead + word, about: headline(oneLine(about), ABOUT_CHARS) });
  }
  return { typed: lead + typed, offers: [...fitting.values()], paths: fitting.size > 0 ? undefined : paths };
}
