import { existsSync, realpathSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { desc, isNotNull } from "drizzle-orm";
import { MusterError } from "../../../shared/error.ts";
import { FORGE_NAMES, ForgeKind } from "../../../shared/forge.ts";
import type { Destination, OfferedDestination } from "../../../shared/request/request-work.ts";
import { headline, named } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { forgeRemotes } from "../../agents/remotes/remotes.ts";
import { type KnownProject, knownProjects } from "../../config/known-projects.ts";
import { isSamePath, parseRemote, pathOn } from "../../forge/addresses.ts";
import { addressOf, type Hosted, listForges, locate } from "../../forge/sites.ts";
import type { Db } from "../../store/database.ts";
import { expandHome } from "../../store/project-folder.ts";
import { requests } from "../../store/tables/project-tables.ts";

type Board = Pick<KnownProject, "id" | "path">;

/** What a destination stands for. */
export type Target = { board: Board } | Hosted;

const FORMS = `Give "board", "board:NAME", "gitlab:PATH", "github:OWNER/REPO" or a repository's address; "muster intake destinations" lists some.`;

const withoutScheme = (address: string) => address.replace(/^https?:\/\//, "");

export function destinationOf(target: Target): Destination {
  if ("board" in target) {
    const { path } = target.board;
    return { kind: "board", to: `board:${path}`, name: `the board of ${basename(path)} (${path})` };
  }
  const { kind } = target.site;
  return { kind, to: `${kind}:${addressOf(target)}`, name: withoutScheme(addressOf(target)) };
}

export const isSameDestination = (one: Destination, other: Destination) =>
  one.kind === "board" ? one.to === other.to : isSamePath(one.to, other.to);

function theOnly(to: string, targets: Target[], ifNone: string) {
  const [first, second] = targets;
  if (!first) throw new MusterError("not-found", ifNone);
  if (!second) return first;
  const each = named(targets.map((target) => destinationOf(target).to));
  throw new MusterError("invalid", `"${to}" could mean more than one place. Name one of them: ${each}.`);
}

function findBoard(project: Project, name: string) {
  const path = expandHome(name);
  const folder = isAbsolute(path) && existsSync(path) ? realpathSync(path) : path;
  const boards = knownProjects(project.homeDb).filter(
    (known) => known.path === folder || basename(known.path).toLowerCase() === name.toLowerCase(),
  );
  return theOnly(
    `board:${name}`,
    boards.map((board) => ({ board })),
    `Muster knows no project "${headline(name)}". Give a known project's name or whole path, or open it with "muster DIR".`,
  );
}

/** A project whose folder has gone offers no remotes. */
const remotesOf = (project: Project, { path }: Board) =>
  forgeRemotes({ ...project, root: path }).catch(() => []);

/** A bare path may be on each site that has a login, and on each where a known remote has that path. */
async function findPath(project: Project, kind: ForgeKind, given: string) {
  const path = given.replace(/^\/|(\.git)?\/?$/g, "");
  const boards = knownProjects(project.homeDb);
  const remotes = (await Promise.all(boards.map((board) => remotesOf(project, board)))).flat();
  const listed = await listForges(
    project,
    remotes.map(({ site }) => site),
  );
  const sites = listed.filter((site) => site.kind === kind);
  const ofHost = sites.find(({ url }) => path.toLowerCase().startsWith(`${withoutScheme(url)}/`));
  if (ofHost) return findAddress(project, `${new URL(ofHost.url).protocol}//${path}`, kind);
  const meant = sites.filter(
    ({ url, login }) =>
      login || remotes.some((remote) => remote.site.url === url && isSamePath(remote.path, path)),
  );
  const isWhole = meant.every((site) => {
    const address = parseRemote(`${site.url}/${path}`);
    return address && pathOn(site, address) === path;
  });
  if (!isWhole) throw noRepository(given, kind);
  return theOnly(
    `${kind}:${path}`,
    meant.map((site) => ({ site, path })),
    `Muster has no login to any ${FORGE_NAMES[kind]}. Log in with "muster forge login ADDRESS" or in Settings.`,
  );
}

const noRepository = (path: string, kind: ForgeKind) =>
  new MusterError(
    "invalid",
    `"${headline(path)}" is not a repository on ${FORGE_NAMES[kind]}. Give its whole path, as in ${kind}:acme/shop.`,
  );

async function findAddress(project: Project, text: string, kind?: ForgeKind) {
  const address = parseRemote(text);
  if (!address) throw new MusterError("invalid", `"${headline(text)}" is not a destination. ${FORMS}`);
  const hosted = await locate(project, address);
  // The text itself may hold a password.
  const shown = headline(`${address.origin ?? address.hostname}/${address.path}`);
  if (!hosted || (kind && hosted.site.kind !== kind))
    throw new MusterError(
      "not-found",
      `${shown} is no repository on a ${kind ? FORGE_NAMES[kind] : "forge"} that Muster knows. Check it, or add its site with "muster forge login".`,
    );
  // GitLab puts a repository's own pages under "-".
  if (hosted.path.split("/").includes("-")) throw noRepository(hosted.path, hosted.site.kind);
  return hosted;
}

export async function findTarget(project: Project, to: string): Promise<Target> {
  if (/^board$/i.test(to)) return { board: { id: project.id, path: project.root } };
  const [, word = "", rest = ""] = /^(\w+):\s*(.+)$/s.exec(to) ?? [];
  if (word.toLowerCase() === "board") return findBoard(project, rest);
  const kind = ForgeKind.options.find((name) => name === word.toLowerCase());
  if (kind) return rest.includes("://") ? findAddress(project, rest, kind) : findPath(project, kind, rest);
  const isFullName = /^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(to);
  return findAddress(project, isFullName ? `https://${to}` : to);
}

/** The one place that `to` means. It asks no forge whether the repository exists. */
export const resolveDestination = async (project: Project, to: string) =>
  destinationOf(await findTarget(project, to.trim()));

const usedBefore = (db: Db) =>
  db
    .select({ destination: requests.destination })
    .from(requests)
    .where(isNotNull(requests.created))
    .orderBy(desc(requests.since))
    .all()
    .flatMap(({ destination }) => (destination && destination.kind !== "board" ? destination : []));

/** This project's board and remotes, then what it has used before, then those of the other projects. */
export async function listDestinations(project: Project): Promise<OfferedDestination[]> {
  async function offersOf(board: Board) {
    const whose = board.id === project.id ? "this project" : basename(board.path);
    const remotes = await remotesOf(project, board);
    return [
      { ...destinationOf({ board }), why: board.id === project.id ? whose : "another project" },
      ...remotes.map((remote) => ({ ...destinationOf(remote), why: `${remote.name} of ${whose}` })),
    ];
  }
  const others = knownProjects(project.homeDb).filter(({ id }) => id !== project.id);
  const boards = [{ id: project.id, path: project.root }, ...others];
  const [own = [], ...rest] = await Promise.all(boards.map(offersOf));
  const used = project.store.read(usedBefore).map((destination) => ({ ...destination, why: "used before" }));
  const offers: OfferedDestination[] = [];
  for (const offer of [...own, ...used, ...rest.flat()])
    if (!offers.some((earlier) => isSameDestination(earlier, offer))) offers.push(offer);
  return offers;
}
