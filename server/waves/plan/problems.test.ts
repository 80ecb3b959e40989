import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { startForge } from "../../../e2e/fixtures/forge/index.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { row } from "../../../e2e/fixtures/waves.ts";
import type { ProjectSummary } from "../../../shared/project.ts";
import type { Ticket } from "../../../shared/ticket.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import type { PlanProblem } from "../../../shared/wave/wave-plan.ts";
import { describeProblem } from "../../../shared/wave/wave-problem.ts";

const FULL = { tags: ["full"] };

async function planner(muster: Muster, path = muster.project) {
  await muster.addScripted();
  const device = await muster.device();
  const { id } = (await device.call("POST", "/projects", { path })).body as ProjectSummary;
  const post = async <Answer>(route: string, json: object) =>
    (await device.call("POST", `/projects/${id}/waves${route}`, json)).body as Answer;
  const planOf = (rows: object[], fields = {}) => ({ name: "Morning", provider: "plain", ...fields, rows });
  async function told(rows: object[], fields = {}, wave = "") {
    const { problems } = await post<{ problems: PlanProblem[] }>(
      `${wave && `/${wave}`}/problems`,
      planOf(rows, fields),
    );
    return problems.map((problem) => `${problem.isNote ? "Note. " : ""}${describeProblem(problem)}`);
  }
  return { post, planOf, told };
}

const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test("a plan's problems name their rows and the next step", async ({ muster }) => {
  const { told, post, planOf } = await planner(muster);
  expect(await told([row("A"), row("B", { dependsOn: ["A"] })])).toEqual([]);
  expect(await told([])).toEqual(like(/^The plan has no rows/));
  const after = (id: string, ...dependsOn: string[]) => row(id, { dependsOn });
  expect(
    await told([
      after("A", "C"),
      after("B", "A"),
      after("C", "B"),
      after("D", "C", "D", "Z"),
      row("E"),
      row("E"),
    ]),
  ).toEqual(
    like(
      /^Row E: 2 rows have this id/,
      /^Row D: It depends on itself/,
      /^Row D: It depends on "Z", and no row/,
      /^Rows C, B, A: .* cycle: A → C → B → A\./,
    ),
  );

  const blank = { goal: { outcome: " ", verify: [] } };
  const unclear = { goal: { authorization: "Commit after I have looked" } };
  expect(await told([row("A", unclear), row("B", blank), row("C", { ...blank, paths: ["../up"] })])).toEqual(
    like(
      /^Rows B, C: .* no outcome/,
      /^Rows B, C: Nothing would verify/,
      /^Row C: .* root/,
      /^Note. Row A: .* no leave/,
    ),
  );

  const ofLength = (length: number) => row("A", { goal: { outcome: "🙂".repeat(length) } });
  const frame = [...((await post<Wave>("", planOf([ofLength(1)]))).rows[0]?.goal ?? "")].length - 1;
  expect(await told([ofLength(3999 - frame)])).toEqual([]);
  expect(await told([ofLength(4000 - frame)])).toEqual(like(/^Row A: Its goal has 4,000 characters/));

  const wrong = [
    { provider: "nobody" },
    { preset: "nothing" },
    { combo: "none" },
    { combo: "research" },
    { on: "gone" },
  ];
  expect(
    (
      await told(
        wrong.map((fields, at) => row(`R${at}`, fields)),
        { base: "trunk" },
      )
    ).filter((line) => !line.startsWith("Note")),
  ).toEqual(
    like(
      /^There is no branch "trunk"/,
      /^Row R4: There is no branch "gone"/,
      /^Row R0: [^"]*"nobody"/,
      /^Row R1: No preset is named "nothing"/,
      /^Row R2: No combo is named "none"/,
      /^Row R3: "Research" needs the input "question"/,
    ),
  );

  writeFiles(muster.project, {
    ".muster/config.json": { checks: [{ name: "t", command: "make", folder: "my app" }] },
  });
  const unverified = [row("A", { goal: { verify: undefined } })];
  expect(await told(unverified)).toEqual(like(/not trusted yet/));
  await muster.json("trust", "--yes");
  const draft = await post<Wave>("", planOf(unverified));
  expect(draft.problems).toEqual([]);
  expect(draft.rows[0]?.goal).toContain("Verify:\n- cd './my app' && make\n");
});

test("a row's ticket must be open, free, and in no cycle with the board", FULL, async ({ muster }) => {
  const { told, post, planOf } = await planner(muster);
  const add = async (...args: string[]) => (await muster.json<Ticket>("ticket", "add", ...args)).id;
  const first = await add("First");
  const between = await add("Between", "--depends-on", first);
  const last = await add("Last", "--depends-on", between);
  const closed = await add("Closed", "--status", "discarded");

  expect(
    await told([first, first.slice(0, 8), closed, "ffffffff"].map((ticket, at) => row(`R${at}`, { ticket }))),
  ).toEqual(like(/^Row R3: No ticket has/, /^Rows R0, R1: .* more than one row/, /^Row R2: .* is discarded/));
  expect(await told([row("A", { ticket: first, dependsOn: ["B"] }), row("B", { ticket: last })])).toEqual(
    like(
      /^Rows B, A: .* cycle: A → B → ticket \w{4} → A\./,
      /^Note. Row B: .*"Between"\), outside this wave/,
    ),
  );
  const [A, B] = [row("A", { ticket: first, script: "exit 1" }), row("B", { ticket: between })];
  expect(await told([A, B])).toEqual(like(/^Note. Row B: .* Confirming drops that dependency/));

  const turned = [{ ...A, dependsOn: ["B"] }, B];
  expect(await told(turned)).toContainEqual(expect.stringContaining("cycle: A → B → A"));
  const { id } = await post<Wave>("", planOf([A, { ...B, dependsOn: ["A"] }]));
  await post(`/${id}/start`, {});
  expect(await told([A])).toEqual(like(/^Row A: .* is in the wave "Morning"/));
  expect(await told(turned, {}, id)).toEqual(like(/^Note/));
});

