import { type Argument, type Command, Option } from "commander";
import { ResultStatus } from "../../../shared/result.ts";
import type { ConfigKind } from "../../config/place.ts";
import type { Listed } from "../../store/newest-ids.ts";
import type { Paired } from "../../store/paired.ts";
import { pathOf } from "../command-path.ts";
import { FIELD_OPTIONS } from "../record/field-options.ts";
import { RECORD_GROUPS } from "../record/record-commands.ts";

export type Paths = "files" | "folders";

/** Where the values of an argument or option come from. `paths` are offered when nothing else fits. */
export type Source = {
  choices?: readonly string[];
  ids?: Listed[];
  names?: ConfigKind;
  paired?: Paired;
  branches?: true;
  paths?: Paths;
};

const WORK: Source = { branches: true, ids: ["agent", "run"] };

/** By the word between the angle brackets, or else by the option's name. */
const BY_NAME: Record<string, Source> = {
  file: { paths: "files" },
  files: { paths: "files" },
  "file:line": { paths: "files" },
  path: { paths: "files" },
  dir: { paths: "folders" },
  work: WORK,
  branch: { branches: true },
  mode: { choices: ["read-only", "web", "edit", "full"] },
  "done|failed": { choices: ["done", "failed"] },
  "name-or-file": { names: "combos", paths: "files" },
  provider: { names: "providers" },
  preset: { names: "presets" },
  on: { ids: ["ticket", "epic"] },
  "depends-on": { ids: ["ticket"] },
  parent: { ids: ["goal"] },
  comment: { ids: ["reviewComment"] },
  ...Object.fromEntries(
    (["ticket", "epic", "goal", "requirement", "agent", "run"] as const).map((kind) => [
      kind,
      { ids: [kind] },
    ]),
  ),
};

/** Where a name means something of its own: by the command or its group, and then that name. */
const BY_COMMAND: Record<string, Source> = {
  "agent id": { ids: ["agent"] },
  "run id": { ids: ["run"] },
  "wave id": { ids: ["wave"] },
  "intake id": { ids: ["request"] },
  "worktree id": { ids: ["worktree"] },
  "worktree restore id": { ids: ["rescue"] },
  "worktree forget id": { ids: ["rescue"] },
  "provider id": { names: "providers" },
  "device id": { paired: "devices" },
  "origin remove origin": { paired: "origins" },
  "link origin": { paired: "origins" },
  "combo name": { names: "combos" },
  "report status": { choices: ResultStatus.options },
};

const RECORD_KINDS = Object.keys(RECORD_GROUPS) as (keyof typeof RECORD_GROUPS)[];

export function sourceOf(command: Command, slot: Argument | Option): Source {
  if (slot.argChoices) return { choices: slot.argChoices };
  const path = pathOf(command);
  const name = slot.name();
  const kind = RECORD_KINDS.find((one) => RECORD_GROUPS[one][0] === path[0]);
  if (kind && name === "id") return { ids: [kind] };
  const choices = kind && kind !== "proposal" && FIELD_OPTIONS[kind][name]?.choices;
  if (choices) return { choices };
  if (name === "folder") return { paths: "folders" };
  const placeholder = slot instanceof Option ? /<(.+?)\.*>/.exec(slot.flags)?.[1] : undefined;
  return (
    BY_COMMAND[`${path.join(" ")} ${name}`] ??
    BY_COMMAND[`${path[0]} ${name}`] ??
    BY_NAME[placeholder ?? name] ??
    BY_NAME[name] ??
    {}
  );
}
