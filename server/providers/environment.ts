import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { basename, delimiter, isAbsolute } from "node:path";
import { installFolders } from "./install-folders.ts";

export type Environment = Record<string, string>;

// A profile that hangs, or starts tmux, must not keep agents from starting.
const LOGIN_SHELL_MS = 10_000;

const FORGE_TOKEN = /^(GH|GITHUB|GL|GLAB|GITLAB)_(\w+_)?(TOKEN|PAT)$|^(CI_JOB|OAUTH)_TOKEN$/;
// These describe the terminal, the folder or the agent that Muster was started from.
const OF_THE_PARENT =
  /^(MUSTER_(AGENT|ONLY_REPORTS|PROJECT|TERMINAL)|_|SHLVL|PWD|OLDPWD|COLUMNS|LINES|TMUX|TMUX_PANE|STY|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|VTE_VERSION|(KITTY|WEZTERM|ITERM|GHOSTTY|ALACRITTY|ZELLIJ)(_\w+)?)$/;

export const withoutForgeTokens = (env: NodeJS.ProcessEnv): Environment =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || FORGE_TOKEN.test(name) ? [] : [[name, value]],
    ),
  );

/** What a new terminal of the user's would have, or nothing if the shell does not tell. */
function askShell(shell: string, flags: string[], env: Environment) {
  const mark = randomUUID();
  // In a session of its own, an interactive shell cannot take over the user's terminal.
  const child = spawn(shell, [...flags, "-c", `echo ${mark}; /usr/bin/env -0; echo ${mark}`], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
    timeout: LOGIN_SHELL_MS,
    killSignal: "SIGKILL",
  });
  return new Promise<Environment>((resolve) => {
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
      const [, listing = "", end] = output.split(`${mark}\n`);
      if (end === undefined) return;
      const pairs = listing.split("\0").map((line) => /^([^=]+)=(.*)$/s.exec(line)?.slice(1));
      resolve(Object.fromEntries(pairs.filter((pair) => pair !== undefined)));
    });
    // Something that the profile left running may hold the pipe open.
    setTimeout(() => resolve({}), LOGIN_SHELL_MS).unref();
    child.on("error", () => resolve({})).on("close", () => resolve({}));
  }).finally(() => child.stdout.destroy());
}

/** The environment that Muster was started with, then what the login shell adds, then the usual places of CLIs. */
export async function userEnvironment(started: NodeJS.ProcessEnv): Promise<Environment> {
  const SHELL = started.SHELL || userInfo().shell || "/bin/sh";
  const own = withoutForgeTokens({ ...started, SHELL });
  const [login, plain] = await Promise.all([
    askShell(SHELL, ["-i", "-l"], own).then(withoutForgeTokens),
    // Installers write to .bashrc, which a login shell reads only if the profile says so.
    basename(SHELL) === "bash" ? askShell(SHELL, ["-i"], own) : undefined,
  ]);
  // A relative entry would find a program in whichever repository is open.
  const folders = [own.PATH, login.PATH, plain?.PATH]
    .flatMap((path) => path?.split(delimiter) ?? [])
    .concat(await installFolders({ ...login, ...own }))
    .filter((folder) => isAbsolute(folder));
  const merged = Object.entries({ ...login, ...own, PATH: [...new Set(folders)].join(delimiter) });
  return {
    ...Object.fromEntries(merged.filter(([name]) => !OF_THE_PARENT.test(name))),
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
  };
}