test("a wave on a forge is told of rows that would land locally", FULL, async ({ muster }) => {
  const { told } = await planner(muster);
  const rows = [row("A"), row("B", { goal: { authorization: "You may open a PR." } })];
  expect(await told(rows)).toEqual([]);
  const forge = await startForge("github");
  onTestFinished(() => forge.close());
  await forge.host(muster);
  expect(await told(rows)).toEqual(like(/^Note. Row A: .* your local main/));
});

test("a folder without git, or without a commit, can start no wave", FULL, async ({ muster }) => {
  const folder = join(muster.root, "bare-folder");
  writeFiles(folder, { "notes.txt": "" });
  const { told } = await planner(muster, folder);
  expect(await told([row("A")])).toEqual(like(/is not in a git repository/));
  await (await projectWith(muster, {})).sh("git init -q", folder);
  expect(await told([row("A")])).toEqual(like(/Make a first commit/));
});

test("an imported plan keeps its problems, and a started one its base", FULL, async ({ muster }) => {
  const { post, planOf } = await planner(muster);
  const imported = (rows: object[]) =>
    post<Wave>("/from-file", { name: "plan.json", text: JSON.stringify(planOf(rows)) });
  expect(await imported([row("A", { dependsOn: ["Z"] })])).toMatchObject({
    state: "draft",
    problems: [{ rows: ["A"] }],
  });

  const rows = [row("A", { script: "exit 1" })];
  const { id } = await imported(rows);
  await post(`/${id}/start`, {});
  await (await projectWith(muster, {})).sh("git branch other");
  const input = JSON.stringify(planOf(rows, { base: "other" }));
  expect((await muster.run(["wave", "edit", id, "-"], { input })).stderr).toContain("lands on main");

  await muster.json("wave", "close", id);
  await muster.json("wave", "delete", (await muster.json<Wave>("wave", "next", id)).id);
  expect(await muster.json("wave", "show", id)).toMatchObject({ next: null, isCarryOverWaiting: true });
});
