import { existsSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import { MusterError } from "../../../shared/error.ts";
import { sha256 } from "../../store/digest.ts";
import { cliScript, serverLogFile } from "../instance.ts";
import { launchd } from "./launchd.ts";
import { systemd } from "./systemd.ts";

// A manager would try a missing Node or package again and again, so the shell says it once and exits with 0.
const RUN_IF_THERE =
  'if [ -x "$1" ] && [ -f "$2" ]; then exec "$@"; fi; echo "$1 or $2 has moved. Run: muster autostart on" >&2';
const ARGV = ["/bin/sh", "-c", RUN_IF_THERE, "muster", process.execPath, cliScript, "serve", "--as-service"];

/** Each home has a service of its own. */
export function managerOf(home: string) {
  const id = `muster-${sha256(home).slice(0, 8)}`;
  return process.platform === "darwin" ? launchd(id, serverLogFile(home)) : systemd(id);
}

/** For requests to a forge. An address with "@" holds a login. */
const proxySettings = () =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      /^(https?|no)_proxy$/i.test(name) && value && !value.includes("@") ? [[name, value]] : [],
    ),
  );

/** The service's file. It names its few variables, so that no token can get in. */
export function serviceText(home: string, port: number) {
  const { PATH = "", SHELL, LANG } = process.env;
  const env = {
    MUSTER_PORT: String(port),
    MUSTER_HOME: home,
    PATH: [...new Set(PATH.split(delimiter).filter(isAbsolute))].join(delimiter),
    ...(SHELL && { SHELL }),
    ...(LANG && { LANG }),
    ...proxySettings(),
  };
  const unfit = [...ARGV, ...Object.values(env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit === undefined) return managerOf(home).textOf({ argv: ARGV, env });
  throw new MusterError(
    "invalid",
    `${JSON.stringify(unfit)} has a control character, which a service's file cannot hold. Use a path without one.`,
  );
}

/** Undefined while autostart is off. The file is all that says so. */
export function installedService(home: string) {
  const manager = managerOf(home);
  if (!existsSync(manager.file)) return undefined;
  const text = readFileSync(manager.file, "utf8");
  return {
    manager,
    port: Number(/MUSTER_PORT\D+(\d+)/.exec(text)?.[1]) || undefined,
    /** It runs this Node and this copy of Muster. */
    isCurrent: text.includes(manager.argumentsText(ARGV)),
  };
}

export const NOT_CURRENT =
  'Autostart is set up for another Node or another copy of Muster. Run "muster autostart on" to use this one.';
