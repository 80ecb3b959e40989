import { basename } from "node:path";
import type { Catalog, RoleHolder } from "../../shared/config.ts";
import { MusterError } from "../../shared/error.ts";
import { type LaunchChoices, ROLE_NAMES, Role } from "../../shared/preset.ts";
import type { Provider } from "../../shared/provider.ts";
import type { RoleChoice } from "../../shared/settings.ts";
import type { Executor } from "../../shared/wave/wave-plan.ts";
import type { Place } from "../config/place.ts";
import { withPreset } from "../config/saved.ts";
import { saveRole, userSettings } from "../config/settings.ts";
import { canBeBriefed, findProgram, hasMcp, locateProgram, settleChoices } from "./command.ts";
import type { Environment } from "./environment.ts";
import { findProvider, listProviders } from "./registry.ts";

type Holder = { provider: Provider } & Pick<LaunchChoices, "model" | "mode" | "headless">;

/** `worker` takes that role, in place of the one in the user's settings. */
type Casting = Place & { worker?: Executor };

/** Two providers that run one CLI, such as two accounts, are one vendor. */
const vendorOf = ({ command: [program = "", ...args] }: Provider) => [basename(program), ...args].join(" ");

const namesSomeone = ({ preset, provider }: RoleChoice = {}) => (preset ?? provider) !== undefined;

export const hasModes = ({ modes }: Provider) => Object.keys(modes).length > 0;

/** The installed agent CLIs: first those that can report a result, then those that can be restricted. */
function candidates(place: Place, env: Environment) {
  const merit = (provider: Provider) => 2 * Number(hasMcp(provider, false)) + Number(hasModes(provider));
  return listProviders(place)
    .flatMap(({ value }) => value ?? [])
    .filter(
      (provider) => canBeBriefed(provider, false) && locateProgram(provider, env, place.root ?? place.home),
    )
    .sort((a, b) => merit(b) - merit(a));
}

/** What the user has named, if it can start. */
function namedHolder(place: Place, env: Environment, choice: Executor): Holder {
  const { provider: id, model, mode, headless } = withPreset(place, choice);
  if (id === undefined)
    throw new MusterError("invalid", `The preset "${choice.preset}" names a role, and no provider.`);
  const provider = findProvider(place, id);
  if (!canBeBriefed(provider, headless ?? false))
    throw new MusterError("invalid", `${provider.name} cannot be given a task.`);
  findProgram(provider, env, place.root ?? place.home);
  settleChoices(provider, { model, mode, headless: headless ?? false });
  return { provider, model, mode, headless };
}

const SEATS: Role[] = ["worker", "reviewer", "second-reviewer", "third-reviewer"];

/** The vendor with the fewest seats so far, where the worker's counts as more than one. */
function pickedReviewer(place: Casting, env: Environment, role: Role): Holder {
  const worker = holderOf(place, env, "worker");
  const all = candidates(place, env);
  const taken = [vendorOf(worker.provider)];
  const isWorkers = (provider: Provider) => vendorOf(provider) === taken[0];
  const load = (provider: Provider) =>
    taken.filter((vendor) => vendor === vendorOf(provider)).length + (isWorkers(provider) ? 0.5 : 0);
  const freest = () => all.toSorted((a, b) => load(a) - load(b))[0] ?? worker.provider;
  for (const seat of SEATS.slice(1, SEATS.indexOf(role))) {
    const isNamed = namesSomeone(userSettings(place.home).roles?.[seat]);
    taken.push(vendorOf(isNamed ? holderOf(place, env, seat).provider : freest()));
  }
  const provider = freest();
  return isWorkers(provider) ? { provider: worker.provider, model: worker.model } : { provider };
}

function pickedHolder(place: Casting, env: Environment, role: Role): Holder {
  if (role === "cheap-reviewer") {
    const { provider, model } = holderOf(place, env, "reviewer");
    return { provider, model: provider.cheapModel ?? model };
  }
  if (role !== "worker") return pickedReviewer(place, env, role);
  const [provider] = candidates(place, env);
  if (provider) return { provider };
  throw new MusterError(
    "unavailable",
    "No agent CLI is installed. Install one, or add a provider in Settings.",
  );
}

