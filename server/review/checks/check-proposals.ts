import type { Check, Proposal } from "../../../shared/check.ts";
import { repeatedName } from "../../../shared/command.ts";
import { MusterError } from "../../../shared/error.ts";
import type { Project } from "../../agents/project.ts";
import { configAsWritten, saveConfig } from "../../config/settings.ts";
import { findCheckout } from "../../worktrees/git/repository.ts";
import { configRefusal } from "./check-config.ts";

/** From the files of the main checkout, never an agent's. */
export async function proposeChecks(project: Project): Promise<Proposal> {
  const { proposalFor } = await import("../ci/propose.ts");
  const place = (await findCheckout(project.root)) ?? { top: project.root, prefix: "" };
  return proposalFor(place, configAsWritten(project).checks);
}

/** Saving trusts the file, so it refuses one whose other commands the person has not read. */
export async function addChecks(project: Project, added: Check[]) {
  const { checks: before, hash } = configAsWritten(project);
  const refusal = configRefusal(project);
  if (refusal) throw new MusterError("refused", refusal);
  const checks = [...before, ...added];
  const repeated = repeatedName(checks);
  if (repeated) throw new MusterError("invalid", `There is already a check named "${repeated}".`);
  await saveConfig(project, { checks, hash });
  return added;
}
