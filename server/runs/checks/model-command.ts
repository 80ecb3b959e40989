import { quote } from "shell-quote";
import type { Rerun, Rights } from "../../../shared/action.ts";
import type { Project } from "../../agents/project.ts";
import { agentRow } from "../../agents/queries.ts";
import { locateProgram } from "../../providers/command.ts";
import { listProviders } from "../../providers/registry.ts";
import { fillIn } from "../../providers/variables.ts";

/** A person could not see all that they allow. */
export const hidesText = (command: string) => /[^\P{Cc}\n\t]|\p{Bidi_Control}/u.test(command);
export const HIDES_TEXT = "a command may hold no control characters; write them as escapes";

/** How a model's command can run with no more rights than its author had. Undefined if only a person can allow it. */
export async function withinRights(
  project: Project,
  { command, author, rights }: Rerun,
): Promise<{ script: string; rights: Rights } | undefined> {
  if (command === undefined) return undefined;
  if (rights === "allowed") return { script: command, rights };
  const agent = author && project.store.read((db) => agentRow(db, author));
  const provider = agent && listProviders(project).find(({ name }) => name === agent.provider)?.value;
  if (!agent || !provider) return undefined;
  const mode = provider.modes[agent.mode ?? ""];
  if (mode?.sandbox) {
    const env = await project.environment();
    const program = locateProgram(provider, env, project.root);
    const args = [...provider.command.slice(1), ...mode.sandbox].map((word) => fillIn(word, env));
    return program
      ? { script: quote([program, ...args, "/bin/sh", "-c", command]), rights: "sandbox" }
      : undefined;
  }
  // A CLI that declares no modes may well ask before it runs anything, so it proves no rights.
  const isFull = provider.shell || agent.mode === "full" || mode?.aliases?.includes("full");
  return isFull ? { script: command, rights: "full" } : undefined;
}
