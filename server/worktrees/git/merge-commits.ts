import { MusterError } from "../../../shared/error.ts";
import type { Strategy } from "../../../shared/landing.ts";
import { named, shortSha } from "../../../shared/text.ts";
import { type GitOptions, git, type Raw, rawOf, readable } from "./git.ts";
import { AS_MUSTER, mergeTrees } from "./merging.ts";

type Ends = { base: string; head: string };

export const mergeInRepository = (folder: string, one: string, other: string) =>
  mergeTrees((args, options) => git(folder, args, options), one, other);

/** Makes commits as the user, signed if theirs are, and moves no branch. */
async function committer(folder: string) {
  const [signs, isKnown] = await Promise.all([
    git(folder, ["config", "--type=bool", "commit.gpgSign"], { mayDecline: true }),
    git(folder, ["var", "GIT_COMMITTER_IDENT"]).then(Boolean, () => false),
  ]);
  const signing = signs.trim() === "true" ? "--gpg-sign" : "--no-gpg-sign";
  return async (tree: string, parents: string[], message: Raw, author?: GitOptions["env"]) => {
    const args = ["commit-tree", signing, ...parents.flatMap((parent) => ["-p", parent]), tree];
    return (
      await git(folder, args, { input: message, env: { ...(!isKnown && AS_MUSTER), ...author } })
    ).trim();
  };
}

const FIELDS = "--format=%H%x00%P%x00%an%x00%ae%x00%aI%x00%B";

/** The commits that only `head` has, oldest first, without merges. */
export async function ownCommits(folder: string, { base, head }: Ends) {
  const log = [
    "log",
    "-z",
    "--no-merges",
    "--no-show-signature",
    "--topo-order",
    "--reverse",
    "--encoding=UTF-8",
    FIELDS,
  ];
  const fields = readable(await git(folder, [...log, `${base}..${head}`, "--"])).split("\0");
  return Array.from({ length: Math.floor(fields.length / 6) }, (_, at) => {
    const [id = "", parent = "", name = "", email = "", date = "", message = ""] = fields.slice(
      at * 6,
      at * 6 + 6,
    );
    return {
      id,
      parent,
      message,
      author: { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date },
    };
  });
}

const cannotRebase = (why: string) =>
  new MusterError("refused", `Nothing was merged: ${why}. Squash or merge it instead.`);

/** Replays each commit without any folder. It must arrive at `tree`, which is what the verdicts are about. */
async function rebased(folder: string, ends: Ends, tree: string) {
  const commit = await committer(folder);
  let tip = { id: ends.base, tree: `${ends.base}^{tree}` };
  for (const { id, parent, message, author } of await ownCommits(folder, ends)) {
    if (parent === tip.id) {
      tip = { id, tree: `${id}^{tree}` };
      continue;
    }
    // The tip's files on the commit's parent, which makes that parent the merge base. Git 2.38 cannot be told one.
    const standIn = await git(folder, ["commit-tree", "--no-gpg-sign", "-m", "Tip", "-p", parent, tip.tree], {
      env: AS_MUSTER,
    });
    const merged = await mergeInRepository(folder, standIn.trim(), id);
    if (merged.conflicts.length > 0)
      throw cannotRebase(`its commit ${shortSha(id)} conflicts by itself, in ${named(merged.conflicts)}`);
    tip = { id: await commit(merged.tree, [tip.id], rawOf(message), author), tree: merged.tree };
  }
  if ((await git(folder, ["rev-parse", tip.tree])).trim() === tree) return tip.id;
  throw cannotRebase("a rebase would leave out what its merge commits changed");
}

/** A commit on top of `base` that holds `tree`. No branch points at it yet. */
export async function commitOnto(
  folder: string,
  ends: Ends,
  tree: string,
  strategy: Strategy,
  message: string,
) {
  if (strategy === "rebase") return rebased(folder, ends, tree);
  const parents = strategy === "merge" ? [ends.base, ends.head] : [ends.base];
  return (await committer(folder))(tree, parents, rawOf(`${message.trim()}\n`));
}
