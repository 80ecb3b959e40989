import Sqlite from "better-sqlite3";
import { homeDatabaseFile } from "./home.ts";

const QUERIES = {
  devices: "select substr(id, 1, 8) as word, name as about from devices order by paired_at desc",
  // Commands take an origin's host for it.
  origins: "select substr(origin, instr(origin, '://') + 3) as word, origin as about from origins",
};

export type Paired = keyof typeof QUERIES;

/** What names each device or origin on a command line. It only reads: no home is made or migrated. */
export function pairedNames(home: string, kind: Paired) {
  const sqlite = new Sqlite(homeDatabaseFile(home), { readonly: true, fileMustExist: true });
  try {
    return sqlite.prepare<[], { word: string; about: string }>(QUERIES[kind]).all();
  } finally {
    sqlite.close();
  }
}
