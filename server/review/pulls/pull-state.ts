import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { type CiJob, type Drift, type PullView, pullName } from "../../../shared/pull.ts";
import { exactWebAddress } from "../../../shared/web-address.ts";
import type { Work } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { moveIdleBranch } from "../../agents/remotes/pull-work.ts";
import { fetchBase, fetchPullHead, hasCommit } from "../../agents/remotes/remote-git.ts";
import {
  type Remote,
  remoteBeside,
  repositoryOf,
  requireRemoteAt,
  sourceRemote,
  targetRemote,
} from "../../agents/remotes/remotes.ts";
import { findWork } from "../../agents/work.ts";
import { isOutage } from "../../forge/failures.ts";
import type { RemotePull, Repository } from "../../forge/forge.ts";
import { loginTo } from "../../forge/logins.ts";
import { addressOf } from "../../forge/sites.ts";
import { recordLanded } from "../../record/landings.ts";
import {
  addPullRow,
  changePullRow,
  fieldsOfPull,
  type PullRow,
  pullRow,
  pullRowsOf,
  standingPullRow,
  toPull,
} from "../../record/pulls.ts";
import { mergeInTree } from "../../worktrees/git/advance.ts";
import { forkPoint, refOf } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";

// A request whose answer was lost may still be carried out for a while.
const UNCONFIRMED_MS = 10 * 60_000;

// So that several steps in a row do not each ask the forge.
const FRESH_MS = 3000;

const askedAt = new Map<string, number>();

export const isJustAsked = ({ id }: PullRow) => Date.now() - (askedAt.get(id) ?? 0) < FRESH_MS;

const turns = createTurns();

/** All that asks the forge about one branch goes one at a time. */
export const onBranch = <T>({ id }: Project, branch: string, job: () => Promise<T>) =>
  turns(`${id} ${branch}`, job);

export function branchOf({ branch, title }: Work) {
  if (branch) return branch;
  throw new MusterError("refused", `"${title}" is on no branch. Put it on one first.`);
}

/** The remotes that a branch's pull request has, or would have. */
export async function remotesOf(project: Project, branch: string, baseBranch: string) {
  const row = project.store.read((db) => standingPullRow(db, project.id, branch));
  if (row?.state !== "open") {
    const target = await targetRemote(project, baseBranch);
    return { target, source: await sourceRemote(project, branch, target), sourceBranch: branch };
  }
  if (!row.sourcePath)
    throw new MusterError("refused", `The fork that ${pullName(toPull(row))} came from is gone.`);
  const target = await requireRemoteAt(project, row.repository);
  return {
    target,
    source: await remoteBeside(project, target, row.sourcePath),
    sourceBranch: row.sourceBranch,
  };
}

const keptOfJob = ({ name, state, url }: CiJob) => ({
  name,
  state,
  ...(url && exactWebAddress(url) && { url }),
});

/** What fails here leaves the rest standing. */
async function statusOf(project: Project, target: Remote, repository: Repository, pull: RemotePull) {
  const problems = new Set<string>();
  let isProblemLasting = false;
  function note(error: unknown) {
    if (!(error instanceof MusterError)) throw error;
    problems.add(error.message);
    isProblemLasting ||= !isOutage(error);
    return null;
  }
  const isOpen = pull.state === "open";
  if (isOpen) await fetchPullHead(project, target, pull).catch(note);
  if (pull.state === "merged") await fetchBase(project, target, pull.baseBranch).catch(note);
  return {
    ...(isOpen && {
      jobs: await repository.jobs(pull).then((jobs) => jobs.map(keptOfJob), note),
      reviews: await repository
        .reviews(pull)
        .then(({ threads, ...people }) => ({ ...people, openThreads: threads.length }), note),
    }),
    problem: [...problems].join(" ") || null,
    isProblemLasting,
  };
}

/** A branch that Muster fetched, and that nobody has touched since, follows its pull request. */
async function followed(project: Project, { branch, fetched }: PullRow, head: string) {
  const isUntouched =
    fetched && fetched !== head && (await commitOf(project.root, refOf(branch))) === fetched;
  return isUntouched &&
    (await hasCommit(project, head)) &&
    (await moveIdleBranch(project, branch, fetched, head))
    ? head
    : fetched;
}

async function ticketOf(project: Project, { ticket, branch }: PullRow) {
  // The branch may have been deleted since.
  return ticket ?? (await findWork(project, { work: refOf(branch) }).catch(() => undefined))?.ticket;
}

/** Stores what the forge has said. A merge makes the ticket done in the same transaction. */
export async function keepPull(project: Project, row: PullRow, target: Remote, told: RemotePull) {
  const pull = { ...told, head: told.head || row.head };
  const status = await statusOf(project, target, await repositoryOf(project, target), pull);
  const fetched = await followed(project, row, pull.head);
  askedAt.set(row.id, Date.now());
  const { head, baseBranch, landed } = pull;
  const isNewlyMerged = pull.state === "merged" && row.state !== "merged";
  const ticket = isNewlyMerged ? await ticketOf(project, row) : undefined;
  return project.store.write(MUSTER, (writer) => {
    if (isNewlyMerged) {
      const { override } = pullRow(writer.db, row.id);
      recordLanded(writer, {
        driver: project.id,
        work: refOf(row.branch),
        ticket,
        head,
        baseBranch,
        commit: landed ?? head,
        how: "pull",
        override:
          override?.head === head ? { reason: override.reason, obstacles: override.obstacles } : undefined,
      });
    }
    const headAt = (head === row.head && row.headAt) || writer.now;
    return changePullRow(writer, row.id, { ...fieldsOfPull(pull), ...status, fetched, headAt });
  });
}

