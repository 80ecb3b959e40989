import { and, eq, sql } from "drizzle-orm";
import type { ForgeKind } from "../../../shared/forge.ts";
import { HOLD_WORDS, type JobState } from "../../../shared/pull.ts";
import { named } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { hasCommit } from "../../agents/remotes/remote-git.ts";
import type { PullRow } from "../../record/pulls.ts";
import { pulls } from "../../store/tables/project-tables.ts";
import { git } from "../../worktrees/git/git.ts";

// A forge shows no job for a while after a push. A path filter may leave a change without any, so each wait ends.
const CI_EXPECTED_MS = 120_000;
const CI_POSSIBLE_MS = 15_000;

const CI_FILES: Record<ForgeKind, string> = { github: ".github/workflows", gitlab: ".gitlab-ci.yml" };

type Standing =
  /** A person has to act. */
  | { kind: "stop"; reason: string; forMs?: undefined }
  /** No job is left to wait for, so only a person can meet the forge's rule. */
  | { kind: "ask-person"; reason: string; forMs?: undefined }
  /** The forge has not said enough. */
  | { kind: "ask-again"; reason: string; forMs?: undefined }
  /** For news from the forge, or at most `forMs`. */
  | { kind: "wait"; reason: string; forMs?: number };

type Told = Pick<
  PullRow,
  "isDraft" | "hasConflicts" | "hold" | "jobs" | "reviews" | "problem" | "isProblemLasting" | "headAt"
>;

/** What the forge holds against an open pull request. A conflict or a branch that is behind is for pilot to mend. */
export function standingOf(pull: Told, expectsCi: boolean, now: number): Standing | undefined {
  const { hold, jobs, reviews, problem } = pull;
  if (problem || !jobs || !reviews)
    return {
      kind: pull.isProblemLasting ? "stop" : "ask-again",
      reason: problem ?? "The forge has not answered.",
    };
  const jobsThat = (state: JobState) => jobs.filter((job) => job.state === state).map(({ name }) => name);
  const [failed, running] = [jobsThat("failed"), jobsThat("running")];
  const objections = [
    failed.length > 0 && `CI failed: ${named(failed)}`,
    reviews.changesAskedBy.length > 0 && `Changes are asked for by ${named(reviews.changesAskedBy)}`,
    pull.isDraft && "It is marked as a draft",
  ].filter(Boolean);
  if (objections.length > 0) return { kind: "stop", reason: objections.join(". ") };
  // Its CI would be of a commit that cannot land.
  if (pull.hasConflicts) return undefined;
  if (running.length > 0) return { kind: "wait", reason: `CI has not finished: ${named(running)}` };
  const forMs = (pull.headAt ?? 0) + (expectsCi ? CI_EXPECTED_MS : CI_POSSIBLE_MS) - now;
  if (jobs.length === 0 && forMs > 0) return { kind: "wait", reason: "CI has not started yet", forMs };
  if (hold === "checking") return { kind: "ask-again", reason: `${HOLD_WORDS[hold]}.` };
  return hold && hold !== "behind" ? { kind: "ask-person", reason: HOLD_WORDS[hold] } : undefined;
}

/** Whether the commit has the forge's own CI file, or CI has run on another pull request of the repository. */
export async function isCiExpected(project: Project, { kind, repository, head, jobs }: PullRow) {
  if (jobs?.length) return true;
  const hasHadJobs = and(eq(pulls.repository, repository), sql`json_array_length(${pulls.jobs}) > 0`);
  if (project.store.read((db) => db.select({ id: pulls.id }).from(pulls).where(hasHadJobs).get()))
    return true;
  const listing = ["ls-tree", "--full-tree", head, "--", CI_FILES[kind]];
  return (await hasCommit(project, head)) && (await git(project.root, listing)) !== "";
}
