import type { Place } from "../../config/place.ts";
import { settleChoices } from "../../providers/command.ts";
import type { Environment } from "../../providers/environment.ts";
import { castAgent } from "../../providers/roles.ts";

/** The provider, if it can draft a request: it is installed, takes a task, and is not held to modes that all write. */
export function findExtractor(place: Place, env: Environment, id: string) {
  const choices = { role: "worker", mode: "read-only", headless: true } as const;
  const { provider, ...cast } = castAgent({ ...place, worker: { provider: id } }, env, choices);
  settleChoices(provider, cast);
  return provider;
}
