import { FORGE_NAMES, type ListedForge } from "../../../shared/forge.ts";
import {
  DRIFT_WORDS,
  type Drift,
  describeReviews,
  HOLD_WORDS,
  type ListedCommit,
  type Pull,
  type PullPlan,
  pullName,
} from "../../../shared/pull.ts";
import { counted, headline, shortSha } from "../../../shared/text.ts";
import { fields, table } from "../format.ts";

export const forgeList = (forges: ListedForge[]) =>
  table(
    ["ADDRESS", "KIND", "LOGIN", "API"],
    forges.map(({ url, kind, login, api }) => [url, FORGE_NAMES[kind], login ?? "none", api]),
    "No forges.",
  );

function commitLines({ commits, total }: { commits: ListedCommit[]; total: number }) {
  const lines = commits.map(
    ({ sha, subject, author }) => `  ${shortSha(sha)} ${headline(subject, 100)} (${author})`,
  );
  return total > lines.length ? [...lines, `  and ${total - lines.length} more`] : lines;
}

export function planDetails(plan: PullPlan) {
  const { total, branch, repository, replaces } = plan;
  return [
    total > 0
      ? `${counted(total, "commit")} for ${branch} on ${repository}:`
      : `${branch} on ${repository} has every commit.`,
    ...commitLines(plan),
    ...(replaces
      ? [`It has ${counted(replaces.total, "commit")} that this work lacks:`, ...commitLines(replaces)]
      : []),
  ].join("\n");
}

export function pullDetails(pull: Pull) {
  const { state, jobs, reviews } = pull;
  const isOpen = state === "open";
  const lines = isOpen ? (jobs ?? []).map((job) => `  ${job.state.padEnd(7)} ${headline(job.name)}`) : [];
  const details = fields({
    url: pull.url,
    state: isOpen && pull.isDraft ? "draft" : state,
    branch: `${pull.branch} into ${pull.baseBranch}${isOpen && pull.hasConflicts ? ", with conflicts" : ""}`,
    head: pull.head,
    landed: pull.landed ?? "",
    reviews: isOpen && reviews ? describeReviews(reviews) : "",
    held: pull.hold ? HOLD_WORDS[pull.hold] : "",
    problem: pull.problem ?? "",
  });
  return [`${pullName(pull)} ${pull.title}`, details, ...(lines.length > 0 ? ["CI:", ...lines] : [])].join(
    "\n",
  );
}

export const viewDetails = ({ drift = "same", ...pull }: Pull & { drift?: Drift }) =>
  [pullDetails(pull), pull.state === "open" && DRIFT_WORDS[drift]].filter(Boolean).join("\n");
