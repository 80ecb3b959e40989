import { posix } from "node:path";
import { quote } from "shell-quote";
import { withLineFeeds } from "../../../shared/text.ts";

const INSTALLS = new RegExp(
  [
    /\b(npm|pnpm|bun)( -\S+( [\w./@][\w./@-]*)?){0,20} (ci|i|add|link|config)\b(?![:-])/,
    /^yarn( -\S+)*$|^(bundle|corepack|rustup|nvm|source|\.)( -|$)|^(corepack|rustup|nvm|source|\.) /,
    /(^|[\s/-])(install|uninstall|clean-install|bootstrap|setup)(?![\w.])/,
    /^(apt|apt-get|apk|yum|dnf|pacman|brew|choco|conda|pip3?|virtualenv)\b/,
    /\b(uv (sync|venv|pip)|go (get|mod download)|cargo fetch|dotnet restore|mix (deps\.get|local\.)|pub get|composer (update|config)|bundle config|poetry config|yarn (add|config|global)|-m (venv|pip))/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const SHIPPING =
  /(?<![a-z])(deploy|publish|(?<!-)release|upload|push|changelog|announce|notify|codecov|coveralls|sonar)/i;
const REACHES_OUT =
  /(^|[\s;&|(])(sudo|ssh|scp|rsync|curl|wget|gh|glab|aws|gcloud|az|kubectl|twine|vercel|netlify|heroku|docker(-compose)?|podman|(terraform|tofu|helm|pulumi) (apply|destroy|upgrade|up)|git (commit|tag|config|remote|clone|fetch|pull|checkout|switch))(?![\w-])|\brm -\w+ ["']?[~/$]/;
// Each of these passes whatever the code is like.
const CANNOT_FAIL = /--if-present|\|\| (true|:|echo [^;&|\n]*)$|^(?=[^&\n]*$).*(:fix|--fix|--write)(?![\w-])/;
const JUDGES =
  /test|spec\b|lint|check|fmt|format|typ(es?|ing)\b|build|compile|verify|validate|audit|analy[sz]|cover|e2e|\b(ci|vet|clippy|tox|nox|mypy|pyright|ruff|flake8|black|isort|tsc|jest|mocha|biome|prettier|rubocop|rake|make|mvnw?|gradlew?|phpunit|phpstan|credo|pre-commit|cargo doc)\b/i;
const ONLY_TELLS =
  /^(echo|printf|cat|ls|pwd|env|printenv|which|date|uname|whoami)( [^>|]*)?$|^set [-+]|^\S+ (--version|-v|-V|version)$/;
const PREPARES =
  /^(cd|export|mkdir|cp|mv|rm|ln|chmod|touch|sleep|echo|cat|exit|tar|zip|unzip|sed|set|ls)\b|^\w+=\S*$/;
const NEEDS_A_SCRIPT = /;|\|\||<<|[^&>]&(?![&>])|&$|[({]\s*$|^\s*[({]|^\s*(if|for|while|case|function)\b/m;
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|\\./gs;
/** The space between words, with any comment after it. Quotes are matched so that neither is found inside them. */
const GAP_OR_QUOTED = new RegExp(
  String.raw`((?:[ \t]|\\\n)+(?:#[^\n]*)?|(?<=^|\n)#[^\n]*)|${QUOTED.source}`,
  "gs",
);
const ASSIGNED = /\b(\w+)=|\b(?:for|read(?: -r)?) (?=(\w+))/g;
const VARIABLE = /\$\{?([A-Za-z_]\w*)/g;
const ALWAYS_SET = ["HOME", "PWD", "PATH", "CI", "PORT", "USER", "TMPDIR"];

/** For the name of a workflow, job, step or script. */
export const soundsLikeShipping = (name: string) => SHIPPING.test(name);

export const leavesTheMachine = (command: string) =>
  REACHES_OUT.test(command) ||
  SHIPPING.test(command.replace(/(-c|--configuration|--config|--profile|BUILD_TYPE)[ =]release/gi, ""));

/** The same length, so that a place in it is a place in the script. */
const unquoted = (script: string) => script.replace(QUOTED, (text) => "_".repeat(text.length));

function commandsOf(script: string) {
  const ends = [...unquoted(script).matchAll(/&&|\n|$/g)];
  return ends
    .map(({ index }, at) =>
      script.slice((ends[at - 1]?.index ?? 0) + (ends[at - 1]?.[0].length ?? 0), index).trim(),
    )
    .filter(Boolean);
}

function closedUp(gap: string) {
  if (gap.includes("#")) return "";
  // A line that is continued without a space goes on with the same word.
  return gap.includes("\n") ? gap.replaceAll("\\\n", "").replace(/.+/, " ") : gap;
}

function withoutComments(script: string) {
  return withLineFeeds(script)
    .replace(GAP_OR_QUOTED, (text, gap?: string) => (gap ? closedUp(gap) : text))
    .split("\n")
    .filter((line) => line.trim())
    .join("\n")
    .replace(/\|\n\s*/g, "| ");
}

export type CiScript = {
  script: string;
  /** What CI calls it, which may tell that it judges the code. */
  label: string;
  folder?: string;
  /** All that it could read, and the names of those that were set for it alone. */
  variables: Record<string, string>;
  own: string[];
};

/** Undefined if the script reads a variable that only CI has. */
function assignmentsFor(script: string, { variables, own }: CiScript) {
  const isPlain = (name: string) => Object.hasOwn(variables, name) && !variables[name]?.includes("$");
  const setInside = new Set(
    Array.from(script.matchAll(ASSIGNED), ([, assigned, bound]) => assigned ?? bound),
  );
  const read = [...script.replace(/'[^']*'/g, "").matchAll(VARIABLE)]
    .map(([, name = ""]) => name)
    .filter((name) => !ALWAYS_SET.includes(name) && !setInside.has(name));
  if (!read.every(isPlain)) return undefined;
  const ofTools = Object.keys(variables).filter((name) => /^[A-Z]+FLAGS$/.test(name));
  const unread = [...own, ...ofTools].filter(
    (name) => /^\w+$/.test(name) && !ALWAYS_SET.includes(name) && isPlain(name),
  );
  const all = [...new Set([...read, ...unread])].map((name) => `${name}=${quote([variables[name] ?? ""])}`);
  return { all, areRead: read.length > 0 };
}

/** The part of a CI script that judges the code, as one command. Undefined if there is none that is safe to offer. */
export function checkIn(ci: CiScript): { command: string; folder: string } | undefined {
  const script = withoutComments(ci.script);
  const isWhole = NEEDS_A_SCRIPT.test(unquoted(script));
  const all = commandsOf(script);
  const parts = all.filter((part) => !INSTALLS.test(part) && !ONLY_TELLS.test(part));
  const doing = parts.filter((part) => !PREPARES.test(part));
  if (doing.length === 0 || parts.some(leavesTheMachine) || !JUDGES.test([ci.label, ...doing].join(" ")))
    return undefined;
  if (isWhole && all.some((part) => INSTALLS.test(part))) return undefined;

  const entered = isWhole ? undefined : /^cd ([\w./@-]+)$/.exec(parts[0] ?? "")?.[1];
  const folder = entered?.startsWith("/") ? entered : posix.join(ci.folder ?? ".", entered ?? ".");
  const kept = parts.slice(entered ? 1 : 0);
  const body = isWhole ? script : kept.join(" && ");
  if (CANNOT_FAIL.test(body)) return undefined;
  const set = body.includes("${{") || folder.includes("$") ? undefined : assignmentsFor(body, ci);
  if (!set) return undefined;
  // The user's shell need not be bash, and does not stop at a line that fails.
  const command = isWhole ? `bash -ec '${body.replaceAll("'", `'\\''`)}'` : body;
  const isOneProcess = isWhole || (kept.length === 1 && !set.areRead && !body.includes("|"));
  const lead = isOneProcess || set.all.length === 0 ? set.all : ["export", ...set.all, "&&"];
  return { command: [...lead, command].join(" "), folder };
}
