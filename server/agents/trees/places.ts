import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Agent } from "../../../shared/agent.ts";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Spot } from "../../../shared/upkeep.ts";
import { candidatesFor } from "../../store/ids.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { findCheckout } from "../../worktrees/git/repository.ts";
import { worktreeRow } from "../../worktrees/queries.ts";
import { acceptAgent, planAgent } from "../accept.ts";
import type { Project } from "../project.ts";
import { agentRow } from "../queries.ts";
import { syncedAgent } from "../sync.ts";
import { findWork } from "../work.ts";
import { treeFor } from "./trees.ts";

/** A folder on the disk, and the worktree that it lies in. */
export type Site = { folder: string; worktree?: string };

/** An agent or a worktree names its very folder, which may be a subfolder or a step's copy. */
function ownSite({ store, id: driver }: Project, name: string): Site | undefined {
  const site = store.read((db) => {
    const isOne = (kind: "agent" | "worktree") => candidatesFor(db, kind, name)[0]?.id === name;
    if (isOne("worktree"))
      return { ...worktreeRow(db, name), folder: worktreeRow(db, name).path, worktree: name };
    const agent = isOne("agent") ? agentRow(db, name) : undefined;
    return agent && { driver: agent.driver, folder: agent.cwd, worktree: agent.worktree ?? undefined };
  });
  return site?.driver === driver && existsSync(site.folder)
    ? { folder: site.folder, worktree: site.worktree }
    : undefined;
}

/** Where a work's files are. With `mayMake`, a branch that is checked out nowhere gets a worktree, and a tree of the user's own gets ports. */
export async function siteOf(project: Project, name: string, { mayMake = true } = {}): Promise<Site> {
  const own = ownSite(project, name);
  if (own) return own;
  if (!(await findCheckout(project.root)) || !(await commitOf(project.root))) return { folder: project.root };
  const work = await findWork(project, { work: name });
  if (work.folder && (work.isCheckout || work.worktree || !mayMake))
    return { folder: work.folder, worktree: work.worktree };
  if (work.branch && !(await commitOf(project.root, work.key)))
    throw new MusterError("not-found", `The worktree of ${work.branch} has been removed, with its branch.`);
  if (mayMake) return treeFor(project, work);
  throw new MusterError(
    "not-found",
    `${work.branch} is not checked out. Open a shell on it, which makes a worktree.`,
  );
}

export async function locate(project: Project, { work, file }: Spot, options?: { mayMake: boolean }) {
  const site = await siteOf(project, work, options);
  const top = file ? ((await findCheckout(site.folder))?.top ?? site.folder) : site.folder;
  return { ...site, path: join(top, file ?? "") };
}

/** A tile with the user's shell, or with their editor. */
export async function openTerminal(
  project: Project,
  { folder, worktree }: Site,
  name: string,
  editorCommand?: string,
) {
  const purpose = editorCommand === undefined ? undefined : "editor";
  const plan = await planAgent(project, { provider: "shell", prompt: editorCommand });
  const id = await project.store.write(
    PERSON,
    (writer) => acceptAgent(writer, project, plan, { name, cwd: folder, worktree, purpose }),
    { durable: true },
  );
  return syncedAgent(project, id);
}

/** For a file, in the folder that holds it. */
export async function openShell(project: Project, spot: Spot): Promise<Agent> {
  const { path, ...site } = await locate(project, spot);
  const folder = spot.file && existsSync(dirname(path)) ? dirname(path) : site.folder;
  return openTerminal(project, { ...site, folder }, `Shell in ${basename(folder)}`);
}
