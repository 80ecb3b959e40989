import type { Actor } from "../../../shared/history.ts";
import type { NewRequest } from "../../../shared/request/request-source.ts";
import type { Project } from "../../agents/project.ts";
import { userSettings } from "../../config/settings.ts";
import { extractAgain } from "../draft/redraft.ts";
import { type StoredRequest, storedRequest } from "../queries.ts";
import { type Reading, readArrival } from "./read.ts";
import { receive } from "./receive.ts";
import { providerFor } from "./settings.ts";

/** It has no draft, and none is on its way. */
const isUndrafted = ({ draft, state, provider, deletedAt }: StoredRequest) =>
  deletedAt === null && draft === 0 && (state === "validation_failed" || provider === null);

/** A repeat adds nothing, but a provider that is newly named for it drafts a request that has no draft. */
export async function addRequest(project: Project, person: Actor, channel: "app" | "cli", added: NewRequest) {
  const provider = await providerFor(project, added.provider);
  const { store, id: driver } = project;
  const receipt = await receive(store, person, await readArrival(added), { channel, driver, provider });
  if (receipt.isRepeat && added.provider) {
    const request = store.read((db) => storedRequest(db, receipt.id, true));
    if (isUndrafted(request) && request.provider !== provider)
      await extractAgain(project, person, request.id, { provider: added.provider });
  }
  return receipt;
}

/** The sender cannot mend a provider that has gone. So the request is kept, and its extraction fails in sight. */
export const receiveByWebhook = ({ store, home, id }: Project, reading: Reading) =>
  receive(store, { kind: "muster", via: "the webhook" }, reading, {
    channel: "webhook",
    driver: id,
    provider: userSettings(home).intakeProvider ?? null,
  });
