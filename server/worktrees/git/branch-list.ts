import { HEADS, ORIGIN } from "./branches.ts";
import { git, readable } from "./git.ts";

const namesUnder = (refs: string[], folder: string) =>
  refs.filter((ref) => ref.startsWith(folder)).map((ref) => ref.slice(folder.length));

/** The repository's branches, and those that only `origin` has. The latest comes first. */
export async function listBranches(folder: string) {
  const list = ["for-each-ref", "--format=%(refname)", "--sort=-committerdate", HEADS, ORIGIN];
  const refs = readable(await git(folder, list)).split("\n");
  const local = namesUnder(refs, HEADS);
  const known = new Set([...local, "HEAD"]);
  return { local, remote: namesUnder(refs, ORIGIN).filter((name) => !known.has(name)) };
}

export const isBranchName = async (folder: string, name: string) =>
  !name.startsWith("-") &&
  !/\p{Cc}/u.test(name) &&
  (await git(folder, ["check-ref-format", "--normalize", HEADS + name], { mayDecline: true }).then(
    readable,
  )) === `${HEADS}${name}\n`;
