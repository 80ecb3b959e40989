import { and, eq, inArray, isNull, or } from "drizzle-orm";
import { membersOf } from "../../../shared/combo.ts";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { named } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { leaveOnTicket } from "../../record/results.ts";
import { ticketIfAny } from "../../record/ticket-queries.ts";
import { type Writer, writerFor } from "../../store/history.ts";
import { attempts, worktrees } from "../../store/tables/project-tables.ts";
import type { WorktreeRow } from "../../worktrees/queries.ts";
import { applyBack } from "../../worktrees/snapshots/apply-back.ts";
import { beyondSnapshots } from "../../worktrees/unsaved.ts";
import { discardWorktree } from "../../worktrees/worktrees.ts";
import { lookAtFiles } from "../files.ts";
import { nameOf } from "../prompts/sources.ts";
import { type AttemptRow, attemptRow, folderOf, type RunRow, runRow, wholeAttempts } from "../queries.ts";
import { discardReviewCopies } from "../reviewers/review-copies.ts";
import { isReviewer } from "../reviewers/reviewer.ts";
import { withEvent } from "./log.ts";
import { isApart, type Stage } from "./position.ts";

const CONFLICTS_NAMED = 5;

export class Conflict extends MusterError {
  readonly paths: string[];
  /** What has happened, without the advice. */
  readonly fact: string;

  constructor(paths: string[]) {
    const fact = `Changes conflict in ${named(paths, CONFLICTS_NAMED)}, so none was applied`;
    super("refused", `${fact}. They are kept in their worktrees. Retry from one of the steps`);
    this.paths = paths;
    this.fact = fact;
  }
}

/** Fails the attempts that conflict and have an `onFail`, which then decides. False if there is none. */
export function failConflicting(writer: Writer, { step, attempts }: Stage, { paths, fact }: Conflict) {
  const changers = wholeAttempts(writer.db, attempts.filter(isApart)).filter(
    ({ tree, before, after }) => tree === "own" && before?.tree !== after?.tree,
  );
  // A handoff lists only the first files, and a file may meet a folder.
  const seen = changers.filter(({ handoff }) =>
    handoff?.changed?.files.some(({ path }) => paths.includes(path)),
  );
  const failing = (seen.length > 0 ? seen : changers).filter(
    ({ isFix, step: name }) =>
      !isFix && (step.onFail ?? membersOf(step).find((one) => one.name === name)?.onFail),
  );
  for (const attempt of failing) {
    const handoff = attempt.handoff && { ...attempt.handoff, data: { conflicts: paths } };
    writer.update("attempt", attempt, { state: "failed", reason: fact, handoff });
  }
  return failing.length > 0;
}

/** Applies the changes of a step's own trees to the run's, all or none. Returns the attempts that were apart. */
export async function applyOwnTrees(project: Project, run: RunRow, stage: Stage) {
  const { apart, folder } = project.store.read((db) => ({
    apart: wholeAttempts(db, stage.attempts.filter(isApart)),
    folder: folderOf(db, project.root, run),
  }));
  const parts = apart
    .filter(({ tree }) => tree === "own")
    .flatMap((attempt) => {
      const { before: from, after: to } = attempt;
      if (!from || !to)
        throw new MusterError("unavailable", `Git could not read the tree of ${nameOf(attempt)}`);
      return from.tree === to.tree ? [] : { name: nameOf(attempt), from, to };
    });
  if (parts.length === 0) return apart;
  const { conflicts } = await applyBack(project, folder, parts);
  if (conflicts.length > 0) throw new Conflict(conflicts);
  await lookAtFiles(project, run.id, folder);
  return apart;
}

/** Results that were hidden from the other members now go on the ticket. A reviewer's never does, since a fixer would read it. */
export function markGathered(writer: Writer, run: RunRow, apart: AttemptRow[]) {
  const ticket = ticketIfAny(writer.db, run.ticket);
  for (const attempt of apart) {
    const { isBlind, agent, handoff } = attempt;
    writer.update("attempt", attempt, { isApplied: true });
    if (ticket && isBlind && !isReviewer(attempt) && agent && handoff?.claim)
      leaveOnTicket(
        writerFor(writer.db, { kind: "agent", id: agent }, handoff.claim.at),
        ticket.id,
        handoff.claim,
      );
  }
}

function keep(writer: Writer, { id, path }: WorktreeRow, left: string) {
  const attempt = attemptRow(writer.db, id);
  const run = runRow(writer.db, attempt.run);
  writer.update("attempt", attempt, { isKept: true });
  writer.update(
    "run",
    run,
    withEvent(writer, run, `The tree of ${nameOf(attempt)} is kept at ${path}. Not applied: ${left}`),
  );
}

/** Removes the trees of steps that hold no work any more. An own tree that was never applied stays. */
export async function tidyTrees(project: Project) {
  const isDisposable = or(inArray(worktrees.kind, ["copy", "empty"]), isNull(attempts.startedAt));
  const spent = project.store.read((db) =>
    db
      .select({ tree: worktrees })
      .from(worktrees)
      .innerJoin(attempts, eq(attempts.id, worktrees.id))
      .where(
        and(
          isNull(worktrees.removedAt),
          eq(attempts.isKept, false),
          eq(worktrees.driver, project.id),
          or(eq(attempts.isApplied, true), and(eq(attempts.isSuperseded, true), isDisposable)),
        ),
      )
      .all(),
  );
  for (const { tree } of spent) {
    const left = tree.kind === "own" && tree.start && (await beyondSnapshots(project, tree).catch(messageOf));
    if (!left) await discardWorktree(project, tree.id);
    else await project.store.write(MUSTER, (writer) => keep(writer, tree, left));
  }
  await discardReviewCopies(project);
}
