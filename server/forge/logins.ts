import { execFile } from "node:child_process";
import * as v from "valibot";
import { type ForgeKind, SiteAddress } from "../../shared/forge.ts";
import { type Site, siteAt } from "./addresses.ts";
import { savedSites } from "./saved.ts";

/** `environment` is the user's, without forge tokens: gh and glab would give those out for any host. */
export type Access = { home: string; environment(): Promise<Record<string, string>> };

/** `from` is "saved", a variable's name, "gh" or "glab". */
export type Login = { token: string; from: string };

const PROGRAM_MS = 15_000;
const REMEMBER_MS = 60_000;

const FORGE_CLIS: Record<ForgeKind, string> = { github: "gh", gitlab: "glab" };

/** The sites that the usual variables name, each with the variables whose token is meant for it. */
export function sitesOfVariables(env: NodeJS.ProcessEnv) {
  const named = (kind: ForgeKind, host: string | undefined, variables: string[]) => {
    const url = v.safeParse(SiteAddress, host);
    return url.success ? [{ ...siteAt(kind, url.output), variables }] : [];
  };
  const github = env.GH_HOST || "github.com";
  const gitlab = env.GITLAB_HOST || env.GITLAB_URI || env.GL_HOST || "gitlab.com";
  const isCloud = /(^|\/)github\.com\/?$|\.ghe\.com\/?$/i.test(github);
  return [
    ...named("github", isCloud ? github : "github.com", ["GH_TOKEN", "GITHUB_TOKEN"]),
    ...(isCloud ? [] : named("github", github, ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"])),
    ...named("gitlab", gitlab, ["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "GL_TOKEN"]),
  ];
}

const isToken = (text: string | undefined): text is string => /^[!-~]+$/.test(text ?? "");

export function loginOfVariables(env: NodeJS.ProcessEnv, { url, kind }: Site): Login | undefined {
  return sitesOfVariables(env)
    .filter((site) => site.kind === kind && new URL(site.url).host === new URL(url).host)
    .flatMap(({ variables }) => variables.map((from) => ({ from, token: env[from]?.trim() })))
    .find((login): login is Login => isToken(login.token));
}

/** What a program prints, or undefined if it is missing or fails. In "/", no repository's settings reach it. */
export async function outputOf(access: Access, program: string, args: string[]) {
  const options = { cwd: "/", env: await access.environment(), timeout: PROGRAM_MS };
  return new Promise<string | undefined>((resolve) => {
    execFile(program, args, options, (error, stdout) =>
      resolve(error ? undefined : stdout.trim()),
    ).stdin?.end();
  });
}

async function askCli(access: Access, kind: ForgeKind, host: string) {
  if (kind === "github") return outputOf(access, "gh", ["auth", "token", "--hostname", host]);
  // Its config answers for any host with a general token, so `status` must know this one first.
  if ((await outputOf(access, "glab", ["auth", "status", "--hostname", host])) === undefined)
    return undefined;
  return outputOf(access, "glab", ["config", "get", "token", "--host", host]);
}

const ofClis = new Map<string, Login & { at: number }>();

export async function loginOfCli(access: Access, { url, kind }: Site): Promise<Login | undefined> {
  const { host } = new URL(url);
  const key = `${access.home} ${kind} ${host}`;
  const known = ofClis.get(key);
  if (known && Date.now() - known.at < REMEMBER_MS) return known;
  const token = /^[\w[]/.test(host) ? await askCli(access, kind, host) : undefined;
  if (!isToken(token)) return undefined;
  const login = { token, from: FORGE_CLIS[kind], at: Date.now() };
  ofClis.set(key, login);
  return login;
}

export async function loginTo(access: Access, site: Site): Promise<Login | undefined> {
  const token = savedSites(access.home).find(({ url }) => url === site.url)?.token;
  return token ? { token, from: "saved" } : (loginOfVariables(process.env, site) ?? loginOfCli(access, site));
}
