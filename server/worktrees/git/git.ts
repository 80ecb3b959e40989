import { execFile } from "node:child_process";
import { codeOf, MusterError } from "../../../shared/error.ts";
import { headline } from "../../../shared/text.ts";
import { type Launch, launch, NOT_FOUND } from "./launcher.ts";

/** A newer git also takes hooks from its config, wherever `core.hooksPath` points. Muster would set these off. */
export const hookEvents = (areEnabled: boolean) =>
  [
    "reference-transaction",
    "post-index-change",
    "post-checkout",
    "post-merge",
    "pre-push",
    "pre-auto-gc",
  ].map((event) => `hook.${event}.enabled=${areEnabled}`);

// No hook runs, and nothing that the user has set makes git trust a stale index or write beside the repository's own.
const SETTINGS = [
  "core.hooksPath=/dev/null",
  ...hookEvents(false),
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.safecrlf=false",
  "core.quotePath=false",
  "submodule.recurse=false",
  // Muster writes and reads messages as UTF-8.
  "i18n.commitEncoding=UTF-8",
  "i18n.logOutputEncoding=UTF-8",
].flatMap((setting) => ["-c", setting]);

const SHORT_INPUT_BYTES = 20_000;

// Set when Muster is started from a hook or an alias, where they would point every call at that repository.
const LOCATORS =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|.*OBJECT_DIRECTOR.*|.*_PATHSPECS)$/;

/**
 * Git's output and input, one character a byte, since a file's name need not be UTF-8.
 * `readable` and `bytesOf` convert it for people and for the file system.
 */
export type Raw = string;
export const bytesOf = (raw: Raw) => Buffer.from(raw, "latin1");
export const rawOf = (text: string): Raw => Buffer.from(text).toString("latin1");
export const readable = (raw: Raw) => bytesOf(raw).toString();
export const pathIn = (folder: string, path: Raw) =>
  Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);

export const splitZ = (raw: Raw) => raw.split("\0").slice(0, -1);
export const joinZ = (parts: Raw[]) => parts.map((part) => `${part}\0`).join("");

/** The mode of a submodule, in an index or a tree. */
export const SUBMODULE = "160000";

export type GitOptions = {
  env?: Record<string, string>;
  input?: Raw;
  /** Exit code 1 is an answer, not a failure. */
  mayDecline?: boolean;
  /** Git is ended once it has printed this much. */
  maxBytes?: number;
  timeoutMs?: number;
};

/** `cause` is null on success. Its message is a line with the command, and then what git said. */
type Ending = { cause: (Error & { killed?: boolean }) | null; stdout: Raw; stderr: Raw };

function runDirectly({ argv, cwd, inherited, env, input }: Launch, { maxBytes, timeoutMs }: GitOptions) {
  const options = {
    cwd,
    env: { ...inherited, ...env },
    encoding: "latin1",
    maxBuffer: maxBytes ?? Infinity,
    timeout: timeoutMs,
  } as const;
  return new Promise<Ending>((resolve) => {
    const child = execFile("git", argv.slice(1), options, (cause, stdout, stderr) =>
      resolve({ cause, stdout, stderr }),
    );
    // Git may end without reading it, and its exit code then says why.
    child.stdin?.on("error", () => {}).end(input && bytesOf(input));
  });
}

const runByLauncher = (request: Launch) =>
  launch(request).then(
    ({ code, stdout, stderr }): Ending => {
      if (code === 0) return { cause: null, stdout, stderr };
      const failure = new Error(`Command failed: ${request.argv.join(" ")}\n${stderr}`);
      return {
        cause: Object.assign(failure, { code: code === NOT_FOUND ? "ENOENT" : code }),
        stdout,
        stderr,
      };
    },
    (cause: Error): Ending => ({ cause, stdout: "", stderr: "" }),
  );

export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<Raw> {
  const { env, input, mayDecline, maxBytes, timeoutMs } = options;
  const kept = Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATORS.test(name)));
  const inherited = { ...kept, LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };
  const request = { argv: ["git", ...SETTINGS, ...args], cwd, inherited, env, input };
  // The launcher cannot end a process, and is slow with much input.
  const isPlain =
    process.platform === "linux" &&
    (maxBytes ?? timeoutMs) === undefined &&
    (input?.length ?? 0) < SHORT_INPUT_BYTES;
  const { cause, stdout, stderr } = await (isPlain ? runByLauncher(request) : runDirectly(request, options));
  const code = codeOf(cause);
  if (!cause || (mayDecline && code === "1") || code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return stdout;
  const said = readable(/^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? stderr);
  const late = cause.killed && "it did not answer in time";
  const why = code === "ENOENT" ? "git is not installed, or the folder is gone" : late || headline(said, 300);
  throw new MusterError("unavailable", `Git failed in ${cwd}: ${why || cause.message}`, { cause });
}

/** Null before the first commit. */
export const commitOf = async (folder: string, name = "HEAD") =>
  (await git(folder, ["rev-parse", "--quiet", "--verify", name], { mayDecline: true })).trim() || null;
