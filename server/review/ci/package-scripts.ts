import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import type { ProposedCheck } from "../../../shared/check.ts";
import { parseJson } from "../../../shared/json.ts";
import {
  leniently,
  type Mapping,
  mappingOf,
  readInside,
  textOf,
  textsOf,
  valueAt,
  yamlOf,
} from "./documents.ts";
import { leavesTheMachine } from "./script.ts";

const MANIFEST = "package.json";
const PNPM_WORKSPACE = "pnpm-workspace.yaml";
const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const CHECK_NAMES =
  /^(test|lint|check|verify|build|tsc|types|type-?check|check[:-](types|format)|(format|fmt|prettier)[:-]check)$/;
const JUDGES_NOTHING = /no test specified|--(watch|write|fix)(All)?(?![\w=-])|^(echo [^&;|]*|true|exit 0)$/;
const DEPENDENCY_KINDS = ["dependencies", "devDependencies", "peerDependencies"];

type Package = { folder: string; manifest: Mapping };

function managerOf(places: string[], { packageManager }: Mapping) {
  const locked = Object.entries(LOCK_FILES).find(([file]) =>
    places.some((place) => existsSync(join(place, file))),
  );
  const name = /^(npm|pnpm|yarn|bun)@/.exec(textOf(packageManager) ?? "")?.[1] ?? locked?.[1] ?? "npm";
  return { name, lockFile: locked?.[0] };
}

function scriptsOf({ scripts }: Mapping) {
  const bodyOf = (name: string) => textOf(valueAt(scripts, name)) ?? "";
  return Object.keys(mappingOf(scripts)).filter(
    (name) =>
      CHECK_NAMES.test(name) &&
      !JUDGES_NOTHING.test(bodyOf(name)) &&
      !["pre", "", "post"].some((hook) => leavesTheMachine(bodyOf(hook + name))),
  );
}

/** Its own folder, and those of the workspace's packages that it depends on, however indirectly. */
function foldersUnder(member: Package, members: Package[]) {
  const found = new Set([member]);
  for (const { manifest } of found)
    for (const other of members)
      if (DEPENDENCY_KINDS.some((kind) => valueAt(manifest, kind, textOf(other.manifest.name) ?? "")))
        found.add(other);
  return [...found].map(({ folder }) => folder);
}

/** Folders and paths are from `root`. A script that the root has is taken to cover the workspace's packages. */
export function fromPackageScripts(top: string, root: string, unread: string[]): ProposedCheck[] {
  const read = <T>(file: string, take: (text: string) => T[]) =>
    existsSync(join(root, file)) ? leniently(unread, file, () => take(readInside(root, file))) : [];
  const packageAt = (file: string): Package[] =>
    read(file, (text) => [{ folder: posix.dirname(file), manifest: mappingOf(parseJson(text, "it")) }]);
  const manifest = packageAt(MANIFEST)[0]?.manifest ?? {};
  const manager = managerOf([root, top], manifest);
  // `bun test` is Bun's own runner, and `yarn check` Yarn's own command.
  const commandOf = (script: string) =>
    script === "test" && manager.name !== "bun" ? `${manager.name} test` : `${manager.name} run ${script}`;

  const patterns = [
    ...textsOf(valueAt(manifest, "workspaces", "packages") ?? manifest.workspaces),
    ...read(PNPM_WORKSPACE, (text) => textsOf(yamlOf(text).packages)),
  ].filter((pattern) => !/^!?\/|\.\./.test(pattern));
  const files = globSync(
    patterns.map((pattern) => `${pattern.replace(/\/$/, "")}/${MANIFEST}`),
    { cwd: root, ignore: "**/node_modules/**" },
  );
  const members = files
    .filter((file) => file !== MANIFEST)
    .sort()
    .flatMap(packageAt);
  const ofRoot = scriptsOf(manifest);
  return [
    ...ofRoot.map((name) => ({ name, command: commandOf(name), source: MANIFEST })),
    ...members.flatMap((member) =>
      scriptsOf(member.manifest)
        .filter((name) => !ofRoot.includes(name))
        .map((name) => ({
          name: `${name} (${member.folder})`,
          command: commandOf(name),
          folder: member.folder,
          paths: [...foldersUnder(member, members), MANIFEST, ...textsOf(manager.lockFile)],
          source: `${member.folder}/${MANIFEST}`,
        })),
    ),
  ];
}
