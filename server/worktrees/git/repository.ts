import { existsSync } from "node:fs";
import { join } from "node:path";
import { MusterError } from "../../../shared/error.ts";
import { ensurePrivateFolder } from "../../store/home.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { type GitOptions, git, readable } from "./git.ts";

export type TreePlace = { home: string; root: string; id: string; store: ProjectStore };

/** Where a folder lies in its checkout. `prefix` leads from `top` to it, and `common` is the main `.git`. */
export type Checkout = { folder: string; top: string; prefix: string; common: string };

/** Both paths must be real ones. */
export const isInside = (folder: string, path: string) => `${path}/`.startsWith(join(folder, "/"));

const known = new Map<string, Checkout>();

/** Null without git, outside a repository, and in a folder that the repository ignores. */
export async function findCheckout(folder: string): Promise<Checkout | null> {
  const cached = known.get(folder);
  if (cached && existsSync(join(cached.top, ".git")) && existsSync(cached.common)) return cached;
  const ask = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix"];
  const [top, common, prefix = ""] = readable(await git(folder, ask).catch(() => "")).split("\n");
  if (!top || !common) return null;
  if (prefix && (await git(folder, ["check-ignore", "."], { mayDecline: true }))) return null;
  const checkout = { folder, top, prefix, common };
  // A subfolder can become a repository of its own at any time.
  if (!prefix) known.set(folder, checkout);
  return checkout;
}

export async function requireCheckout(folder: string) {
  const checkout = await findCheckout(folder);
  if (checkout) return checkout;
  throw new MusterError(
    "refused",
    `${folder} is not in a git repository, or git is not installed. Run "git init" there and make a first commit.`,
  );
}

export const snapshotFolder = ({ home, id }: TreePlace, part: "objects" | "indexes" | "merges") =>
  ensurePrivateFolder(join(home, "snapshots", id, part));

export type PrivateOptions = GitOptions & {
  index?: string;
  /** Also reads the repository's objects. Git then skips writing those, so this is not for what must last. */
  borrows?: boolean;
};

/** Runs git with the project's own object folder in the home, which no `git gc` of the user's can reach. */
export function privateGit(
  place: TreePlace,
  { folder, common }: Checkout,
  args: string[],
  { index, borrows, ...options }: PrivateOptions = {},
) {
  const env = {
    ...options.env,
    GIT_OBJECT_DIRECTORY: snapshotFolder(place, "objects"),
    ...(index && { GIT_INDEX_FILE: index }),
    // Quoted, since a colon would split it.
    ...(borrows && { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(common, "objects")) }),
  };
  const settings = ["core.sparseCheckout=false", "protocol.allow=never"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  return git(folder, [...settings, ...args], { ...options, env });
}
