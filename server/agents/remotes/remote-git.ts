import { MusterError, messageOf } from "../../../shared/error.ts";
import { createTurns } from "../../../shared/in-turn.ts";
import { headline } from "../../../shared/text.ts";
import { parseRemote, pullRef } from "../../forge/addresses.ts";
import type { PullHead } from "../../forge/forge.ts";
import { loginTo } from "../../forge/logins.ts";
import { addressOf } from "../../forge/sites.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { fetchBranch } from "../../worktrees/git/fetch.ts";
import { commitOf, git, readable } from "../../worktrees/git/git.ts";
import type { Project } from "../project.ts";
import { type Remote, targetRemote } from "./remotes.ts";

const FETCH_MS = 120_000;

/** The forge's token, for git, where the remote is at the forge's own origin. It is in no argument and no file. */
async function tokenForGit(project: Project, { site, url }: Remote) {
  const { origin } = new URL(site.url);
  const login = parseRemote(url)?.origin === origin ? await loginTo(project, site) : undefined;
  if (!login) return undefined;
  const settings = [
    [`http.${origin}/.extraHeader`, `Authorization: Basic ${btoa(`oauth2:${login.token}`)}`],
    ["http.followRedirects", "false"],
    // GitLab would redirect to this.
    ...(site.kind === "gitlab" && !/\.git\/*$/.test(url)
      ? [[`url.${url.replace(/\/+$/, "")}.git.insteadOf`, url]]
      : []),
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

const NEEDS_LOGIN = /could not read (Username|Password)|Authentication failed|returned error: 40[13]/;

const REJECTED = /\[(remote )?rejected\]/;

/** Why a push was refused is in the lines that come before git's own summary. */
function whyGitFailed(error: unknown) {
  const said = readable(messageOf(error instanceof Error ? error.cause : error))
    .split("\n")
    .slice(1);
  const telling = said.flatMap(
    (line) =>
      /^(?:remote: |fatal: |error: (?!failed to push)| ! (?=\[)|(?=ssh: |.*Permission denied))(.*\S.*)/
        .exec(line)?.[1]
        ?.trim() ?? [],
  );
  const why = telling.join("; ") || messageOf(error);
  return headline(why.replace(/\/\/[^/\s@]+@/g, "//").replace(/\s+/g, " "), 400);
}

/** Runs git against a remote with the user's own credentials, and with the forge's token if it has none. */
export function gitAt(project: Project, remote: Remote, args: string[], timeoutMs = FETCH_MS) {
  const run = (env?: Record<string, string>) => git(project.root, args, { env, timeoutMs });
  return run()
    .catch(async (error: Error) => {
      const env = NEEDS_LOGIN.test(messageOf(error.cause)) && (await tokenForGit(project, remote));
      if (!env) throw error;
      return run(env);
    })
    .catch((error) => {
      const isRefused = [NEEDS_LOGIN, REJECTED].some((words) => words.test(messageOf(error.cause)));
      throw new MusterError(
        isRefused ? "refused" : "unavailable",
        `git ${args[0]} failed at ${addressOf(remote)}: ${whyGitFailed(error)}`,
      );
    });
}

const inTurn = createTurns();

function fetchFrom(project: Project, remote: Remote, refspec: string) {
  const options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
  const fetch = () => gitAt(project, remote, ["fetch", ...options, "--", remote.name, refspec]);
  // Two fetches of one branch fight over its lock, and the other may be anyone's.
  return inTurn(project.id, () =>
    fetch().catch((error) =>
      /lock|unable to update/.test(messageOf(error)) ? fetch() : Promise.reject(error),
    ),
  );
}

export const hasCommit = async ({ root }: Project, sha: string) =>
  /^[0-9a-f]{40,64}$/.test(sha) && (await commitOf(root, `${sha}^{commit}`)) !== null;

/** The commit that the forge has as the base, which is fetched. */
export async function fetchBase(project: Project, target: Remote, branch: string) {
  const tracking = `refs/remotes/${target.name}/${branch}`;
  await fetchFrom(project, target, `+${refOf(branch)}:${tracking}`);
  return (await git(project.root, ["rev-parse", "--verify", tracking])).trim();
}

/** The commit of a remote's branch, which is fetched. Undefined if it has no such branch. */
export async function fetchTip(project: Project, remote: Remote, branch: string) {
  const lines = readable(await gitAt(project, remote, ["ls-remote", "--", remote.name, refOf(branch)])).split(
    "\n",
  );
  const tip = lines.map((line) => line.split("\t")).find(([, ref]) => ref === refOf(branch))?.[0];
  if (tip && !(await hasCommit(project, tip))) await fetchFrom(project, remote, refOf(branch));
  return tip;
}

export async function fetchPullHead(project: Project, target: Remote, { number, head }: PullHead) {
  if (await hasCommit(project, head)) return;
  await fetchFrom(project, target, pullRef(target.site.kind, number));
  if (!(await hasCommit(project, head)))
    throw new MusterError(
      "unavailable",
      `${addressOf(target)} does not give out that head yet. Try again in a moment.`,
    );
}

/** As `fetchBranch`, and with the forge's token where git has no credentials of its own. */
export async function fetchLatest(project: Project, branch: string) {
  const failure = await fetchBranch(project.root, branch);
  if (!failure || !NEEDS_LOGIN.test(failure)) return failure;
  return targetRemote(project, branch)
    .then((target) => fetchBase(project, target, branch))
    .then(
      () => undefined,
      (error) => (messageOf(error).includes("couldn't find remote ref") ? undefined : failure),
    );
}
