import { closeSync, openSync, writeSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { databaseFile } from "../store/project-folder.ts";

const PAGE_BYTES = 4096;

test("damage that nothing reads is found in a large record too", { tags: ["full"] }, async ({ muster }) => {
  await muster.json("ticket", "add", "Kept");
  const file = databaseFile(muster.project);
  const sqlite = new Sqlite(file);
  sqlite.exec("create table padding as select zeroblob(30000000) as bytes");
  const page = sqlite.prepare("select rootpage from sqlite_schema where name = 'padding'").pluck().get();
  sqlite.close();
  const fd = openSync(file, "r+");
  writeSync(fd, Buffer.alloc(PAGE_BYTES, 0xff), 0, PAGE_BYTES, (page - 1) * PAGE_BYTES);
  closeSync(fd);

  await muster.run(["--no-open"]);
  const device = await muster.device();
  await expect
    .poll(async () => (await device.call("GET", "/projects")).body)
    .toMatchObject([{ loss: { state: "damaged", backup: { tickets: 1 } } }]);
  await muster.json("restore");
  expect(await muster.json("ticket", "list")).toMatchObject([{ title: "Kept" }]);
});
