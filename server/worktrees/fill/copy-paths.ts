import { constants } from "node:fs";
import { copyFile, mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { dirname } from "node:path";
import { pathIn, type Raw } from "../git/git.ts";
import { entryAt } from "../snapshots/private-index.ts";

/** Makes `path` a real folder under `top`, so that nothing is written through a link. */
async function makeFolder(top: string, path: Raw) {
  if (path === ".") return void (await mkdir(top, { recursive: true }));
  await makeFolder(top, dirname(path));
  if (entryAt(top, path)?.isDirectory()) return;
  await rm(pathIn(top, path), { force: true });
  await mkdir(pathIn(top, path));
}

/** Copies files, links and folders by their bytes' names, over what is there. Sockets and pipes hold nothing. */
export async function copyPaths(from: string, to: string, paths: Raw[]) {
  async function copy(path: Raw) {
    const [found, source, target] = [entryAt(from, path), pathIn(from, path), pathIn(to, path)];
    if (found?.isDirectory()) {
      await makeFolder(to, path);
      for (const name of await readdir(source, "latin1")) await copy(`${path}/${name}`);
    } else if (found?.isFile() || found?.isSymbolicLink()) {
      await rm(target, { recursive: true, force: true });
      if (found.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE);
      else await symlink(await readlink(source, "buffer"), target);
    }
  }
  for (const path of paths.map((path) => path.replace(/\/$/, "")).filter((path) => entryAt(from, path))) {
    await makeFolder(to, dirname(path));
    await copy(path);
  }
}

export const namesIn = (folder: string): Promise<Raw[]> => readdir(folder, "latin1");

/** Deletes a path, unless a link or a file stands where one of its folders was. */
export async function clearPath(top: string, path: Raw) {
  const name = path.replace(/\/$/, "");
  const isReal = [...name.matchAll(/\//g)].every(({ index }) =>
    entryAt(top, name.slice(0, index))?.isDirectory(),
  );
  if (isReal) await rm(pathIn(top, name), { recursive: true, force: true });
}
