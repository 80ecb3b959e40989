import * as v from "valibot";
import { Title } from "./text.ts";

export const ProviderId = v.pipe(
  v.string(),
  v.regex(
    /^[a-z0-9][a-z0-9._-]{0,63}$/,
    "use up to 64 lower-case letters, digits, dots, dashes or underscores",
  ),
);

export const VARIABLE = /\{\{([\w.]+)\}\}/g;
const VARIABLES = [
  "prompt",
  "prompt.folder",
  "model",
  "mode",
  "args",
  "mcp",
  "mcp.command",
  "mcp.args",
  "checks",
  "checks.pattern",
  "session",
  "session.new",
  "session.short",
  "folder",
  "reports",
  "node",
  "cwd.empty",
  "server",
];

const namesKnownVariables = (text: string) =>
  [...text.matchAll(VARIABLE)].every(([, name = ""]) => VARIABLES.includes(name) || /^env\.\w+$/.test(name));
const UNKNOWN_VARIABLE = `names an unknown variable; there are ${VARIABLES.join(", ")} and env.NAME`;

const Word = v.pipe(
  v.string(),
  v.check(namesKnownVariables, ({ input }) => `${input} ${UNKNOWN_VARIABLE}`),
);
const Words = v.array(Word);
const Command = v.pipe(Words, v.nonEmpty("name a program"));

const JsonObject = v.pipe(
  v.record(v.string(), v.unknown()),
  v.check((json) => namesKnownVariables(JSON.stringify(json)), `it ${UNKNOWN_VARIABLE}`),
);

/** A union whose error is that of the form that was meant. The JSON Schema is made without an input. */
const wordOr = <Other extends typeof Words | typeof JsonObject>(other: Other) =>
  v.lazy((input) =>
    input === undefined ? v.union([Word, other]) : typeof input === "object" ? other : Word,
  );

/** An object is merged into the JSON that the variable already holds. */
const Variables = v.record(v.string(), wordOr(JsonObject));
export type Variables = v.InferOutput<typeof Variables>;

const InnerPath = v.pipe(
  v.string(),
  v.regex(/^(?!(.*\/)?\.\.?(\/|$))[^/]+(\/[^/]+)*$/, "use a relative path without . or .."),
);

const SupportFile = v.pipe(
  v.strictObject({
    lines: v.optional(Words),
    json: v.optional(JsonObject),
    /** One of the scripts that come with Muster. */
    script: v.optional(v.picklist(["claude-code-hook.js", "gemini-await-resume.js", "opencode-plugin.js"])),
  }),
  v.check((file) => Object.keys(file).length === 1, "give one of lines, json and script"),
);
export type SupportFile = v.InferOutput<typeof SupportFile>;
const SupportFiles = v.record(InnerPath, SupportFile);

/** For a CLI that reads settings only from the user's home: a stand-in for it, with more files. */
const Mirror = v.strictObject({
  /** The variable that names the CLI's home, in place of HOME. */
  variable: v.string(),
  files: SupportFiles,
  /** Folders that must be the real ones from the start, so they are made if missing. */
  folders: v.optional(v.array(InnerPath), []),
});
export type Mirror = v.InferOutput<typeof Mirror>;

/** For a CLI that trusts folders by a JSON file of paths, and so takes a worktree for a stranger. */
const FolderTrust = v.strictObject({
  /** The first whose variables are set counts. */
  file: v.pipe(Words, v.nonEmpty()),
  /** The variable that names another file in its place. */
  variable: v.string(),
  /** The values that trust a path, and the folder around it. Any other denies. */
  folder: v.string(),
  parent: v.optional(v.string()),
});
export type FolderTrust = v.InferOutput<typeof FolderTrust>;

/** A number in a transcript's lines, by dotted paths. */
const Count = v.strictObject({
  add: v.pipe(v.array(v.string()), v.nonEmpty()),
  subtract: v.optional(v.array(v.string()), []),
  /** Lines are summed, once for each value of this field. Without it, the last line holds the total. */
  per: v.optional(v.string()),
});
export type Count = v.InferOutput<typeof Count>;

