import { MusterError } from "../../shared/error.ts";
import { ForgeKind, type ForgeLogin, type ListedForge } from "../../shared/forge.ts";
import { type Address, isLoopback, PUBLIC_SITES, pathOn, type Site, siteAt, usualApi } from "./addresses.ts";
import { clientOf } from "./forge.ts";
import { type Access, loginOfCli, loginOfVariables, loginTo, outputOf, sitesOfVariables } from "./logins.ts";
import { createRequests } from "./requests.ts";
import { savedSites, saveSite } from "./saved.ts";

/** A repository on a site. */
export type Hosted = { site: Site; path: string };

export const addressOf = ({ site, path }: Hosted) => `${site.url}/${path}`;

/** Those that the user has named, and the two public ones. */
function knownSites(home: string, also: Site[] = []): Site[] {
  const all = [...savedSites(home), ...PUBLIC_SITES, ...sitesOfVariables(process.env), ...also];
  return all
    .filter((site, at) => all.findIndex(({ url }) => url === site.url) === at)
    .map(({ url, kind, api, sshHost }) => ({ url, kind, api, sshHost }));
}

const hostedOn = (sites: Site[], address: Address) =>
  sites.flatMap((site): Hosted[] => {
    const path = pathOn(site, address);
    return path ? [{ site, path }] : [];
  });

/** The host behind an alias in the user's SSH config. */
async function withRealHost(access: Access, address: Address) {
  const config = address.origin ? undefined : await outputOf(access, "ssh", ["-G", "--", address.hostname]);
  return { ...address, hostname: /^hostname (\S+)$/m.exec(config ?? "")?.[1] ?? address.hostname };
}

/** An address cannot talk a token into crossing the network in the clear. */
function secureOrigin({ hostname, origin = `https://${hostname}` }: Address) {
  return isLoopback(hostname) ? origin : origin.replace(/^http:/, "https:");
}

/** Undefined unless the address is on a known site, or on one that gh or glab is logged in to. */
export async function locate(access: Access, address: Address): Promise<Hosted | undefined> {
  // Of two sites on one host, the longer prefix is the better match.
  const known = knownSites(access.home).sort((one, other) => other.url.length - one.url.length);
  const [direct] = hostedOn(known, address);
  if (direct) return direct;
  const real = await withRealHost(access, address);
  const [aliased] = hostedOn(known, real);
  if (aliased || !URL.canParse(secureOrigin(real))) return aliased;
  const guesses = ForgeKind.options.map((kind) => siteAt(kind, secureOrigin(real)));
  for (const hosted of hostedOn(guesses, real)) if (await loginOfCli(access, hosted.site)) return hosted;
  return undefined;
}

export async function listForges(access: Access, also: Site[] = []): Promise<ListedForge[]> {
  const saved = savedSites(access.home);
  return Promise.all(
    knownSites(access.home, also).map(async (site) => ({
      ...site,
      isSaved: saved.some(({ url }) => url === site.url),
      login: (await loginTo(access, site))?.from ?? null,
    })),
  );
}

/** Saves a site once it has accepted the token. Without a token, the one that is already there serves. */
export async function logIn(access: Access, { url, token, ...given }: ForgeLogin) {
  const before = knownSites(access.home).find((site) => site.url === url);
  const kind =
    given.kind ?? before?.kind ?? ForgeKind.options.find((name) => new URL(url).host.includes(name));
  if (!kind)
    throw new MusterError("invalid", `Say whether ${url} is a GitHub or a GitLab, as with --kind gitlab.`);
  const api = given.api ?? (before?.kind === kind ? before.api : usualApi(kind, url));
  const site = { url, kind, api, sshHost: given.sshHost ?? before?.sshHost };
  // A saved token does not follow the API to another host.
  const kept = savedSites(access.home).find(
    (saved) => saved.url === url && new URL(saved.api).origin === new URL(api).origin,
  );
  const own = token ?? kept?.token;
  const login = own
    ? { token: own, from: token ? "given" : "saved" }
    : (loginOfVariables(process.env, site) ?? (await loginOfCli(access, site)));
  if (!login) throw new MusterError("invalid", `There is no login to ${url} yet. Give a token.`);
  const user = await (await clientOf(site, createRequests(site, login))).user();
  saveSite(access.home, url, { ...site, token: own });
  return { ...site, user, login: own ? "saved" : login.from };
}

export function logOut({ home }: Access, url: string) {
  const { host, pathname } = new URL(url);
  // A bare host name also means a site that is served over http.
  const site = savedSites(home).find(
    (saved) => new URL(saved.url).host === host && new URL(saved.url).pathname === pathname,
  );
  if (!site) throw new MusterError("not-found", `Nothing is saved for ${url}. See "muster forge list".`);
  saveSite(home, site.url);
  return { url: site.url };
}
