import { MusterError } from "../../../shared/error.ts";
import { headline } from "../../../shared/text.ts";
import { isSamePath, parseRemote } from "../../forge/addresses.ts";
import { connect } from "../../forge/forge.ts";
import { addressOf, type Hosted, locate } from "../../forge/sites.ts";
import { upstreamOf } from "../../worktrees/git/branches.ts";
import { git, readable } from "../../worktrees/git/git.ts";
import { findCheckout } from "../../worktrees/git/repository.ts";
import type { Project } from "../project.ts";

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

/** The remotes that are on a forge. */
export async function forgeRemotes(project: Project) {
  const names = (await findCheckout(project.root)) ? await remoteNames(project.root) : [];
  const remotes = await Promise.all(names.map((name) => remoteNamed(project, name)));
  return remotes.flatMap((remote) => remote ?? []);
}

export const remoteSites = async (project: Project) => (await forgeRemotes(project)).map(({ site }) => site);