/** What the model said, in a transcript's lines, by dotted paths. */
const Message = v.strictObject({
  /** The values that mark such a line. */
  where: v.record(v.string(), v.string()),
  /** A string, or a list of parts that have `text`. */
  text: v.string(),
});
export type Message = v.InferOutput<typeof Message>;

/** The JSON Lines file in which the CLI records a conversation. */
const Transcript = v.strictObject({
  /** The first whose variables are set counts. */
  folder: v.pipe(Words, v.nonEmpty()),
  /** Patterns inside `folder`. */
  file: Word,
  /** Inside the folder of `file`. */
  subagents: v.optional(Word),
  tokens: v.optional(Count),
  dollars: v.optional(Count),
  message: v.optional(Message),
});
export type Transcript = v.InferOutput<typeof Transcript>;

const Launch = v.strictObject({
  /** An inner list is left out whole when a variable in it is empty. */
  args: v.array(wordOr(Words)),
  prompt: v.optional(v.picklist(["argument", "stdin"]), "argument"),
});
export type Launch = v.InferOutput<typeof Launch>;

function isPattern(text: string) {
  try {
    return Boolean(new RegExp(text, "u"));
  } catch {
    return false;
  }
}

/** For a CLI that can switch off the user's MCP servers only one by one. */
const OwnServers = v.strictObject({
  /** Its TOML settings. The first whose variables are set counts. */
  file: v.pipe(Words, v.nonEmpty()),
  /** The table whose keys name the servers. */
  table: v.string(),
  /** The arguments that switch off `{{server}}`. */
  off: Words,
});
export type OwnServers = v.InferOutput<typeof OwnServers>;

const Mode = v.strictObject({
  label: Title,
  description: v.optional(v.string()),
  args: v.optional(Words, []),
  env: v.optional(Variables),
  /** In place of `args` and `env`, for a headless agent that reads untrusted text: they leave it only Muster's tools. */
  sealed: v.optional(
    v.strictObject({
      args: v.optional(Words, []),
      env: v.optional(Variables),
      ownServers: v.optional(OwnServers),
    }),
  ),
  /** Arguments after `command` that run a program, given last, with no more rights than this mode has. */
  sandbox: v.optional(Words),
  /** Other names that choose this mode. */
  aliases: v.optional(v.array(v.string())),
});

const Pattern = v.pipe(v.string(), v.check(isPattern, "it is not a regular expression"));

/** Arguments that follow `command`. */
const Login = v.strictObject({
  args: Words,
  /** `signedOut` matches what the CLI then prints when nobody is logged in. */
  status: v.optional(v.strictObject({ args: Words, signedOut: Pattern })),
});

const Model = v.strictObject({
  id: Title,
  label: v.optional(Title),
  /** What the CLI is given, where that is not the id. Empty leaves the choice to the CLI. */
  value: v.optional(v.string()),
});

const Rules = v.array(
  v.strictObject({
    state: v.picklist(["working", "blocked", "idle"]),
    match: Pattern,
  }),
);

/** For a CLI that does not report its state, or not always. The first rule that matches holds. */
const StatusRules = v.strictObject({ title: v.optional(Rules, []), screen: v.optional(Rules, []) });
export type StatusRules = v.InferOutput<typeof StatusRules>;

/** What an interactive CLI draws around its work. A pattern matches whole lines, one or several. */
const Frame = v.strictObject({
  /** The input box and what goes with it. It counts only at the very end of the screen. */
  foot: v.optional(Pattern),
  /** Banners, hints and spinners, wherever they are. */
  lines: v.optional(v.array(Pattern), []),
});
export type Frame = v.InferOutput<typeof Frame>;

