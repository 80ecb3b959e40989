import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { asPattern } from "../../shared/text.ts";
import type { Work } from "../../shared/work.ts";
import type { Project } from "../agents/project.ts";
import { savedSites } from "../forge/saved.ts";

const HIDDEN = "[hidden]";
const SECRET_NAME = /token|secret|passw|credential|(api|access|private)_?key|_(key|pat|pwd)$/i;
// A shorter value is more likely a word such as "true", which is in every text.
const MIN_SECRET_CHARS = 8;
const ENV_FILES = [".env", ".env.local"];

const SECRET_SHAPES =
  /\b(?:gh[pousr]_|github_pat_|gl(?:pat|oas|cbt|dt|rt)-|sk-|[sr]k_live_|xox[abprs]-|npm_|AIza)[\w.-]{16,}|\bAKIA[A-Z0-9]{16}\b|(?<=\bBearer )[\w.~+/=-]{12,}|(?<=:\/\/)[^\s/@:]{0,200}:[^\s/@]{1,500}(?=@)/g;
const ASSIGNMENT = /(?<![\w-])([\w-]{1,80})=("[^"\n]*"|'[^'\n]*'|[^\s"'`]+)/g;

// A shell reads on past a "#" in a value, and a line that is commented out may hold a secret that still works.
const BARE_VALUE = /^\W?(?:export )?(\w+) *= *["']?([^\s"']+)/gm;

async function variablesIn(file: string) {
  const text = await readFile(file, "utf8").catch(() => "");
  const bare = Array.from(text.matchAll(BARE_VALUE), (found) => found.slice(1));
  return [...Object.entries(parseEnv(text)), ...bare];
}

/** The values that this machine keeps secret, as far as their names tell. */
export async function knownSecrets(
  project: Pick<Project, "root" | "home" | "environment">,
  { folder }: Partial<Work> = {},
) {
  const files = [project.root, folder ?? project.root].flatMap((place) =>
    ENV_FILES.map((name) => join(place, name)),
  );
  const variables = [
    ...Object.entries({ ...(await project.environment()), ...process.env }),
    ...(await Promise.all(files.map(variablesIn))).flat(),
    ...savedSites(project.home).map(({ token }) => ["token", token]),
  ];
  return variables.flatMap(([name = "", value = ""]) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_CHARS ? value : [],
  );
}

export const withoutSecrets = (text: string, secrets: string[]) =>
  secrets
    // One may begin another, whose end would otherwise stay.
    .toSorted((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    .replace(SECRET_SHAPES, HIDDEN)
    .replace(ASSIGNMENT, (all, name: string, value: string) =>
      SECRET_NAME.test(name) && !/^"?\$/.test(value) ? `${name}=${HIDDEN}` : all,
    );

const wholePath = (path: string) => new RegExp(`(?<![\\w.-])${asPattern(path)}(?![\\w-])`, "g");

/** Paths in the project become relative, and other folders of the user's lose their names. */
export function withoutPaths(
  text: string,
  { root, home }: Pick<Project, "root" | "home">,
  { top }: Partial<Work> = {},
) {
  const places = [
    [top ?? root, "."],
    [root, "."],
    [home, "$MUSTER_HOME"],
    [homedir(), "~"],
  ] as const;
  return places
    .filter(([path]) => path.length > 1)
    .sort(([one], [other]) => other.length - one.length)
    .reduce((rest, [path, name]) => rest.replace(wholePath(path), () => name), text);
}

// Invisible, and enough to make a forge read what it splits as plain text.
export const JOINER = "\u2060";

const CLOSING =
  /(?<![a-z])(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?)(?=[:\s*_]{1,20}(?:issues?\s+)?(?:\S{0,200}#|https?:|\[|[a-z]\w*-\d))/gi;

/** GitLab looks for closing keywords in code too. */
export const withoutClosing = (text: string) =>
  text.replace(CLOSING, (word) => `${word[0]}${JOINER}${word.slice(1)}`);

export const withoutMentions = (text: string) => text.replace(/@(?=\w)/g, `@${JOINER}`);

/** Someone else's words, for the middle of a line of Markdown. Only their code spans keep a meaning. */
export const asProse = (line: string) =>
  withoutClosing(line)
    .split(/(`[^`|<]+`)/)
    .map((part, at) => (at % 2 ? part : withoutMentions(part).replace(/[\\`*_[\]<>|~&$]/g, "\\$&")))
    .join("")
    .replace(/^\//, `${JOINER}/`);

/** In a cell of a table, a bar must be escaped even in code. */
export function asCode(line: string, isInTable = true) {
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, pad] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  const text = withoutClosing(line)
    .replaceAll("|", isInTable ? "\\|" : "|")
    .replaceAll("<!--", `<${JOINER}!--`);
  return `${fence}${pad}${text}${pad}${fence}`;
}

/** The first of the texts that together have no more than so many characters. */
export function asManyAsFit(texts: string[], chars: number) {
  let room = chars;
  return texts.filter(({ length }) => {
    room -= length;
    return room >= 0;
  });
}
