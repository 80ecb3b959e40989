import { strict as assert } from "node:assert";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { databaseFile } from "../../server/store/project-folder.ts";
import { until } from "../bench/until.ts";
import { isAlive } from "../fixtures/census.ts";
import { type Stage, select } from "./stage.ts";

const CLAIMS = `
  select title, coalesce(owner_pid, agents.pid) as pid, runs.state in ('running', 'waiting') as isRunning
  from tickets left join agents on agents.id = owner left join runs on runs.id = owner where owner is not null`;

/** Whether an owner lives is asked of the system, and not of Muster. */
export async function checkClaims({ rows }: Stage) {
  const orphans = () =>
    rows<{ title: string; pid: number | null; isRunning: number | null }>(CLAIMS)
      .filter(({ pid, isRunning }) => !isRunning && !isAlive(pid))
      .map(({ title }) => title);
  await until("claims to end", () => orphans().length === 0).catch(() =>
    assert.fail(`These claims have outlived their owners: ${orphans().join(", ")}`),
  );
}

export async function checkNothingLeft({ census }: Stage, timeout = 60_000) {
  const left = () => census().map(({ pid, command }) => `${pid} ${command}`);
  await expect.poll(left, { timeout, intervals: [40], message: "A process is left behind" }).toEqual([]);
}

/** The record, its backup and the home's database. */
export function checkIntegrity({ muster: { home, project } }: Stage) {
  const backups = readdirSync(join(home, "backups")).filter((name) => name.endsWith(".db"));
  const files = [
    databaseFile(project),
    join(home, "home.db"),
    ...backups.map((name) => join(home, "backups", name)),
  ];
  for (const file of files) {
    assert.deepEqual(
      select(file, "pragma integrity_check"),
      [{ integrity_check: "ok" }],
      `${file} is damaged.`,
    );
    assert.deepEqual(select(file, "pragma foreign_key_check"), [], `${file} refers to rows that it lacks.`);
  }
}

/** A kill may be logged. A slip in the code may not. */
export function checkLogs({ muster: { home } }: Stage) {
  for (const name of ["server.log", "host.log"]) {
    const slip = /.*(TypeError|RangeError|ReferenceError|MaxListeners).*/.exec(
      readFileSync(join(home, name), "utf8"),
    );
    assert(!slip, `${name} has: ${slip?.[0]}`);
  }
}
