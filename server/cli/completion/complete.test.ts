import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { removeFolder, writeFiles } from "../../../e2e/fixtures/files.ts";
import { parse } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { NewTicket } from "../../../shared/ticket.ts";
import { setDeleted } from "../../record/deletion.ts";
import { createTicket } from "../../record/tickets.ts";
import { openHomeDatabase } from "../../store/home-database.ts";
import { LISTED, newestIds } from "../../store/newest-ids.ts";
import { openProjectStore } from "../../store/project-store.ts";
import { createProgram } from "../program.ts";
import { complete } from "./complete.ts";

let folder: string;
let home: string;
let root: string;

beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "muster-completion-")));
  [home, root] = [join(folder, "home"), join(folder, "my shop")];
  mkdirSync(root);
  vi.stubEnv("MUSTER_HOME", home).stubEnv("MUSTER_PROJECT", root);
});
afterEach(() => removeFolder(folder));

const at = async (line: string) => complete(await createProgram(), `muster ${line}`);
const wordsAt = async (line: string) => (await at(line)).offers.map(({ word }) => word);

async function addTickets(...titles: string[]) {
  const store = await openProjectStore(home, root);
  const ids = await store.write(PERSON, (writer) =>
    titles.map((title) => {
      const { id } = createTicket(writer, parse(NewTicket, { title }, "The ticket"));
      if (title === "Deleted") setDeleted(writer, "ticket", id, true);
      return id;
    }),
  );
  store.close();
  return ids;
}

test.for([
  ["tic", ["ticket"]],
  ["__", []],
  ["--json agent sc", ["screen"]],
  ["help ticket mo", ["move"]],
  ["intake mail f", ["forget"]],
  ["ticket add x --pr", ["--priority", "--project"]],
  ["ticket list --no", []],
  ["ticket add -- --pr", []],
  ["ticket add --description --status r", []],
  ["ticket add 'Fix login' --status r", ["ready"]],
  ["ticket move 3f2a in_", ["in_progress", "in_review"]],
  ["goal list --status ac", ["active", "achieved"]],
  ["export --format=c", ["--format=csv"]],
  ["pr merge '#13' --strategy s", ["squash"]],
  ["role set w", ["worker"]],
  ["agent start --provider c", ["claude-code", "codex"]],
  ["combo run fl", ["flash-review"]],
  ["combo run Fl", ["Flash-review"]],
])("muster %s", async ([line, words]) => {
  expect(await wordsAt(line)).toEqual(words);
});

test.for([
  ["import ", "files"],
  ["pr open x --body-file ", "files"],
  ["combo run ./", "files"],
  ["export > ", "files"],
  ["~/co", "folders"],
  ["ticket list --project=", "folders"],
  ["agent start ", undefined],
])("the shell finds the paths for muster %s", async ([line, paths]) => {
  expect(await at(line)).toMatchObject({ offers: [], paths });
});

test("ids come with their titles, newest first, and the deleted only for restore", async () => {
  const ids = await addTickets("Fix login", "Deleted", "Two\tlines\n\x1b[31mred");
  const [first, deleted, last] = ids.map((id) => id.slice(0, 8));
  expect((await at("agent start --ticket ")).offers).toEqual([
    { word: last, about: "backlog: Two lines [31mred" },
    { word: first, about: "backlog: Fix login" },
  ]);
  expect(await wordsAt("ticket restore ")).toEqual([deleted]);
  expect(await wordsAt(`wave add --ticket ${last} ${first.slice(0, 7)}`)).toEqual([first]);
  expect(await wordsAt(`ticket show ${first}-`)).toEqual([ids[0]]);
  vi.stubEnv("MUSTER_PROJECT", folder);
  expect(await wordsAt("ticket show ")).toEqual([]);
  expect(await wordsAt(`--project "${root}" ticket show `)).toEqual([last, first]);
});

test("the start of an id reaches past the newest fifty", async () => {
  const [oldest] = await addTickets(...Array.from({ length: 60 }, (_, n) => `Ticket ${n}`));
  expect(await wordsAt("ticket show ")).toHaveLength(50);
  expect(await wordsAt(`ticket show ${oldest.slice(0, 2)}`)).toContain(oldest.slice(0, 8));
});

test("each listing fits the record's tables", async () => {
  await addTickets("Fix login");
  expect(LISTED.filter((kind) => newestIds(root, kind, "").length > 0)).toEqual(["ticket"]);
});

test("nothing is made, and a damaged record only offers nothing", async () => {
  for (const line of ["ticket show ", "merge ", "agent start --preset "]) await at(line);
  expect([existsSync(home), readdirSync(root)]).toEqual([false, []]);
  writeFiles(root, { ".muster/project.db": "not a database ".repeat(100) });
  expect(await wordsAt("ticket show ")).toEqual([]);
});

test("a name that a shell would expand is not offered", async () => {
  const git = (...args: string[]) =>
    execFileSync("git", args, { cwd: root, env: { PATH: process.env.PATH }, stdio: "pipe" });
  git("init");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start");
  for (const branch of ["fix/größe", "fix$(date)", "fix;ls"]) git("branch", branch);
  writeFiles(join(root, ".muster/combos"), {
    "plain.json": '\ufeff{ "name": "My chain" }\r\n',
    "odd.json": { name: "my `date`" },
    "broken.json": "{",
  });
  expect(await wordsAt("merge fix")).toEqual(["fix/größe"]);
  expect(await wordsAt("combo show my")).toEqual(["my-chain"]);
});

test("devices and origins are offered, and looking for them makes no home", async () => {
  expect([await wordsAt("device revoke "), existsSync(home)]).toEqual([[], false]);
  const homeDb = await openHomeDatabase(home);
  await homeDb.write(({ $client }) =>
    $client.exec(`
      insert into devices (id, token_hash, name, paired_at) values ('6b1d0000-1111', 'x', 'Phone', 1);
      insert into origins values ('https://muster.example.com', 1)`),
  );
  homeDb.close();
  expect((await at("device revoke ")).offers).toEqual([{ word: "6b1d0000", about: "Phone" }]);
  for (const line of ["origin remove m", "link "])
    expect(await wordsAt(line)).toEqual(["muster.example.com"]);
  expect(await wordsAt("origin add ")).toEqual([]);
});
