import { posix } from "node:path";
import {
  Commits,
  Issues,
  Jobs,
  MergeRequestApprovals,
  MergeRequestDiscussions,
  type MergeRequestSchema,
  MergeRequests,
  type PipelineSchema,
  Projects,
  Users,
} from "@gitbeaker/core";
import { createRequesterFn, type RequestOptions } from "@gitbeaker/requester-utils";
import type { Hold, JobState, PullState } from "../../shared/pull.ts";
import { isSamePath } from "./addresses.ts";
import { ForgeError, ifAnswered } from "./failures.ts";
import type { Forge, Job, RemotePull, Repository, Thread } from "./forge.ts";
import { PER_PAGE, type Requests } from "./requests.ts";

const PAGE = { perPage: PER_PAGE };

// GitLab keeps a draft's mark in its title.
const DRAFT_MARK = /^\s*((draft:|\[draft\]|\(draft\))\s*)+/i;
const marked = (title: string, isDraft: boolean) =>
  isDraft ? `Draft: ${title.replace(DRAFT_MARK, "")}` : title;

const PULL_STATES: Record<string, PullState> = { merged: "merged", closed: "closed" };

const HOLDS: Record<string, Hold | null> = {
  // The pull request's other fields, and its reviews, tell of these.
  mergeable: null,
  conflict: null,
  draft_status: null,
  not_open: null,
  requested_changes: null,
  unchecked: "checking",
  checking: "checking",
  preparing: "checking",
  approvals_syncing: "checking",
  ci_must_pass: "checks",
  ci_still_running: "checks",
  status_checks_must_pass: "checks",
  need_rebase: "behind",
  not_approved: "approvals",
  discussions_not_resolved: "threads",
};

/** An old GitLab gives no status, and a new one may give one that is not listed. */
function holdOf(status = "mergeable") {
  const hold = HOLDS[status];
  return hold === undefined ? "rule" : hold;
}

const JOB_STATES: Record<string, JobState> = {
  success: "passed",
  failed: "failed",
  canceled: "failed",
  canceling: "failed",
  skipped: "skipped",
  manual: "skipped",
};
const stateOf = (status: string) => JOB_STATES[status] ?? "running";

// A runner may begin each line with the time and the stream, and then with "+" if it continues the line before.
const LINE_STAMP = /(?:^|(\n))\d{4}-\d\d-\d\dT[\d:.]+Z [\da-f]{2}[OE]([ +])/g;

// A name ends at a colon at the latest, or a log full of marks would be read to its end once for each.
const SECTION_MARK = /section_(start|end):\d+:[^:\r\n]*\r/g;

const asPrinted = (log: string) =>
  log
    .replace(LINE_STAMP, (_stamp, newline = "", sign) => (sign === "+" ? "" : newline))
    .replace(SECTION_MARK, "");

const ifGone = ifAnswered(404);

/** GitLab redirects a read of a project that was renamed or moved, but takes a write only by its id. */
const followingMoves =
  (fetch: Requests): Requests =>
  (url, sent) =>
    fetch(url, sent).catch(async (error) => {
      const [, projects, name, rest] = /^(.*\/projects\/)([^/?]+%2F[^/?]+)(.*)$/.exec(url) ?? [];
      if (!(name && error instanceof ForgeError && error.response.includes("moved projects"))) throw error;
      const { id } = (await (await fetch(`${projects}${name}`)).json()) as { id: number };
      return fetch(`${projects}${id}${rest}`, sent);
    });

