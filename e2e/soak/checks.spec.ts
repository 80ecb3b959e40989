import { closeSync, openSync, writeSync } from "node:fs";
import Database from "better-sqlite3";
import { databaseFile } from "../../server/store/project-folder.ts";
import { expect, test } from "../fixtures/test.ts";
import { strike } from "./kills.ts";
import { createLedger } from "./ledger.ts";
import { checkIntegrity, checkNothingLeft } from "./record-checks.ts";
import { createRuns } from "./runs.ts";
import { type Stage, setStage } from "./stage.ts";

test.skip(process.platform !== "linux", "It reads /proc.");

/** Writes over the head of the page that the tickets begin on. */
function damage({ muster, rows }: Stage) {
  const [place] = rows<{ at: number }>(
    "select (rootpage - 1) * page_size as at from sqlite_schema, pragma_page_size where name = 'tickets'",
  );
  const db = new Database(databaseFile(muster.project));
  db.pragma("wal_checkpoint(truncate)");
  db.close();
  const file = openSync(databaseFile(muster.project), "r+");
  writeSync(file, "damage", place?.at);
  closeSync(file);
}

test("the soak's checks fail when their promises are broken", { tag: "@full" }, async ({ muster }) => {
  const stage = await setStage(muster, 0);
  const { call, rows, census } = stage;

  const { id } = await call("POST", "/tickets", { title: "Shared" });
  const ledger = createLedger(stage, id);
  const assign = (assignee: string) => call("PATCH", `/tickets/${id}`, { assignee });
  await ledger.note("API", "assignee", assign);
  ledger.check();
  await assign("Nobody");
  expect(ledger.check).toThrow(/The assignee .* is lost/);
  await ledger.note("API", "ticket", async () => {});
  expect(ledger.check).toThrow(/The ticket .* is lost/);

  const runs = createRuns(stage);
  await runs.start(false);
  await runs.finish(false);
  runs.check();
  await call("POST", `/runs/${rows<{ id: string }>("select id from runs")[0]?.id}/retry`, { from: "test" });
  await expect(() => expect(runs.check).toThrow("run-1/test ran twice")).toPass({ timeout: 30_000 });

  // The one kind that `muster stop` misses: without its parent, its session and its environment.
  const prompt = "[[sh env -i setsid -f sleep 321 >/dev/null 2>&1]] [[exit 0]]";
  const agent = await call("POST", "/agents", { provider: "plain", prompt });
  const strays = () => census().flatMap(({ pid, command }) => (command === "sleep 321 " ? pid : []));
  await expect.poll(strays).toHaveLength(1);
  await expect.poll(() => call("GET", `/agents/${agent.id}`)).toMatchObject({ alive: false });
  await muster.json("stop");
  await expect(checkNothingLeft(stage, 2000)).rejects.toThrow(/A process is left behind.*sleep 321/s);
  await strike(strays());
  await checkNothingLeft(stage);

  checkIntegrity(stage);
  damage(stage);
  expect(() => checkIntegrity(stage)).toThrow(/damaged|malformed/);
});
