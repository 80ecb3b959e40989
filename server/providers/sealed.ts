import { readFileSync } from "node:fs";
import { parse as parseToml } from "smol-toml";
import { isObject } from "../../shared/collections.ts";
import type { OwnServers, Provider } from "../../shared/provider.ts";
import type { Environment } from "./environment.ts";
import { accountEnvironment, firstFilled } from "./variables.ts";

// It becomes one part of a dotted key, which has no way to quote it.
const PLAIN_NAME = /^[\w:@/-]+$/;

/** A file that cannot be read names none, and the CLI says what is wrong with it. */
function serversOf({ file, table }: OwnServers, env: Environment) {
  try {
    const servers = parseToml(readFileSync(firstFilled(file, env) ?? "", "utf8").trimStart())[table];
    return isObject(servers) ? Object.keys(servers) : [];
  } catch {
    return [];
  }
}

/** The provider with the sealed form of this mode in its place, if it has one. */
export function sealedProvider(provider: Provider, name: string, base: Environment): Provider {
  const mode = provider.modes[name];
  if (!mode?.sealed) return provider;
  const { args, env, ownServers } = mode.sealed;
  const switchedOff = ownServers
    ? serversOf(ownServers, accountEnvironment(provider, base))
        .filter((server) => server !== "muster" && PLAIN_NAME.test(server))
        .flatMap((server) => ownServers.off.map((word) => word.replaceAll("{{server}}", server)))
    : [];
  return { ...provider, modes: { [name]: { ...mode, env, args: [...args, ...switchedOff] } } };
}
