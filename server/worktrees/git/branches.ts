import { existsSync } from "node:fs";
import { MusterError } from "../../../shared/error.ts";
import { remembered } from "../remembered.ts";
import { commitOf, git, readable } from "./git.ts";

export const HEADS = "refs/heads/";
export const ORIGIN = "refs/remotes/origin/";

export const refOf = (branch: string) => `${HEADS}${branch}`;

export type CheckedOut = { top: string; branch?: string };

/** The repository's trees whose folders exist, whoever made them. The main checkout is the first. */
export async function checkedOutTrees(folder: string): Promise<CheckedOut[]> {
  const listing = readable(await git(folder, ["worktree", "list", "--porcelain", "-z"]));
  return listing.split("\0\0").flatMap((entry) => {
    const field = (name: string) =>
      entry
        .split("\0")
        .find((line) => line.startsWith(name))
        ?.slice(name.length);
    const top = field("worktree ");
    return top && existsSync(top) ? { top, branch: field(`branch ${HEADS}`) } : [];
  });
}

/** Undefined on no branch. */
export async function branchAt(folder: string) {
  const ref = readable(await git(folder, ["symbolic-ref", "--quiet", "HEAD"], { mayDecline: true })).trim();
  return ref.slice(HEADS.length) || undefined;
}

export const forkPoint = async (folder: string, one: string, other: string) =>
  (await git(folder, ["merge-base", one, other], { mayDecline: true })).trim() || null;

export const contains = async (folder: string, commit: string, ancestor: string) =>
  commit === ancestor || (await forkPoint(folder, commit, ancestor)) === ancestor;

const REF_FIELDS = ["refname", "objectname", "upstream:remotename", "upstream:remoteref", "upstream"];

/** Those of the refs that exist. Not by `rev-parse`, which would take "main~1" for a branch. */
export async function readRefs(folder: string, names: string[]) {
  const format = `--format=${REF_FIELDS.map((field) => `%(${field})`).join("%00")}`;
  const lines = readable(await git(folder, ["for-each-ref", format, ...names])).split("\n");
  const refs = lines.map((line) => {
    const [name = "", commit = null, remote, ref, tracking] = line.split("\0");
    const upstream = remote && remote !== "." && ref && tracking ? { remote, ref, tracking } : undefined;
    return [name, { commit, upstream }] as const;
  });
  return new Map(refs.filter(([name]) => names.includes(name)));
}

const onOrigin = (branch: string) => ({
  remote: "origin",
  ref: refOf(branch),
  tracking: `${ORIGIN}${branch}`,
});

/** A branch's commit here and as it was last fetched. */
async function tipsOf(folder: string, branch: string) {
  const usual = onOrigin(branch);
  const refs = await readRefs(folder, [usual.ref, usual.tracking]);
  const { commit: local = null, upstream = usual } = refs.get(usual.ref) ?? {};
  const fetched =
    upstream.tracking === usual.tracking
      ? (refs.get(usual.tracking)?.commit ?? null)
      : await commitOf(folder, upstream.tracking);
  return { local, fetched, upstream };
}

/** Where a branch is fetched from: its upstream, or else the branch of its name on `origin`. */
export const upstreamOf = async (folder: string, branch: string) => (await tipsOf(folder, branch)).upstream;

/** A base's commit is the local branch's, unless that is only behind what was last fetched. */
export async function readBase(folder: string, branch: string) {
  const tips = await tipsOf(folder, branch);
  const { local, fetched } = tips;
  const commit = fetched && (!local || (await contains(folder, fetched, local))) ? fetched : local;
  if (commit) return { ...tips, commit };
  throw new MusterError("not-found", `There is no branch "${branch}" with a commit in ${folder}.`);
}

export const baseCommit = async (folder: string, branch: string) => (await readBase(folder, branch)).commit;

const trees = remembered<string>(1000);

/** The tree of a commit, which is named by its id. */
export const treeOfCommit = (folder: string, id: string) =>
  trees(id, async () => (await git(folder, ["rev-parse", "--verify", `${id}^{tree}`])).trim());

/** The repository's trunk: the remote's default branch, else one of the usual names, else the one checked out. */
export async function mainBranch(folder: string) {
  const ofRemote = readable(
    await git(folder, ["symbolic-ref", "--quiet", `${ORIGIN}HEAD`], { mayDecline: true }),
  );
  if (ofRemote) return ofRemote.trim().slice(ORIGIN.length);
  for (const name of ["main", "master"]) if (await commitOf(folder, refOf(name))) return name;
  const current = await branchAt(folder);
  if (current) return current;
  throw new MusterError(
    "refused",
    `${folder} is on no branch. Name a base, or set worktree.base in .muster/config.json.`,
  );
}

/** A merge has begun in this tree, and is not committed yet. */
export const isMerging = async (top: string) => (await commitOf(top, "MERGE_HEAD")) !== null;

/** How many commits only `head` has, and how many only `base` has. */
export async function distance(folder: string, { base, head }: { base: string; head: string }) {
  const counts = await git(folder, ["rev-list", "--left-right", "--count", `${base}...${head}`, "--"]);
  const [behind = 0, ahead = 0] = counts.split("\t").map(Number);
  return { ahead, behind };
}
