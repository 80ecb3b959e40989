import { MusterError } from "../../../shared/error.ts";
import type { IntakeSettings } from "../../../shared/request/request-source.ts";
import type { Project } from "../../agents/project.ts";
import { saveSettings, userSettings } from "../../config/settings.ts";
import { webhookOf } from "../../config/webhooks.ts";
import { findExtractor } from "../draft/extractor.ts";

function chosenProvider(home: string) {
  const { intakeProvider, error } = userSettings(home);
  if (error) throw new MusterError("invalid", error);
  return intakeProvider ?? null;
}

export const intakeSettings = ({ home, homeDb, id }: Project): IntakeSettings => ({
  provider: chosenProvider(home),
  webhook: webhookOf(homeDb, id),
});

/** Who drafts what a person adds: the provider that they name, else their chosen one. Null is the person. */
export async function providerFor(project: Project, named?: string | null) {
  const provider = named === undefined ? chosenProvider(project.home) : named;
  if (provider !== null) findExtractor(project, await project.environment(), provider);
  return provider;
}

export async function chooseProvider(project: Project, provider: string | null) {
  saveSettings(project.home, { intakeProvider: (await providerFor(project, provider)) ?? undefined });
}
