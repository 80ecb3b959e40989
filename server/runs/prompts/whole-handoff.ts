import { readFile } from "node:fs/promises";
import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import { outputFile } from "../../agents/tail/output.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { attemptNamed, attemptOfAgent } from "../queries.ts";
import { describeHandoff } from "./handoff.ts";
import { tellingOf } from "./sources.ts";

/** A handoff with nothing cut, and all of the output. An agent reads only those that it was handed. */
export async function wholeHandoff(home: string, store: ProjectStore, actor: Actor, prefix: string) {
  const source = store.read((db) => {
    const found = attemptNamed(db, prefix);
    const reader = actor.kind === "agent" ? attemptOfAgent(db, actor.id) : undefined;
    if (actor.kind === "person" || reader?.received.some(({ attempt }) => attempt === found.id)) return found;
    throw new MusterError("refused", "That handoff was not given to you. Use an id that your prompt names.");
  });
  const { handoff, agent } = source;
  if (!handoff) throw new MusterError("refused", `The step "${source.step}" has handed nothing on.`);
  const output = agent && (await readFile(outputFile(home, agent), "utf8").catch(() => undefined));
  return {
    fields: describeHandoff({ ...handoff, tail: output ? undefined : handoff.tail }, tellingOf(source)),
    output: output ?? "",
  };
}
