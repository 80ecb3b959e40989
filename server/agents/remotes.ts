import { MusterError, messageOf } from "../../shared/error.ts";
import { createTurns } from "../../shared/in-turn.ts";
import { headline } from "../../shared/text.ts";
import { isSamePath, parseRemote, pullRef } from "../forge/addresses.ts";
import { connect, type PullHead } from "../forge/forge.ts";
import { loginTo } from "../forge/logins.ts";
import { addressOf, type Hosted, locate } from "../forge/sites.ts";
import { refOf, upstreamOf } from "../worktrees/branches.ts";
import { commitOf, git, readable } from "../worktrees/git.ts";
import { findCheckout } from "../worktrees/repository.ts";
import type { Project } from "./project.ts";

const FETCH_MS = 120_000;

/** A git remote on a forge. `name` is what git is given, and `url` is where that leads. */
export type Remote = Hosted & { name: string; url: string };

const lineOf = async (root: string, args: string[]) =>
  readable(await git(root, args, { mayDecline: true })).trim();

const configured = (root: string, key: string) => lineOf(root, ["config", "--get", key]);

const remoteNames = async (root: string) => (await lineOf(root, ["remote"])).split("\n").filter(Boolean);

/** As git uses it, and as it was written: `insteadOf` may lead to a mirror, or stand for a forge's name. */
async function spellingsOf(root: string, name: string, isPush: boolean) {
  const used = await lineOf(root, ["remote", "get-url", ...(isPush ? ["--push"] : []), "--", name]);
  const written =
    (isPush && (await configured(root, `remote.${name}.pushurl`))) ||
    (await configured(root, `remote.${name}.url`));
  const addresses = [...new Set([used, written])].flatMap((url) => parseRemote(url) ?? []);
  return { used, addresses };
}

async function remoteNamed(project: Project, name: string, isPush = false): Promise<Remote | undefined> {
  const { used, addresses } = await spellingsOf(project.root, name, isPush);
  // Fetching by name would read another repository than the one that is pushed to.
  const isSplit = isPush && used !== (await spellingsOf(project.root, name, false)).used;
  for (const address of addresses) {
    const hosted = await locate(project, address);
    if (hosted) return { ...hosted, name: isSplit ? used : name, url: used };
  }
  return undefined;
}

async function requireRemote(project: Project, name: string, isPush = false) {
  const remote = await remoteNamed(project, name, isPush);
  if (remote) return remote;
  const [address] = (await spellingsOf(project.root, name, isPush)).addresses;
  const host = address && (address.origin ?? address.hostname);
  throw new MusterError(
    "not-found",
    host
      ? `The remote "${name}" is on ${host}, which Muster does not know as a GitHub or GitLab. Add it in Settings, or with "muster forge login ${host} --kind github|gitlab".`
      : `The remote "${name}" is not on GitHub or GitLab.`,
  );
}

/** Where pull requests into that branch are opened. */
export async function targetRemote(project: Project, baseBranch: string) {
  const names = await remoteNames(project.root);
  const { remote } = await upstreamOf(project.root, baseBranch);
  const name = names.includes(remote) ? remote : names[0];
  if (name) return requireRemote(project, name);
  throw new MusterError(
    "not-found",
    'This repository has no remote. Add one on GitHub or GitLab with "git remote add origin URL".',
  );
}

/** Where a branch is pushed: as git is set to, else to `origin`, which may be a fork of the target. */
export async function sourceRemote(project: Project, branch: string, target: Remote) {
  const { root } = project;
  const chosen =
    (await configured(root, `branch.${branch}.pushRemote`)) || (await configured(root, "remote.pushDefault"));
  const names = await remoteNames(root);
  const source = await requireRemote(
    project,
    [chosen, "origin"].find((name) => names.includes(name)) ?? target.name,
    true,
  );
  return source.site.url === target.site.url ? source : requireRemote(project, target.name, true);
}