const SkillFolder = v.strictObject({
  /** `commands` holds a file for each; `skills` holds a folder for each, with a SKILL.md; `plugins` bring both. */
  kind: v.picklist(["commands", "skills", "plugins"]),
  /** The file that makes a folder a plugin. */
  manifest: v.optional(v.string()),
  project: v.optional(v.string()),
  /** Of a list, the first whose variables are set counts. */
  user: v.optional(wordOr(Words)),
  /** What makes the CLI itself run the skill `{name}` from here. Without it, the CLI is given the skill's text. */
  invoke: v.optional(v.string()),
  /** The CLI reads only command files that end so. */
  extension: v.optional(v.picklist([".md", ".toml"]), ".md"),
  /** Names that would invoke one of the CLI's own commands instead. */
  reserved: v.optional(v.array(v.string()), []),
});

export const Provider = v.pipe(
  v.strictObject({
    $schema: v.optional(v.string()),
    id: ProviderId,
    name: Title,
    command: Command,
    /** More arguments for every agent: at `{{args}}`, or else right after `command`. */
    args: v.optional(Words),
    env: v.optional(Variables, {}),
    /** Written to the agent's own folder before it starts. */
    files: v.optional(SupportFiles),
    mirror: v.optional(Mirror),
    trust: v.optional(FolderTrust),
    transcript: v.optional(Transcript),
    version: v.optional(Command),
    /** The command that a person runs to get the CLI. */
    install: v.optional(v.string()),
    login: v.optional(Login),
    /** A shell runs its prompt as a command, so Muster gives it nothing but what the user typed. */
    shell: v.optional(v.boolean(), false),
    models: v.optional(v.array(Model), []),
    defaultModel: v.optional(v.string()),
    /** For the cheap reviewer, until the user says who that is. */
    cheapModel: v.optional(v.string()),
    modes: v.optional(v.record(v.string(), Mode), {}),
    defaultMode: v.optional(v.string()),
    mcp: v.optional(Words),
    /** What follows `command` to add an MCP server to the user's own settings. The server's command comes last. */
    mcpAdd: v.optional(Words),
    signals: v.optional(v.picklist(["osc7501", "hooks"])),
    /** What this CLI sets for its children, or an editor for it. No agent inherits it from whoever started Muster. */
    sessionVariables: v.optional(v.array(v.string()), []),
    status: v.optional(StatusRules, {}),
    frame: v.optional(Frame),
    /** Where the CLI finds skills, relative to the project and to the user's home. */
    skills: v.optional(v.array(SkillFolder), []),
    interactive: Launch,
    headless: v.optional(Launch),
  }),
  v.forward(
    v.check(
      ({ modes, defaultMode }) =>
        defaultMode === undefined ? Object.keys(modes).length === 0 : Object.hasOwn(modes, defaultMode),
      "it must name one of the modes",
    ),
    ["defaultMode"],
  ),
  v.forward(
    v.check(
      ({ defaultMode }) => defaultMode !== "full",
      "full access is chosen for each agent, never by default",
    ),
    ["defaultMode"],
  ),
);
export type Provider = v.InferOutput<typeof Provider>;

/** A file that gives only what differs from another provider. */
export const ProviderExtension = v.strictObject({
  ...v.partial(v.strictObject(Provider.entries)).entries,
  id: ProviderId,
  name: Title,
  extends: ProviderId,
});

export type ProviderSummary = {
  id: string;
  name: string;
  available: boolean;
  error?: string;
  scope: "built-in" | "user" | "project";
  file?: string;
  path?: string;
  version?: string;
  /** Given while the program is missing. */
  install?: string;
  canLogIn?: boolean;
  shell: boolean;
  models: { id: string; label: string }[];
  defaultModel?: string;
  modes: { id: string; label: string; description?: string }[];
  defaultMode?: string;
};

/** What the user must know of a CLI that Muster cannot restrict. */
export const modesNote = ({ shell, modes, available }: ProviderSummary) =>
  available && !shell && modes.length === 0 ? "No permission modes: it runs as it is." : undefined;
