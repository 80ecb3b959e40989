import { Octokit, type RestEndpointMethodTypes } from "@octokit/rest";
import { MusterError, messageOf } from "../../shared/error.ts";
import type { Hold } from "../../shared/pull.ts";
import { headline } from "../../shared/text.ts";
import { isSamePath } from "./addresses.ts";
import { ifAnswered } from "./failures.ts";
import type { Forge, Job, RemotePull, Repository, Source, Thread } from "./forge.ts";
import { isSuperseded, stateOf, unseenRuns } from "./github-checks.ts";
import { PER_PAGE, type Requests } from "./requests.ts";

type GitHubPull = RestEndpointMethodTypes["pulls"]["get"]["response"]["data"];

const PAGE = { per_page: PER_PAGE };

// With "unstable", only checks that are not required are amiss.
const HOLDS: Record<string, Hold> = { unknown: "checking", behind: "behind", blocked: "protected" };

/** `path` is the remote's, which stays the old one after a rename. */
const toPull = (pull: GitHubPull, path: string): RemotePull => ({
  number: pull.number,
  title: pull.title,
  body: pull.body ?? "",
  state: pull.merged ? "merged" : pull.state,
  isDraft: pull.draft ?? false,
  head: pull.head.sha,
  sourcePath:
    pull.head.repo?.full_name === pull.base.repo.full_name ? path : (pull.head.repo?.full_name ?? null),
  sourceBranch: pull.head.ref,
  baseBranch: pull.base.ref,
  hasConflicts: pull.mergeable === false,
  hold: pull.state === "open" ? (HOLDS[pull.mergeable_state] ?? null) : null,
  // Until the merge, this field holds a trial merge.
  landed: pull.merged ? pull.merge_commit_sha : null,
});

/** The steps that clean up after a failure would push it out of view. */
function upToLastError(log: string) {
  const error = log.lastIndexOf("##[error]");
  const end = error < 0 ? -1 : log.indexOf("\n", error);
  return (end < 0 ? log : log.slice(0, end)).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, "");
}

// REST does not tell whether a thread is resolved.
const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 50, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved path line comments(first: 100) { nodes { body author { login } } } }
    }
  } }
}`;

// REST cannot do this.
const MARK_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId }
}`;

/** GraphQL fails with the status 200. */
const failedTo = (what: string) => (error: unknown) => {
  if (error instanceof MusterError) throw error;
  const why = headline(messageOf(error).split("\n - ").at(-1) ?? "", 300);
  throw new MusterError("unavailable", `GitHub did not ${what}: ${why}`);
};

type Comment = { body: string; author: { login: string } | null };
type ThreadPage = {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: { isResolved: boolean; path: string; line: number | null; comments: { nodes: Comment[] } }[];
};

const GONE_USER = "ghost";

function partsOf(path: string) {
  const [owner = "", repo = ""] = path.split("/");
  return { owner, repo };
}

const headOf = ({ path, branch }: Source) => `${partsOf(path).owner}:${branch}`;

