import { and, eq } from "drizzle-orm";
import { MUSTER, PERSON } from "../../../shared/history.ts";
import type { OpenedDiff } from "../../../shared/wave/wave-carry-over.ts";
import type { Code } from "../../../shared/work.ts";
import type { Project } from "../../agents/project.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import { lastLanding } from "../../record/landings.ts";
import { changedFiles } from "../../review/diff/changed-files.ts";
import type { Db } from "../../store/database.ts";
import { sha256 } from "../../store/digest.ts";
import { waveRows, waves } from "../../store/tables/project-tables.ts";
import { refOf } from "../../worktrees/git/branches.ts";
import { commitOf } from "../../worktrees/git/git.ts";
import { rowsOfWaves, storedRow } from "../queries.ts";
import { writeCarryOver } from "./carry-over.ts";

/** A row that was carried over shares its branch with the one that took it up. */
const rowsOn = (db: Db, driver: string, branch: string) =>
  db
    .select({ row: waveRows, base: waves.base })
    .from(waveRows)
    .innerJoin(waves, eq(waves.id, waveRows.wave))
    .where(and(eq(waveRows.branch, branch), eq(waves.driver, driver)))
    .all();

/** Names a diff twice: by all the files, and by the changed ones, which stay as they are when the base is merged in. */
async function signOf(project: Project, code: Code) {
  // A diff that git cannot list is known by its files alone.
  const files = await changedFiles(project, code).catch(() => []);
  const changes = files.map(({ path, from, new: now }) => [path, from, now?.id, now?.mode]);
  return changes.length > 0 ? `${code.tree} ${sha256(JSON.stringify(changes))}` : code.tree;
}

const isSameDiff = (one: string, other: string | null) =>
  one.split(" ").some((name) => other?.includes(name));

async function signOfLanded(project: Project, branch: string) {
  const { store, root, id } = project;
  const landing = store.read((db) => lastLanding(db, { work: refOf(branch), driver: id }));
  const tree = landing && (await commitOf(root, `${landing.head}^{tree}`));
  if (!tree) return undefined;
  const base = landing.base ?? (await commitOf(root, `${landing.commit}^`));
  return base ? signOf(project, { base, head: landing.head, tree }) : tree;
}

/** Notes that a person has had a work's whole diff before them. It counts only for the files as they still are. */
export async function noteOpenedDiff(project: Project, { tree, ...on }: OpenedDiff) {
  const { store } = project;
  const work = await findWork(project, on);
  const { branch, baseBranch } = work;
  if (!branch) return;
  const rows = store
    .read((db) => rowsOn(db, project.id, branch))
    .filter(({ row, base }) => base === baseBranch && !(row.diffOpenedAt && isSameDiff(tree, row.diffSeen)));
  if (rows.length === 0) return;
  const code = await codeOf(project, work);
  if (code.tree !== tree) return;
  const [shown, landed] = await Promise.all([signOf(project, code), signOfLanded(project, branch)]);
  await store.write(PERSON, (writer) => {
    for (const { id, wave } of rows.map(({ row }) => row)) {
      const row = storedRow(writer.db, id);
      // What is on a merged branch now is all that can be opened of it.
      writer.update("waveRow", row, { diffOpenedAt: writer.now, diffSeen: (row.landed && landed) || shown });
      writeCarryOver(writer, wave);
    }
  });
}

/** A merged row counts as opened only if a person saw the very change that landed. */
export async function settleOpenedDiffs(project: Project, wave: string) {
  const { store } = project;
  for (const { id, branch, landed } of store.read((db) => rowsOfWaves(db, [wave]))) {
    if (!landed || !branch) continue;
    const looks = (db: Db) => rowsOn(db, project.id, branch).flatMap(({ row }) => row.diffSeen ?? []);
    if (store.read(looks).length === 0) continue;
    const sign = await signOfLanded(project, branch);
    await store.write(MUSTER, (writer) => {
      const isSeen = sign && looks(writer.db).some((seen) => isSameDiff(sign, seen));
      const row = storedRow(writer.db, id);
      writer.update("waveRow", row, { diffOpenedAt: isSeen ? (row.diffOpenedAt ?? writer.now) : null });
      writeCarryOver(writer, wave);
    });
  }
}
