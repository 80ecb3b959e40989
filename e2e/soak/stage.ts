import { strict as assert } from "node:assert";
import Database from "better-sqlite3";
import { databaseFile } from "../../server/store/project-folder.ts";
import { seededRandom } from "../bench/random.ts";
import { censusOf } from "../fixtures/census.ts";
import { writeFiles } from "../fixtures/files.ts";
import type { Muster } from "../fixtures/muster.ts";
import { addProbe } from "../fixtures/probe.ts";

export const AGENTS = 16;

export type Made = { id: string };
export type Stage = Awaited<ReturnType<typeof setStage>>;

/** Reads a database without Muster's code, and holds nothing open that could help it over a kill. */
export function select<Row>(file: string, sql: string, ...values: unknown[]) {
  const db = new Database(file, { readonly: true });
  try {
    return db.prepare<unknown[], Row>(sql).all(...values);
  } finally {
    db.close();
  }
}

/** What every part of the soak works with. */
export async function setStage(muster: Muster, seed: number) {
  const probe = addProbe(muster);
  const census = censusOf(muster);
  const random = seededRandom(seed);
  const counts: Record<string, number> = {};
  // The runs' agents work beside the lone ones.
  writeFiles(muster.home, { "settings.json": { maxAgents: 2 * AGENTS } });
  const { url } = await muster.json<{ url: string }>(muster.project, "--no-open");
  const [device] = await Promise.all([muster.device(), muster.addScripted()]);
  const project = new URL(url).pathname.split("/")[2];
  const pids = { serverPid: 0, hostPid: 0 };

  async function findPids() {
    const { serverPid, hostPid } = await muster.json<typeof pids>("status");
    census(...Object.values(Object.assign(pids, { serverPid, hostPid })));
  }
  await findPids();

  return {
    muster,
    probe,
    census,
    counts,
    url,
    pids,
    findPids,
    /** A whole number below `limit`. Only the soak's main line draws, so a seed always gives the same moves. */
    draw: (limit: number) => Math.floor(random() * limit),
    /** Counts it, and gives its number. */
    count(what: string) {
      counts[what] = (counts[what] ?? 0) + 1;
      return counts[what];
    },
    rows: <Row>(sql: string, ...values: unknown[]) =>
      select<Row>(databaseFile(muster.project), sql, ...values),
    async call<Answer = Made>(method: string, path: string, json?: object): Promise<Answer> {
      const { status, body } = await device.call(method, `/projects/${project}${path}`, json);
      assert.equal(status, 200, `${method} ${path} gave ${status}: ${JSON.stringify(body)}`);
      return body;
    },
  };
}
