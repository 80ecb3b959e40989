import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { and, eq } from "drizzle-orm";
import type { RunnableFile, TrustGrant } from "../../shared/config.ts";
import { MusterError } from "../../shared/error.ts";
import { sha256 } from "../store/digest.ts";
import { stateFolder } from "../store/project-folder.ts";
import { trustedFiles } from "../store/tables/home-tables.ts";
import { jsonFilesIn, readText } from "./json-file.ts";
import { CONFIG_KINDS, type Place, projectConfigFile } from "./place.ts";

export function isTrusted({ homeDb, root }: Place, file: string, hash: string) {
  if (root === undefined) return false;
  const thisFile = and(eq(trustedFiles.project, root), eq(trustedFiles.path, relative(root, file)));
  return homeDb.read((db) => db.select().from(trustedFiles).where(thisFile).get())?.hash === hash;
}

/** Everything in the repository that could start a program. */
export function runnableFiles(place: Place): RunnableFile[] {
  const { root } = place;
  if (root === undefined) return [];
  const files = CONFIG_KINDS.flatMap((kind) => jsonFilesIn(join(stateFolder(root), kind)));
  return [...files, ...[projectConfigFile(root)].filter(existsSync)].flatMap((file) => {
    try {
      const content = readText(file);
      const hash = sha256(content);
      return { path: relative(root, file), hash, content, trusted: isTrusted(place, file, hash) };
    } catch (error) {
      // It cannot run either, and its own list says why.
      if (error instanceof MusterError) return [];
      throw error;
    }
  });
}

export async function trust({ homeDb, root }: Place, grant: TrustGrant) {
  if (root === undefined) return;
  await homeDb.write(
    (db) => {
      for (const { path, hash } of grant) {
        db.insert(trustedFiles)
          .values({ project: root, path, hash })
          .onConflictDoUpdate({ target: [trustedFiles.project, trustedFiles.path], set: { hash } })
          .run();
      }
    },
    { durable: true },
  );
}

/** For a project whose folder is deleted. */
export const forgetTrust = (homeDb: Place["homeDb"], root: string) =>
  homeDb.write((db) => db.delete(trustedFiles).where(eq(trustedFiles.project, root)).run());
