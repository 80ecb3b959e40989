import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { type NewPull, type Pull, type PullPlan, pullName, pullNoun } from "../../../shared/pull.ts";
import { counted, shortSha, withoutControls } from "../../../shared/text.ts";
import type { Code, Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { fetchBase, fetchTip, gitAt } from "../../agents/remotes/remote-git.ts";
import { type Remote, repositoryOf } from "../../agents/remotes/remotes.ts";
import { codeOf } from "../../agents/work.ts";
import { isOutage, isRefusal } from "../../forge/failures.ts";
import type { PullText, RemotePull } from "../../forge/forge.ts";
import { loginTo } from "../../forge/logins.ts";
import { addressOf } from "../../forge/sites.ts";
import { changePullRow, standingPullRow, toPull } from "../../record/pulls.ts";
import { contains, forkPoint, mainBranch, refOf } from "../../worktrees/git/branches.ts";
import { git, readable } from "../../worktrees/git/git.ts";
import { copiedInCommits } from "../landing/local-only.ts";
import { movedSinceShown } from "../landing/turns.ts";
import {
  branchOf,
  isFor,
  keepPull,
  onBranch,
  refreshRow,
  remotesOf,
  rowFor,
  viewPull,
} from "./pull-state.ts";
import { type Account, draftPullText } from "./pull-text.ts";

const PUSH_MS = 600_000;
const COMMITS_SHOWN = 100;
// The lower of the two forges' limits.
const MAX_TITLE_CHARS = 248;
const MAX_BODY_CHARS = 65_536;

async function commitsIn(root: string, head: string, others: (string | undefined)[]) {
  const range = [head, ...others.flatMap((other) => (other ? `^${other}` : []))];
  const format = ["--no-commit-header", "--format=%H%x00%an%x00%s", `--max-count=${COMMITS_SHOWN}`];
  const lines = readable(await git(root, ["rev-list", ...format, ...range]))
    .split("\n")
    .filter(Boolean);
  return {
    commits: lines
      .map((line) => line.split("\0"))
      .map(([sha = "", author = "", subject = ""]) => ({ sha, author, subject })),
    total: Number(await git(root, ["rev-list", "--count", ...range])),
  };
}

/** Where the branch goes, and the latest pull request from there. */
async function destinationOf(project: Project, work: Work) {
  const branch = branchOf(work);
  if (branch === work.baseBranch || branch === (await mainBranch(project.root)))
    throw new MusterError(
      "refused",
      `${branch} is where work lands, so Muster does not push it. Put the work on a branch of its own.`,
    );
  const known = project.store.read((db) => standingPullRow(db, project.id, branch));
  // A merge that nobody has noticed yet must be recorded before the next pull request takes its place.
  const row = known?.state === "open" ? await refreshRow(project, known.id) : known;
  const { target, source, sourceBranch } = await remotesOf(project, branch, work.baseBranch);
  if (!(await loginTo(project, target.site)))
    throw new MusterError(
      "refused",
      `You are not logged in to ${target.site.url}. Log in with "muster forge login ${target.site.url}" or in Settings.`,
    );
  const repository = await repositoryOf(project, target);
  const from = { path: source.path, branch: sourceBranch };
  const latest =
    row?.state === "open" && row.number
      ? await repository.pull(row.number)
      : await repository.latestPull(from);
  return { target, source, from, repository, latest };
}
type Destination = Awaited<ReturnType<typeof destinationOf>>;

async function planFor(
  project: Project,
  work: Work,
  { target, source, from, latest }: Destination,
  account?: Account,
) {
  const { root } = project;
  const existing = latest?.state === "open" ? latest : undefined;
  const baseBranch = existing?.baseBranch ?? work.baseBranch;
  const base = await fetchBase(project, target, baseBranch);
  const code = await codeOf(project, { ...work, baseBranch });
  const { head } = code;
  if (code.isDirty)
    throw new MusterError(
      "refused",
      `"${work.title}" has changes that are not committed. Commit them first.`,
    );
  const copied = await copiedInCommits(project, work, code);
  if (copied)
    throw new MusterError(
      "refused",
      `Nothing was pushed: its commits hold ${copied}. Take that out of each of them.`,
    );
  if (await contains(root, base, head))
    throw new MusterError(
      "refused",
      `${baseBranch} on ${addressOf(target)} already has every commit of "${work.title}".`,
    );
  const tip = await fetchTip(project, source, from.branch);
  if (tip && tip !== head && (await contains(root, tip, head)))
    throw new MusterError(
      "refused",
      `${from.branch} on ${addressOf(source)} has newer commits. Bring them in first, as with "muster pr fetch".`,
    );
  const lacking = tip &&
    !(await contains(root, head, tip)) && { head: tip, ...(await commitsIn(root, tip, [head])) };
  const { commits } = await commitsIn(root, head, [base, code.base]);
  const plan: PullPlan = {
    kind: target.site.kind,
    repository: addressOf(source),
    branch: from.branch,
    baseBranch,
    head,
    ...(await commitsIn(root, head, [base, tip])),
    ...(await draftPullText(project, work, { code, target, commits, existing, account })),
    ...(lacking && { replaces: lacking }),
    updates: existing?.number,
  };
  return { plan, isPushed: tip === head };
}

/** For a run, whose approval showed the work alone: its branch also carries whatever of its base was never pushed. */
export async function refuseUnpushedBase(project: Project, work: Work, { base, head }: Code) {
  const { baseBranch } = work;
  const { target } = await remotesOf(project, branchOf(work), baseBranch);
  const pushed = await fetchBase(project, target, baseBranch);
  const { total } = await commitsIn(project.root, (await forkPoint(project.root, base, head)) ?? head, [
    pushed,
  ]);
  if (total === 0) return;
  throw new MusterError(
    "refused",
    `Nothing was pushed: it would also send ${counted(total, "commit")} of your ${baseBranch} that ${addressOf(target)} lacks. Push ${baseBranch} and retry, or open the pull request from the review screen, which lists them`,
  );
}

/** What `openPull` would send. Nothing leaves. */
export const planPull = (project: Project, work: Work) =>
  onBranch(
    project,
    branchOf(work),
    async () => (await planFor(project, work, await destinationOf(project, work))).plan,
  );

async function push(project: Project, source: Remote, { branch, head, replaces }: PullPlan) {
  const common = readable(await git(project.root, ["rev-parse", "--git-common-dir"])).trim();
  // Git LFS sends its files from a hook, and Muster runs none.
  if (existsSync(resolve(project.root, common, "lfs/objects")))
    await gitAt(project, source, ["lfs", "push", source.name, head], PUSH_MS);
  const lease = replaces ? [`--force-with-lease=${refOf(branch)}:${replaces.head}`] : [];
  const args = [
    "push",
    "--no-follow-tags",
    "--recurse-submodules=no",
    ...lease,
    "--",
    source.name,
    `${head}:${refOf(branch)}`,
  ];
  await gitAt(project, source, args, PUSH_MS).catch(async (error) => {
    // Git sends a push again when its answer is lost, and the second is rejected.
    if ((await fetchTip(project, source, branch).catch(() => undefined)) !== head) throw error;
  });
}

function textOf(plan: PullPlan, wanted: NewPull): PullText {
  const { title = plan.title, body = plan.body } = wanted;
  if (wanted.title && wanted.title !== plan.title && title.length > MAX_TITLE_CHARS)
    throw new MusterError("invalid", `The title is over the limit of ${MAX_TITLE_CHARS} characters.`);
  if (body !== plan.body && body.length > MAX_BODY_CHARS)
    throw new MusterError(
      "invalid",
      `The text is over the limit of ${MAX_BODY_CHARS.toLocaleString("en")} characters.`,
    );
  return { title: withoutControls(title).replace(/\s+/g, " "), body: withoutControls(body) };
}

async function create(
  project: Project,
  work: Work,
  { target, from, repository }: Destination,
  plan: PullPlan,
  text: PullText,
  isDraft: boolean,
) {
  const { baseBranch, head } = plan;
  const asked = {
    sourcePath: from.path,
    sourceBranch: from.branch,
    baseBranch,
    head,
    title: text.title,
    isDraft,
  };
  const { id } = await rowFor(project, work, target, asked);
  return repository.createPull({ ...text, source: from, baseBranch, isDraft }).catch(async (error) => {
    // The answer may have been lost, or someone else may have been quicker.
    const found = await repository.latestPull(from).catch(() => undefined);
    if (found && isFor(found, head)) return found;
    if (isRefusal(error))
      await project.store.write(MUSTER, (writer) => changePullRow(writer, id, { state: "closed" }));
    const outcome = isRefusal(error)
      ? `no ${pullNoun(plan.kind)} was opened`
      : "trying again opens no second one";
    throw new MusterError(
      isRefusal(error) && !isOutage(error) ? "refused" : "unavailable",
      `${messageOf(error)} The branch is pushed, and ${outcome}.`,
    );
  });
}

/** Pushes exactly that commit, and opens or updates its pull request. Repeating it has no further effect. */
export const openPull = (project: Project, work: Work, wanted: NewPull, account?: Account): Promise<Pull> =>
  onBranch(project, branchOf(work), async () => {
    const destination = await destinationOf(project, work);
    const { target, source, repository, latest } = destination;
    const keep = async (pull: RemotePull) =>
      toPull(await keepPull(project, await rowFor(project, work, target, pull), target, pull));
    if (latest && latest.state !== "open" && latest.head.startsWith(wanted.head)) {
      const pull = await keep(latest);
      if (pull.state === "merged") return pull;
      throw new MusterError(
        "refused",
        `${pullName(pull)} was closed with this very commit. Reopen it at ${pull.url}, or add a commit.`,
      );
    }
    if (wanted.updates && !(latest?.state === "open" && latest.number === wanted.updates))
      throw new MusterError(
        "refused",
        `Nothing was pushed: its ${pullNoun(target.site.kind)} is no longer open.`,
      );
    const { plan, isPushed } = await planFor(project, work, destination, account);
    const { head, replaces } = plan;
    if (!head.startsWith(wanted.head)) throw movedSinceShown("pushed");
    if (replaces && !(wanted.replace && replaces.head.startsWith(wanted.replace)))
      throw new MusterError(
        "refused",
        `Nothing was pushed: ${plan.branch} on ${plan.repository} has ${counted(replaces.total, "commit")} that this work lacks. Merge ${shortSha(replaces.head)} into it, or overwrite that with "muster pr open --replace ${shortSha(replaces.head)}".`,
      );
    const text = textOf(plan, wanted);
    if (!isPushed) await push(project, source, plan);
    if (latest?.state !== "open")
      return keep(await create(project, work, destination, plan, text, wanted.draft ?? false));
    const isSame = text.title === latest.title && text.body === withoutControls(latest.body);
    const told = isSame ? latest : await repository.editPull(latest, text);
    // A forge takes a moment to see a push.
    return keep(told.head === head ? told : { ...told, head, hasConflicts: false, hold: "checking" });
  });

/** Undefined if the work's repository is on a forge that Muster knows. No forge is asked. */
export async function whyNoForge(project: Project, work: Work) {
  const { forge, why } = await viewPull(project, work);
  return forge ? undefined : why;
}
