import type { Actor } from "../../../shared/history.ts";
import type { NewRequest } from "../../../shared/request-source.ts";
import type { Project } from "../../agents/project.ts";
import { userSettings } from "../../config/settings.ts";
import { type Reading, readArrival } from "./read.ts";
import { receive } from "./receive.ts";
import { providerFor } from "./settings.ts";

export async function addRequest(project: Project, person: Actor, channel: "app" | "cli", added: NewRequest) {
  const provider = await providerFor(project, added.provider);
  return receive(project.store, person, await readArrival(added), { channel, driver: project.id, provider });
}

/** The sender cannot mend a provider that has gone. So the request is kept, and its extraction fails in sight. */
export const receiveByWebhook = ({ store, home, id }: Project, reading: Reading) =>
  receive(store, { kind: "muster", via: "the webhook" }, reading, {
    channel: "webhook",
    driver: id,
    provider: userSettings(home).intakeProvider ?? null,
  });
