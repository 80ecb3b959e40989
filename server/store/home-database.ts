import { join } from "node:path";
import { inOrder, openDatabase } from "./database.ts";
import { ensurePrivateFolder, homeDatabaseFile } from "./home.ts";

const migrations = inOrder(
  import.meta.glob<string>("./migrations/home/*.sql", { query: "?raw", import: "default", eager: true }),
);

export const openHomeDatabase = (home: string) =>
  openDatabase({
    file: homeDatabaseFile(ensurePrivateFolder(home)),
    migrations,
    backupFolder: join(home, "backups"),
    verify: true,
  });
