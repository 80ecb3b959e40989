import type { ForgeKind } from "../../shared/forge.ts";

/** One GitHub or GitLab: the address of its pages, with any path prefix, and that of its API. */
export type Site = { url: string; kind: ForgeKind; api: string; sshHost?: string };

/** Where a remote or a link points. `origin` is absent for SSH, whose port says nothing of the web's. */
export type Address = { hostname: string; origin?: string; path: string };

export function usualApi(kind: ForgeKind, url: string) {
  if (kind === "gitlab") return `${url}/api/v4`;
  const { host } = new URL(url);
  return host === "github.com" || host.endsWith(".ghe.com") ? `https://api.${host}` : `${url}/api/v3`;
}

export const siteAt = (kind: ForgeKind, url: string): Site => ({ url, kind, api: usualApi(kind, url) });

export const PUBLIC_SITES: Site[] = [
  { ...siteAt("github", "https://github.com"), sshHost: "ssh.github.com" },
  { ...siteAt("gitlab", "https://gitlab.com"), sshHost: "altssh.gitlab.com" },
];

const SCP_LIKE = /^(?:[^@/]+@)?(\[[^\]]+\]|[^:/@]+):(?!\/\/)\/?(.+)$/;

/** Reads any spelling of a remote. Undefined for a folder. */
export function parseRemote(remote: string): Address | undefined {
  const spelled = remote.trim().replace(SCP_LIKE, "ssh://$1/$2");
  if (!/^(https?|git|ssh|git\+ssh|ssh\+git):\/\//i.test(spelled) || !URL.canParse(spelled)) return undefined;
  const { hostname, origin, pathname, protocol } = new URL(spelled);
  return {
    hostname: hostname.toLowerCase(),
    origin: protocol.startsWith("http") ? origin : undefined,
    path: pathname.replace(/^\/+|(\.git)?(?<!\/)\/*$/g, ""),
  };
}

const withoutWww = (host: string) => host.replace(/^www\.(?=git(hub|lab)\.com$)/, "");

const isRepositoryPath = (kind: ForgeKind, path: string) =>
  (kind === "github" ? /^[\w.-]+\/[\w.-]+$/ : /^[\w.-]+(\/[\w.-]+)+$/).test(path);

/** The repository's path, if the address is on that site. */
export function pathOn({ url, kind, sshHost }: Site, { hostname, origin, path }: Address) {
  const site = new URL(url);
  const isThere = origin
    ? withoutWww(new URL(origin).host) === site.host
    : [site.hostname, sshHost].includes(hostname);
  const prefix = origin ? `${site.pathname}/`.replace(/^\/+/, "") : "";
  const rest = path.slice(prefix.length);
  return isThere && path.startsWith(prefix) && isRepositoryPath(kind, rest) ? rest : undefined;
}

export const isLoopback = (hostname: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Both forges ignore case in a path. */
export const isSamePath = (one: string | null, other: string) => one?.toLowerCase() === other.toLowerCase();

export const pullAddress = (kind: ForgeKind, repository: string, number: number) =>
  `${repository}/${kind === "gitlab" ? "-/merge_requests" : "pull"}/${number}`;

export const issueAddress = (kind: ForgeKind, repository: string, number: number) =>
  `${repository}/${kind === "gitlab" ? "-/issues" : "issues"}/${number}`;

/** Where the target repository keeps a pull request's head, even one from a fork. */
export const pullRef = (kind: ForgeKind, number: number) =>
  `refs/${kind === "gitlab" ? "merge-requests" : "pull"}/${number}/head`;