function repositoryAt(octokit: Octokit, path: string): Repository {
  const { checks, issues, pulls, repos, actions } = octokit.rest;
  const at = partsOf(path);
  const pull = async (pull_number: number) => toPull((await pulls.get({ ...at, pull_number })).data, path);

  /** A renamed or transferred repository answers at its old path, but a branch is not found under that. */
  const asNamedNow = async (source: Source) => ({
    ...source,
    path: (await repos.get(partsOf(source.path)).catch(ifAnswered(403, 404)))?.data.full_name ?? source.path,
  });

  async function checkRuns(ref: string): Promise<Job[]> {
    // First, so that a run which has ended has all its checks. Actions may be off, or hidden from the token.
    const listed = await actions
      .listWorkflowRunsForRepo({ ...at, head_sha: ref, ...PAGE })
      .catch(ifAnswered(403, 404));
    const runs = listed?.data.workflow_runs.filter(({ head_sha }) => head_sha === ref) ?? [];
    const all = await octokit.paginate(checks.listForRef, { ...at, ref, ...PAGE });
    const standing = all.filter((check) => !isSuperseded(check, all, runs));
    const jobs = standing.map(({ id, name, conclusion, html_url, app, output }) => ({
      name,
      state: stateOf(conclusion),
      url: html_url ?? undefined,
      async log() {
        if (app?.slug !== "github-actions")
          return [output.title, output.summary, output.text].filter(Boolean).join("\n");
        const request = { parseSuccessResponseBody: false };
        const { data } = await actions.downloadJobLogsForWorkflowRun({ ...at, job_id: id, request });
        return upToLastError(await new Response(data as ReadableStream).text());
      },
    }));
    return [...jobs, ...unseenRuns(all, runs).map((run) => ({ ...run, log: async () => "" }))];
  }

  async function statuses(ref: string): Promise<Job[]> {
    const newestFirst = await octokit.paginate(repos.listCommitStatusesForRef, { ...at, ref, ...PAGE });
    const latest = new Map(newestFirst.toReversed().map((status) => [status.context, status]));
    return [...latest.values()].map(({ context, state, target_url, description }) => ({
      name: context,
      state: stateOf(state),
      url: target_url ?? undefined,
      log: async () => description ?? "",
    }));
  }

  async function openThreads(number: number, after: string | null = null): Promise<Thread[]> {
    const { repository } = await octokit
      .graphql<{ repository: { pullRequest: { reviewThreads: ThreadPage } } }>(THREADS, {
        ...at,
        number,
        after,
      })
      .catch(failedTo("give the review comments"));
    const { nodes, pageInfo } = repository.pullRequest.reviewThreads;
    const threads = nodes
      .filter(({ isResolved }) => !isResolved)
      .map(({ path, line, comments }) => ({
        file: path,
        line: line ?? undefined,
        comments: comments.nodes.map(({ body, author }) => ({
          author: author?.login ?? GONE_USER,
          text: body,
        })),
      }));
    return pageInfo.hasNextPage ? [...threads, ...(await openThreads(number, pageInfo.endCursor))] : threads;
  }

  return {
    pull,
    async issue(issue_number) {
      const { title, body, labels, pull_request } = (await issues.get({ ...at, issue_number })).data;
      if (pull_request)
        throw new MusterError("invalid", `${path}#${issue_number} is a pull request, not an issue.`);
      return {
        title,
        body: body ?? "",
        labels: labels.flatMap((label) => (typeof label === "string" ? label : (label.name ?? []))),
      };
    },
    async issuesSince(time) {
      const filter = { state: "all", sort: "created", direction: "asc" } as const;
      const since = new Date(time).toISOString();
      const listed = await octokit.paginate(issues.listForRepo, { ...at, ...filter, since, ...PAGE });
      return listed
        .filter(({ pull_request }) => !pull_request)
        .map(({ number, body, user }) => ({ number, body: body ?? "", author: user?.login }));
    },
    createIssue: async ({ title, body }) => (await issues.create({ ...at, title, body })).data.number,
    async latestPull(given) {
      const source = await asNamedNow(given);
      const listed = await octokit.paginate(pulls.list, {
        ...at,
        head: headOf(source),
        state: "all",
        ...PAGE,
      });
      // The filter names only an owner, and is ignored if GitHub does not know that one.
      const own = listed.filter(
        ({ head }) => head.ref === source.branch && isSamePath(head.repo?.full_name ?? null, source.path),
      );
      const found = own.find(({ state }) => state === "open") ?? own[0];
      return found && pull(found.number);
    },
    async createPull({ source, baseBranch: base, isDraft: draft, title, body }) {
      const fork = isSamePath(source.path, path) ? undefined : await asNamedNow(source);
      // The owner alone does not name a fork in the same organisation.
      const from = fork ? { head: headOf(fork), head_repo: fork.path } : { head: source.branch };
      return toPull((await pulls.create({ ...at, ...from, base, draft, title, body })).data, path);
    },
    editPull: async ({ number }, { title, body }) =>
      toPull((await pulls.update({ ...at, pull_number: number, title, body })).data, path),
    async markReady({ number: pull_number }) {
      const { node_id: id } = (await pulls.get({ ...at, pull_number })).data;
      await octokit.graphql(MARK_READY, { id }).catch(failedTo("mark it as ready"));
    },
    async mergePull({ number, head }, merge_method) {
      await pulls.merge({ ...at, pull_number: number, sha: head, merge_method });
    },
    jobs: async ({ head }) => [...(await checkRuns(head)), ...(await statuses(head))],
    async reviews({ number }) {
      const all = await octokit.paginate(pulls.listReviews, { ...at, pull_number: number, ...PAGE });
      // A mere comment leaves its author's earlier verdict standing.
      const verdicts = all.filter(({ state }) => state !== "COMMENTED" && state !== "PENDING");
      const latest = [...new Map(verdicts.map((review) => [review.user?.login ?? GONE_USER, review]))];
      const saying = (state: string) => latest.filter(([, review]) => review.state === state);
      const objections = saying("CHANGES_REQUESTED");
      const reasons = objections.flatMap(([author, { body }]) =>
        body ? { comments: [{ author, text: body }] } : [],
      );
      return {
        approvedBy: saying("APPROVED").map(([author]) => author),
        changesAskedBy: objections.map(([author]) => author),
        threads: [...reasons, ...(await openThreads(number))],
      };
    },
  };
}

export function github(baseUrl: string, fetch: Requests): Forge {
  const silent = () => {};
  const log = { debug: silent, info: silent, warn: silent, error: silent };
  const octokit = new Octokit({ baseUrl, userAgent: "muster", log, request: { fetch, log } });
  octokit.hook.error("request", (error) => {
    throw error.cause instanceof MusterError ? error.cause : error;
  });
  return {
    user: async () => (await octokit.rest.users.getAuthenticated()).data.login,
    repository: (path) => repositoryAt(octokit, path),
  };
}
