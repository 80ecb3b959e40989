import type { Actor } from "../../../shared/history.ts";
import { knownProjects } from "../../config/known-projects.ts";
import { userSettings } from "../../config/settings.ts";
import { openHomeDatabase } from "../../store/home-database.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { readArrival } from "./read.ts";
import { receive } from "./receive.ts";

async function registrationOf(home: string, root: string) {
  // A sandbox may keep this process out of the home.
  const homeDb = await openHomeDatabase(home).catch(() => undefined);
  if (!homeDb) return null;
  try {
    return knownProjects(homeDb).find(({ path }) => path === root)?.id ?? null;
  } finally {
    homeDb.close();
  }
}

/** It needs no server. In a project that this home has not opened, the request waits for a person. */
export async function receiveFromAgent(home: string, store: ProjectStore, agent: Actor, text: string) {
  const reading = await readArrival({ text });
  const driver = await registrationOf(home, store.root);
  const provider = (driver && userSettings(home).intakeProvider) ?? null;
  return receive(store, agent, reading, { channel: "agent", driver, provider });
}