/** Gitbeaker's own requester repeats a failed POST, and a refused one ten times in a quarter of a second. */
function resourcesAt(api: string, fetch: Requests) {
  const requesterFn = createRequesterFn(
    async (_resource, request) => request,
    async (endpoint, options) => {
      const {
        prefixUrl = "",
        searchParams,
        method,
        headers,
        body,
      } = options as RequestOptions & { body?: string };
      const path = posix.join(prefixUrl, endpoint).replace("/api/v4", "");
      const response = await fetch(`${api}${path}${searchParams ? `?${searchParams}` : ""}`, {
        method,
        headers,
        body,
      });
      const isJson = response.headers.get("content-type")?.includes("json");
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: isJson ? ((await response.json()) as Record<string, unknown>) : await response.text(),
      };
    },
  );
  const options = { requesterFn, host: "", rateLimits: {}, queryTimeout: null };
  return {
    issues: new Issues(options),
    jobs: new Jobs(options),
    projects: new Projects(options),
    commits: new Commits(options),
    users: new Users(options),
    requests: new MergeRequests(options),
    approvals: new MergeRequestApprovals(options),
    discussions: new MergeRequestDiscussions(options),
  };
}

function repositoryAt(resources: ReturnType<typeof resourcesAt>, path: string): Repository {
  const { commits, issues, jobs, projects, users, requests, approvals, discussions } = resources;

  async function toPull(request: MergeRequestSchema): Promise<RemotePull> {
    const { source_project_id: source, target_project_id: target, sha } = request;
    const fork = source && source !== target ? await projects.show(source).catch(ifGone) : undefined;
    const state = PULL_STATES[request.state] ?? "open";
    return {
      number: request.iid,
      title: request.title.replace(DRAFT_MARK, ""),
      body: request.description ?? "",
      state,
      isDraft: request.draft,
      // GitLab prepares a new one in the background.
      head: sha ?? "",
      sourcePath: source === target ? path : (fork?.path_with_namespace ?? null),
      sourceBranch: request.source_branch,
      baseBranch: request.target_branch,
      hasConflicts: request.has_conflicts,
      hold: state === "open" ? holdOf(request.detailed_merge_status) : null,
      // A fast-forward makes no commit of its own.
      landed: state === "merged" ? (request.merge_commit_sha ?? request.squash_commit_sha ?? sha) : null,
    };
  }

  async function openThreads(number: number): Promise<Thread[]> {
    return (await discussions.all(path, number, PAGE)).flatMap(({ notes = [] }) => {
      if (!notes.some(({ resolvable, resolved }) => resolvable && !resolved)) return [];
      const position = notes[0]?.position as { new_path?: string; new_line?: number | null } | undefined;
      const comments = notes
        .filter(({ system }) => !system)
        .map(({ author, body }) => ({ author: author.username, text: body }));
      return { file: position?.new_path, line: position?.new_line ?? undefined, comments };
    });
  }

  /** After a push, a merge request keeps its last pipeline until there is another. */
  async function isAbout(head: string, { sha, ref, project_id }: PipelineSchema) {
    if (sha === head) return true;
    // A pipeline on the merged result has a commit of its own. A push takes a merge request off its train.
    const kind = /^refs\/merge-requests\/\d+\/(merge|train)$/.exec(ref)?.[1];
    if (kind !== "merge") return kind === "train";
    return (await commits.show(project_id, sha).catch(ifGone))?.parent_ids?.includes(head) ?? false;
  }

  /** Gitbeaker has no call for this. */
  async function reviewers(number: number) {
    const endpoint = `projects/${encodeURIComponent(path)}/merge_requests/${number}/reviewers`;
    return (await requests.requester.get<{ user: { username: string }; state: string }[]>(endpoint)).body;
  }

  return {
    async issue(number) {
      const { title, description, labels } = await issues.show(number, { projectId: path });
      return {
        title,
        body: description ?? "",
        labels: labels.map((label) => (typeof label === "string" ? label : label.name)),
      };
    },
    async issuesSince(time) {
      const filter = { scope: "all", orderBy: "created_at", sort: "asc" } as const;
      const createdAfter = new Date(time).toISOString();
      const listed = await issues.all({ projectId: path, ...filter, createdAfter, ...PAGE });
      return listed.map(({ iid, description, author }) => ({
        number: iid,
        body: description ?? "",
        author: author?.username,
      }));
    },
    createIssue: async ({ title, body }) => (await issues.create(path, title, { description: body })).iid,
    pull: async (number) => toPull(await requests.show(path, number)),
    async latestPull(source) {
      const fork = isSamePath(source.path, path) ? undefined : await projects.show(source.path);
      const listed = await requests.all({ projectId: path, sourceBranch: source.branch, ...PAGE });
      const own = listed.filter(
        (request) => request.source_project_id === (fork?.id ?? request.target_project_id),
      );
      const found = own.find(({ state }) => state === "opened") ?? own[0];
      return found && toPull(found);
    },
    async createPull({ source, baseBranch, isDraft, title, body }) {
      const target = isSamePath(source.path, path) ? undefined : await projects.show(path);
      const more = { description: body, targetProjectId: target?.id };
      return toPull(
        await requests.create(source.path, source.branch, baseBranch, marked(title, isDraft), more),
      );
    },
    editPull: async ({ number, isDraft }, { title, body }) =>
      toPull(await requests.edit(path, number, { title: marked(title, isDraft), description: body })),
    async markReady({ number, title }) {
      await requests.edit(path, number, { title });
    },
    async mergePull({ number, head }, strategy) {
      if (strategy === "rebase")
        throw new ForgeError(
          "invalid",
          "On GitLab, the project's merge method decides on rebasing. Merge or squash.",
          400,
        );
      await requests
        .merge(path, number, { sha: head, squash: strategy === "squash" })
        .catch(async (error) => {
          if (!(error instanceof ForgeError && error.status === 401)) throw error;
          // GitLab also answers so to a good token whose user may not merge.
          const { username } = await users.showCurrentUser();
          const why = `GitLab does not let ${username} merge into that branch. Ask someone whose role allows it.`;
          throw new ForgeError("refused", why, 403);
        });
    },
    async jobs({ number, head }) {
      const { head_pipeline: pipeline } = await requests.show(path, number);
      // Where there is none, it is null. It is left out for a token that may not read pipelines.
      if (pipeline === undefined)
        throw new ForgeError(
          "refused",
          "GitLab does not show you this project's pipelines. Check the token's scopes and your role.",
          403,
        );
      if (!pipeline || !(await isAbout(head, pipeline))) return [];
      const listed = await jobs.all(pipeline.project_id, { pipelineId: pipeline.id, ...PAGE });
      const found: Job[] = listed.toReversed().map(({ id, name, status, allow_failure, web_url }) => ({
        name,
        url: web_url,
        state: allow_failure && status === "failed" ? "skipped" : stateOf(status),
        log: async () => asPrinted(await jobs.showLog(pipeline.project_id, id)),
      }));
      // Child pipelines, outside statuses, a broken CI file and a job that waits for a person show only in the whole.
      const state = pipeline.status === "manual" ? "running" : stateOf(pipeline.status);
      const whole = {
        name: "pipeline",
        state,
        url: pipeline.web_url,
        log: async () => String(pipeline.yaml_errors ?? ""),
      };
      return found.some((job) => job.state === state) ? found : [...found, whole];
    },
    async reviews({ number }) {
      const { approved_by = [] } = await approvals.showConfiguration(path, { mergerequestIId: number });
      const asked = (await reviewers(number).catch(ifGone)) ?? [];
      return {
        approvedBy: approved_by.map(({ user }) => user.username),
        changesAskedBy: asked
          .filter(({ state }) => state === "requested_changes")
          .map(({ user }) => user.username),
        threads: await openThreads(number),
      };
    },
  };
}

export function gitlab(api: string, fetch: Requests): Forge {
  const resources = resourcesAt(api, followingMoves(fetch));
  return {
    user: async () => (await resources.users.showCurrentUser()).username,
    repository: (path) => repositoryAt(resources, path),
  };
}
