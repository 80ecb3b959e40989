import { homedir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Scope } from "../../shared/config.ts";
import { messageOf } from "../../shared/error.ts";
import type { Provider } from "../../shared/provider.ts";
import type { Skill } from "../../shared/skill.ts";
import type { Place } from "../config/place.ts";
import type { Environment } from "../providers/environment.ts";
import { listProviders } from "../providers/registry.ts";
import { accountEnvironment, firstFilled } from "../providers/variables.ts";
import { expandHome } from "../store/project-folder.ts";
import { pluginsAt } from "./plugins.ts";
import { readSkillFile } from "./skill-file.ts";
import { type Folder, walk } from "./walk.ts";

/** The user's variables say where each CLI has its home. */
export type SkillPlace = Place & { environment(): Promise<Environment> };

type SkillFolder = Provider["skills"][number];

type SkillFile = {
  path: string;
  /** Its namespaces, then its own name. */
  trail: string[];
  /** The name of the folder that a SKILL.md describes. */
  folderName?: string;
  /** Whether a CLI could know it by this name. They look no deeper than one folder for a SKILL.md. */
  isRegular: boolean;
  pluginFolder?: string;
  scope?: Scope;
  error?: string;
};

/** A file, as one provider sees it. */
export type Sighting = SkillFile & { invocation: string; scope: Scope; source: string; invoke?: string };

const COMMAND_FILE = /\.(md|toml)$/i;
const stemOf = (file: string) => basename(file, extname(file));
const skillFileIn = ({ files }: Folder) => files.find((file) => file.toLowerCase() === "skill.md");

async function commandsAt(place: string): Promise<SkillFile[]> {
  if (COMMAND_FILE.test(place)) return [{ path: place, trail: [stemOf(place)], isRegular: true }];
  return (await walk(place)).flatMap(({ path, trail, files }) =>
    files
      .filter((file) => COMMAND_FILE.test(file))
      .map((file) => ({ path: join(path, file), trail: [...trail, stemOf(file)], isRegular: true })),
  );
}

async function skillsAt(place: string): Promise<SkillFile[]> {
  const folders = await walk(place, (folder) => folder.trail.length > 0 && skillFileIn(folder) !== undefined);
  return folders.flatMap((folder) => {
    const file = skillFileIn(folder);
    if (!file) return [];
    const folderName = basename(folder.path);
    const trail = folder.trail.length > 0 ? folder.trail : [folderName];
    return { path: join(folder.path, file), trail, folderName, isRegular: trail.length === 1 };
  });
}

async function filesAt(place: string, { kind, manifest = "plugin.json" }: SkillFolder, root?: string) {
  if (kind !== "plugins") return kind === "commands" ? commandsAt(place) : skillsAt(place);
  const found: SkillFile[] = [];
  for (const plugin of await pluginsAt(place, manifest, root)) {
    if ("error" in plugin) {
      found.push({ path: plugin.path, error: plugin.error, trail: [plugin.name], isRegular: false });
      continue;
    }
    const files = await Promise.all([...plugin.skills.map(skillsAt), ...plugin.commands.map(commandsAt)]);
    const about = {
      pluginFolder: plugin.folder,
      scope: plugin.isForProject ? ("project" as const) : undefined,
    };
    for (const file of files.flat()) found.push({ ...file, ...about, trail: [plugin.name, ...file.trail] });
  }
  return found;
}

/** Every provider's skill files as the disk has them now, the project's first. */
export async function sightSkills(place: SkillPlace): Promise<Sighting[]> {
  const env = await place.environment();
  const providers = listProviders(place).flatMap(({ value }) => value ?? []);
  const scanned = new Map<string, SkillFile[]>();
  const all: Sighting[] = [];
  for (const scope of ["project", "user"] as const) {
    const base = scope === "project" ? place.root : homedir();
    for (const provider of providers) {
      const [source, account] = [provider.id, accountEnvironment(provider, env)];
      for (const folder of provider.skills) {
        const named = firstFilled([folder[scope] ?? []].flat(), account);
        if (base === undefined || named === undefined) continue;
        const path = resolve(base, expandHome(named));
        const key = `${folder.kind} ${folder.manifest} ${path}`;
        const files = scanned.get(key) ?? (await filesAt(path, folder, place.root));
        scanned.set(key, files);
        for (const file of files) {
          const name = file.trail.join(":");
          const invocation = `/${name.normalize().replace(/[\s\p{Cc}]+/gu, "-")}`;
          const isKnown =
            file.isRegular && invocation === `/${name}` && extname(file.path) === folder.extension;
          const invoke = isKnown && !folder.reserved.includes(name) ? folder.invoke : undefined;
          all.push({ ...file, invocation, source, invoke, scope: file.scope ?? scope });
        }
      }
    }
  }
  return all.sort((a, b) => Number(a.scope === "user") - Number(b.scope === "user"));
}

function describe({ invocation, source, scope, path, trail, error }: Sighting): Skill {
  const skill = { invocation, name: trail.at(-1) ?? "", description: "", source, scope, path, error };
  if (error) return skill;
  try {
    const { name, description, argumentHint } = readSkillFile(path);
    return { ...skill, name: name || skill.name, description, argumentHint: argumentHint || undefined };
  } catch (failure) {
    return { ...skill, error: messageOf(failure) };
  }
}

/** One skill for each invocation. A bad file is listed with its error. */
export async function listSkills(place: SkillPlace) {
  const skills = new Map<string, Skill>();
  for (const sighting of await sightSkills(place)) {
    if (skills.has(sighting.invocation)) continue;
    skills.set(sighting.invocation, describe(sighting));
    // Keystrokes pass through this process too.
    await yieldTurn();
  }
  return [...skills.values()].sort((a, b) => a.invocation.localeCompare(b.invocation));
}