/** The remote that leads to the repository at this address. */
export async function remoteAt(project: Project, repository: string, isPush = false) {
  const ending = repository.toLowerCase().split("/").slice(-2).join("/");
  for (const name of await remoteNames(project.root)) {
    const { addresses } = await spellingsOf(project.root, name, isPush);
    // Looking into every remote would ask gh and glab about each strange host.
    if (!addresses.some(({ path }) => path.toLowerCase().endsWith(ending))) continue;
    const remote = await remoteNamed(project, name, isPush);
    if (remote && isSamePath(addressOf(remote), repository)) return remote;
  }
  return undefined;
}

export async function requireRemoteAt(project: Project, repository: string) {
  const remote = await remoteAt(project, repository);
  if (remote) return remote;
  throw new MusterError(
    "not-found",
    `No remote of this project leads to ${headline(repository, 200)} on a forge that Muster knows. Add it with "git remote add", and log in with "muster forge login".`,
  );
}

/** Another repository on the target's site, reached in the same way. */
export async function remoteBeside(project: Project, target: Remote, path: string): Promise<Remote> {
  const own = await remoteAt(project, addressOf({ ...target, path }), true);
  if (own) return own;
  const at = target.url.toLowerCase().lastIndexOf(target.path.toLowerCase());
  const url = at < 0 ? `${addressOf({ ...target, path })}.git` : `${target.url.slice(0, at)}${path}.git`;
  return { site: target.site, path, name: url, url };
}

export const repositoryOf = async (project: Project, { site, path }: Hosted) =>
  (await connect(project, site)).repository(path);

/** The forge's token, for git, where the remote is at the forge's own origin. It is in no argument and no file. */
async function tokenForGit(project: Project, { site, url }: Remote) {
  const { origin } = new URL(site.url);
  const login = parseRemote(url)?.origin === origin ? await loginTo(project, site) : undefined;
  if (!login) return undefined;
  const settings = [
    [`http.${origin}/.extraHeader`, `Authorization: Basic ${btoa(`oauth2:${login.token}`)}`],
    ["http.followRedirects", "false"],
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

const NEEDS_LOGIN = /could not read (Username|Password)|Authentication failed|returned error: 40[13]/;

/** Why a push was refused is in the lines that come before git's own summary. */
function whyGitFailed(error: unknown) {
  const said = readable(messageOf(error instanceof Error ? error.cause : error))
    .split("\n")
    .slice(1);
  const telling = said.flatMap(
    (line) =>
      /^(?:remote: |fatal: | ! (?=\[)|(?=ssh: |.*Permission denied))(.*\S.*)/.exec(line)?.[1]?.trim() ?? [],
  );
  const why = telling.join("; ") || messageOf(error);
  return headline(why.replace(/\/\/[^/\s@]+@/g, "//").replace(/\s+/g, " "), 400);
}

// Two fetches of one branch fight over its lock.
const inTurn = createTurns();

/** Runs git against a remote with the user's own credentials, and with the forge's token if it has none. */
export function gitAt(project: Project, remote: Remote, args: string[], timeoutMs = FETCH_MS) {
  const run = (env?: Record<string, string>) => git(project.root, args, { env, timeoutMs });
  return inTurn(project.id, () =>
    run().catch(async (error: Error) => {
      const env = NEEDS_LOGIN.test(messageOf(error.cause)) && (await tokenForGit(project, remote));
      if (!env) throw error;
      return run(env);
    }),
  ).catch((error) => {
    throw new MusterError(
      "unavailable",
      `git ${args[0]} failed at ${addressOf(remote)}: ${whyGitFailed(error)}`,
    );
  });
}

const fetchFrom = (project: Project, remote: Remote, refspec: string) =>
  gitAt(project, remote, [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    "--",
    remote.name,
    refspec,
  ]);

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

export async function remoteSites(project: Project) {
  const names = (await findCheckout(project.root)) ? await remoteNames(project.root) : [];
  const remotes = await Promise.all(names.map((name) => remoteNamed(project, name)));
  return remotes.flatMap((remote) => remote?.site ?? []);
}