function executingHolder({ worker, ...place }: Casting, env: Environment): Holder {
  if (namesSomeone(worker)) return namedHolder(place, env, { ...worker });
  const { provider, model, mode, headless } = holderOf(place, env, "worker");
  const chosen = {
    model: worker?.model ?? model,
    mode: worker?.mode ?? mode,
    headless: worker?.headless ?? headless,
  };
  return namedHolder(place, env, { provider: provider.id, ...chosen });
}

function holderOf(place: Casting, env: Environment, role: Role): Holder {
  if (role === "worker" && place.worker) return executingHolder(place, env);
  const { roles, error } = userSettings(place.home);
  // The file may name someone, so Muster picks nobody.
  if (error) throw new MusterError("invalid", error);
  const choice = roles?.[role];
  if (!choice || !namesSomeone(choice)) return pickedHolder(place, env, role);
  try {
    return namedHolder(place, env, choice);
  } catch (cause) {
    if (!(cause instanceof MusterError)) throw cause;
    const remedy = `Choose another ${ROLE_NAMES[role].toLowerCase()} in Settings, or with "muster role set".`;
    throw new MusterError(cause.kind, `${cause.message.replace(/\.?$/, ".")} ${remedy}`, { cause });
  }
}

function isWorkersVendor(place: Casting, env: Environment, role: Role | undefined, provider: Provider) {
  if (role === undefined || role === "worker") return false;
  try {
    return vendorOf(provider) === vendorOf(holderOf(place, env, "worker").provider);
  } catch (error) {
    // A reviewer can work without a worker.
    if (error instanceof MusterError) return false;
    throw error;
  }
}

export function listRoles(place: Place, env: Environment) {
  const { roles } = userSettings(place.home);
  const describe = (role: Role): RoleHolder => {
    const choice = roles?.[role];
    const known = { ...choice, isAutomatic: !namesSomeone(choice), isSameVendor: false };
    try {
      const { provider, model, mode } = holderOf(place, env, role);
      return {
        ...known,
        provider: provider.id,
        model,
        mode,
        isSameVendor: isWorkersVendor(place, env, role, provider),
      };
    } catch (error) {
      if (error instanceof MusterError) return { ...known, error: error.message };
      throw error;
    }
  };
  return Object.fromEntries(Role.options.map((role) => [role, describe(role)])) as Catalog["roles"];
}

/** An empty choice leaves the role to Muster again. */
export function setRole(place: Place, env: Environment, role: Role, choice: RoleChoice) {
  if (namesSomeone(choice)) namedHolder(place, env, choice);
  saveRole(place.home, role, namesSomeone(choice) ? choice : undefined);
  return listRoles(place, env);
}

/**
 * The choices with their preset and role filled in. Whoever names a role cannot know its CLI, so one that declares
 * no modes runs as it is. `unkeptMode` is then the mode that was asked for: tell the user, or refuse.
 */
export function castAgent(place: Casting, env: Environment, choices: LaunchChoices) {
  const { provider: id, role, model, mode, headless, prompt } = withPreset(place, choices);
  const cast = (provider: Provider) => ({
    provider,
    model,
    mode,
    headless: headless ?? false,
    prompt,
    isSameVendor: isWorkersVendor(place, env, role, provider),
    unkeptMode: undefined as string | undefined,
  });
  if (id !== undefined) return cast(findProvider(place, id));
  if (role === undefined) throw new MusterError("invalid", "Name a provider, a role or a preset.");

  const { provider, ...held } = holderOf(place, env, role);
  return {
    ...cast(provider),
    model: model ?? held.model,
    headless: (headless ?? held.headless ?? false) && provider.headless !== undefined,
    ...(hasModes(provider) ? { mode: mode ?? held.mode } : { mode: undefined, unkeptMode: mode }),
  };
}
