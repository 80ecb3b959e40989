import * as v from "valibot";
import type { Offer } from "../../../shared/action.ts";
import { MusterError } from "../../../shared/error.ts";
import { pullName, pullNoun } from "../../../shared/pull.ts";
import { headline, shortSha } from "../../../shared/text.ts";
import { codeOf } from "../../agents/work.ts";
import { landedHead } from "../../record/landings.ts";
import { checkWork } from "../../review/checks/checks.ts";
import { commitWork } from "../../review/landing/commit.ts";
import { mergeWork } from "../../review/landing/merge.ts";
import { settleLandings } from "../../review/landing/watch-landings.ts";
import { openPull, refuseUnpushedBase, whyNoForge } from "../../review/pulls/pull.ts";
import type { Account } from "../../review/pulls/pull-text.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { attemptsOf } from "../attempt-view.ts";
import { withEvent } from "../engine/log.ts";
import { approvalBefore } from "../offer.ts";
import { attemptsOfStep, offerOf, runRow } from "../queries.ts";
import type { Done, Given } from "./action.ts";
import { workOfRun } from "./gather-diff.ts";

/** The work, if it is exactly what a person approved: those files, on that commit or in one commit on top of it. */
async function approved({ project, run, step }: Given) {
  const name = approvalBefore(run.combo.steps, step.name)?.name ?? "";
  const approval = project.store
    .read((db) => attemptsOfStep(db, run.id, name))
    .findLast(({ isSuperseded }) => !isSuperseded);
  const offer = approval?.ruling?.status === "done" ? offerOf(approval) : undefined;
  if (!offer?.actions.includes(step.action))
    throw new MusterError("refused", `No person has approved this. Retry from "${name}"`);
  const work = await workOfRun(project, run);
  const code = await codeOf(project, work);
  const isOnTop = async () =>
    !code.isDirty &&
    (await commitOf(project.root, `${code.head}^1`)) === offer.code.head &&
    !(await commitOf(project.root, `${code.head}^2`));
  const isSame =
    work.branch === offer.branch &&
    work.baseBranch === offer.baseBranch &&
    code.tree === offer.code.tree &&
    (code.head === offer.code.head || (await isOnTop()));
  if (!isSame)
    throw new MusterError(
      "refused",
      `The code has changed since "${name}" was asked, so it needs approving again`,
    );
  return { work, code, offer };
}

async function committed(given: Given) {
  const found = await approved(given);
  if (found.code.isDirty)
    throw new MusterError("refused", "The work has uncommitted changes. Put a commit step before this one");
  return found;
}

/** What is done outside the run is told with the run as a whole, too. */
const told = ({ run }: Given, summary: string, data: object): Done => ({
  summary,
  data,
  alongside(writer) {
    const row = runRow(writer.db, run.id);
    writer.update("run", row, withEvent(writer, row, summary));
  },
});

export async function commit(given: Given) {
  const { work, code, offer } = await approved(given);
  const { message = "" } = offer;
  const { head } = code.isDirty ? await commitWork(given.project, work, { message, code }) : code;
  const isNew = head !== offer.code.head;
  const summary = isNew ? `Committed ${shortSha(head)}: ${headline(message)}` : "There was nothing to commit";
  return told(given, summary, { commit: head });
}

const Diagnosis = v.object({ hypothesis: v.string() });

/** The body of the approved commit message, and the reproduction that Muster has rerun, with its author's hypothesis. */
function accountOf({ project, run }: Given, { message = "" }: Offer): Account {
  const attempts = project.store
    .read((db) => attemptsOf(db, run.id))
    .filter(({ isSuperseded }) => !isSuperseded);
  const rerun = attempts.findLast(
    ({ action, handoff }) => action === "reproduce" && handoff?.check?.passed,
  )?.rerun;
  const diagnosis = rerun && attempts.findLast(({ agent }) => agent === rerun.author)?.result?.data;
  return {
    description: message.split("\n").slice(1).join("\n").trim(),
    cause: v.is(Diagnosis, diagnosis) ? diagnosis.hypothesis : undefined,
    reproduction: rerun?.command,
  };
}

export async function openPullRequest(given: Given) {
  const { project, step } = given;
  const { work, code, offer } = await committed(given);
  const kept = (why: string) =>
    told(
      given,
      `No pull request was opened, and ${shortSha(code.head)} stays on ${work.branch ?? "no branch"}. ${why}`,
      {},
    );
  if (work.branch === work.baseBranch) return kept("That is the base itself, which a run never pushes.");
  const why = await whyNoForge(project, work);
  if (why) return kept(why);
  await refuseUnpushedBase(project, work, code);
  const pull = await openPull(project, work, { head: code.head, draft: step.draft }, accountOf(given, offer));
  const { url, number, kind, isDraft } = pull;
  return told(given, `Pushed to the ${isDraft ? "draft " : ""}${pullNoun(kind)} ${pullName(pull)}: ${url}`, {
    url,
    number,
  });
}

export async function merge(given: Given) {
  const { project, step } = given;
  const { work, code } = await committed(given);
  if (work.branch === work.baseBranch)
    return told(
      given,
      `There was nothing to merge: ${shortSha(code.head)} is on ${work.baseBranch} itself`,
      {},
    );
  const judged = { work: work.key, driver: project.id };
  // A crash may have come between the merge and the record of it.
  await settleLandings(project);
  if (project.store.read((db) => landedHead(db, judged)) === code.head)
    return told(given, `It is in ${work.baseBranch} already`, {});
  await checkWork(project, work);
  given.signal.throwIfAborted();
  const { commit } = await mergeWork(project, work, { strategy: step.strategy, code });
  return told(given, `Merged into ${work.baseBranch} as ${shortSha(commit)}`, { commit });
}