/** Whether a pull request from the branch is the one that was asked for with this head. */
export const isFor = (pull: RemotePull, head: string) => pull.state === "open" || pull.head === head;

async function askAbout(project: Project, row: PullRow) {
  const target = await requireRemoteAt(project, row.repository);
  const repository = await repositoryOf(project, target);
  if (row.number !== null) return keepPull(project, row, target, await repository.pull(row.number));
  const found = await repository.latestPull({
    path: row.sourcePath ?? target.path,
    branch: row.sourceBranch,
  });
  if (found && isFor(found, row.head)) return keepPull(project, row, target, found);
  const isGivenUp = Date.now() - row.at > UNCONFIRMED_MS;
  return isGivenUp
    ? project.store.write(MUSTER, (writer) => changePullRow(writer, row.id, { state: "closed" }))
    : row;
}

/** Asks the forge how it stands, and changes nothing there. Call it in the branch's turn. */
export const refreshRow = (project: Project, id: string) =>
  askAbout(
    project,
    project.store.read((db) => pullRow(db, id)),
  ).catch(async (error) => {
    const fields = { problem: messageOf(error), isProblemLasting: !isOutage(error) };
    await project.store.write(MUSTER, (writer) => changePullRow(writer, id, fields));
    throw error;
  });

type Asked = Pick<PullRow, "sourcePath" | "sourceBranch" | "baseBranch" | "title" | "isDraft" | "head"> & {
  number?: number;
};

/** The row for that pull request, or for the one that is being asked for. It is there before the forge is asked. */
export function rowFor(project: Project, work: Work, target: Remote, asked: Asked) {
  const [branch, repository] = [branchOf(work), addressOf(target)];
  const { sourcePath, sourceBranch, baseBranch, title, isDraft, head } = asked;
  const fields = {
    repository,
    kind: target.site.kind,
    ticket: work.ticket,
    sourcePath,
    sourceBranch,
    baseBranch,
    title,
    isDraft,
    head,
  };
  return project.store.write(
    MUSTER,
    (writer) => {
      const rows = pullRowsOf(writer.db, project.id, branch);
      const known = rows.find((row) => row.number === asked.number && row.repository === repository);
      if (known) return changePullRow(writer, known.id, { ticket: known.ticket ?? work.ticket });
      const awaited = rows.find(({ number }) => number === null);
      return awaited
        ? changePullRow(writer, awaited.id, { ...fields, state: "open", at: writer.now })
        : addPullRow(writer, { ...fields, driver: project.id, branch, state: "open" });
    },
    { durable: true },
  );
}

/** The work's pull request as it is now, also one that was opened by hand. Call it in the branch's turn. */
export async function currentRow(project: Project, work: Work) {
  const branch = branchOf(work);
  const known = project.store.read((db) => standingPullRow(db, project.id, branch));
  const row = known && known.state !== "merged" ? await refreshRow(project, known.id) : known;
  if (row?.state === "open" || branch === work.baseBranch) return row;
  const { target, source, sourceBranch } = await remotesOf(project, branch, work.baseBranch);
  const found = await (await repositoryOf(project, target)).latestPull({
    path: source.path,
    branch: sourceBranch,
  });
  return found?.state === "open"
    ? keepPull(project, await rowFor(project, work, target, found), target, found)
    : row;
}

export async function requireOpenRow(project: Project, work: Work) {
  const row = await currentRow(project, work);
  if (row?.state === "open") return row;
  const why = row
    ? `${pullName(toPull(row))} is ${row.state}.`
    : `"${work.title}" has no pull request. Open one with "muster pr open".`;
  throw new MusterError("refused", why);
}

async function driftOf(project: Project, { branch, head }: PullRow): Promise<Drift> {
  const local = await commitOf(project.root, refOf(branch));
  if (local === head) return "same";
  if (!local || !(await hasCommit(project, head))) return "behind";
  const shared = await forkPoint(project.root, local, head);
  return shared === head ? "ahead" : shared === local ? "behind" : "diverged";
}

/** What is known already. The forge is not asked. */
export async function viewPull(project: Project, { branch, baseBranch }: Work): Promise<PullView> {
  const row = branch ? project.store.read((db) => standingPullRow(db, project.id, branch)) : undefined;
  if (row)
    return {
      forge: { kind: row.kind, repository: row.repository },
      pull: toPull(row),
      drift: await driftOf(project, row),
    };
  try {
    const target = await targetRemote(project, baseBranch);
    const forge = { kind: target.site.kind, repository: addressOf(target) };
    const isLoggedIn = await loginTo(project, target.site);
    return {
      forge,
      pull: null,
      ...(!isLoggedIn && { why: `You are not logged in to ${new URL(target.site.url).host}.` }),
    };
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    return { forge: null, why: error.message, pull: null };
  }
}

export async function refreshPull(project: Project, work: Work) {
  await onBranch(project, branchOf(work), () => currentRow(project, work));
  return viewPull(project, work);
}

/** Brings commits that were pushed from elsewhere into the branch, where that loses nothing. */
export async function takePushed(project: Project, work: Work) {
  const branch = branchOf(work);
  await onBranch(project, branch, async () => {
    const row = await requireOpenRow(project, work);
    const [drift, local] = [await driftOf(project, row), await commitOf(project.root, refOf(branch))];
    if (drift === "diverged")
      throw new MusterError(
        "refused",
        `${branch} and ${pullName(toPull(row))} each have commits of their own. Run "git merge ${row.head}" in its tree, or ask its agent to.`,
      );
    if (drift !== "behind" || !local || (await moveIdleBranch(project, branch, local, row.head))) return;
    await mergeInTree(work.top ?? project.root, ["--ff-only", row.head]);
  });
  return viewPull(project, work);
}
