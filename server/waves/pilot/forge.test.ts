import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { startForge } from "../../../e2e/fixtures/forge/index.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { describe, expect, test } from "../../../e2e/fixtures/vitest.ts";
import { waveOf } from "../../../e2e/fixtures/waves.ts";
import { ForgeKind } from "../../../shared/forge.ts";
import type { JobState } from "../../../shared/pull.ts";
import type { Wave } from "../../../shared/wave/wave.ts";
import { present } from "../../store/ids.ts";

const FULL = { tags: ["full"], timeout: 300_000 };
const PATIENT = { timeout: 120_000, interval: 500 };
const ADD_CI = "; mkdir -p .github/workflows; touch .github/workflows/ci.yml .gitlab-ci.yml";
const OPENING = /^POST .*\/(pulls|merge_requests)$/;
const MERGING = /^PUT .*\/merge$/;

/** A wave whose rows each write a file of their name. `rows` gives each row's dependencies. CI gives `ci`. */
async function waveOn(
  muster: Muster,
  kind: ForgeKind,
  rows: Record<string, string[]>,
  ci: JobState | "none" = "passed",
) {
  const forge = await startForge(kind);
  onTestFinished(forge.close);
  await forge.host(muster);
  const { repository } = forge;
  if (ci !== "none") repository.ci = () => [{ name: "unit", state: ci }];
  const log = join(muster.root, "checked");
  const stall = `while [ -e slow.txt -a ! -e ${muster.root}/go ]; do sleep 0.1; done`;
  const planned = Object.entries(rows).map(([id, dependsOn]) => ({
    id,
    title: `Add ${id}`,
    dependsOn,
    goal: {
      outcome: `[[sh ls > ${id}.txt${id === "ci" ? ADD_CI : ""}]]`,
      verify: [`echo ${id}: *.txt >> ${log}; ${stall}; test ! -e bad.txt`],
      authorization: "You may commit and open a pull request.",
    },
  }));
  const { id, post } = await waveOf(muster, planned);
  const show = () => post("look");
  const row = async (key: string) => present((await show()).rows.find((one) => one.id === key));
  const pull = (key: string) =>
    repository.synced(present(repository.pulls.find(({ title }) => title === `Add ${key}`)));
  return {
    id,
    forge,
    repository,
    show,
    row,
    pull,
    start: ({ authorizeMerge = true } = {}) => post("start", { authorizeMerge }),
    /** Matches "state cause: reason". */
    until: (key: string, words: RegExp) =>
      expect
        .poll(
          () => row(key).then(({ state, cause, reason }) => `${state}${cause ? ` ${cause}` : ""}: ${reason}`),
          PATIENT,
        )
        .toMatch(words),
    setCi: (key: string, state: JobState) => repository.jobs.set(pull(key).head, [{ name: "unit", state }]),
    asked: (what: RegExp) => forge.requests.filter(({ method, url }) => what.test(`${method} ${url}`)),
    /** Each run of a verify command, with the files that it saw. */
    checked: () => readFileSync(log, "utf8").trim().split("\n"),
    merges: () =>
      repository.git("log", "--first-parent", "--merges", "--reverse", "--format=%s", "main").split("\n"),
  };
}

describe.each(ForgeKind.options)("on %s", (kind) => {
  test(
    "a row is pushed, waits for CI and is merged, and the next starts from that",
    kind === "github" ? {} : FULL,
    async ({ muster }) => {
      const { repository, start, until, setCi, pull, row, asked, merges } = await waveOn(
        muster,
        kind,
        { a: [], b: ["a"] },
        "running",
      );
      await start();
      await until("a", /^landing: .*CI has not finished: unit/);
      expect(pull("a").body).toMatch(/ls \\?> a\\?\.txt.*passed/s);
      expect(pull("a").body).not.toMatch(/authori[sz]/i);
      expect(asked(MERGING)).toEqual([]);
      repository.ci = () => [{ name: "unit", state: "passed" }];
      setCi("a", "passed");
      await until("b", /^landed/);
      expect(merges()).toEqual(["Add a", "Add b"]);
      expect(repository.git("rev-parse", `${pull("b").head}^`)).toBe(pull("a").landed);
      expect(await row("b")).toMatchObject({ landed: repository.tip("main"), pr: { state: "merged" } });
    },
  );

  test(
    "a repository without CI does not hang, and CI that is late is waited for",
    FULL,
    async ({ muster }) => {
      const { start, until, setCi, merges } = await waveOn(muster, kind, { a: [], ci: ["a"] }, "none");
      await start();
      await until("ci", /^landing: .*CI has not started/);
      setCi("ci", "failed");
      await until("ci", /^blocked forge: .*CI failed: unit/);
      expect(merges()).toEqual(["Add a"]);
    },
  );

  test(
    "failed CI, an objection and protection each hold back their own row, until they clear",
    FULL,
    async ({ muster }) => {
      const wave = await waveOn(muster, kind, { a: [], b: [], c: [], d: [] }, "running");
      const { forge, repository, until, setCi, pull, asked, merges } = wave;
      repository.protection = { checks: ["unit"], approvals: 1 };
      await wave.start();
      for (const key of "abcd") await until(key, /CI has not finished/);
      const approve = (key: string, isApproval = true) =>
        pull(key).reviews.splice(0, 1, { author: "owner", isApproval });
      setCi("a", "failed");
      approve("b", false);
      approve("d");
      for (const key of "bcd") setCi(key, "passed");
      await until("d", /^landed/);
      await until("a", /^blocked forge: .*CI failed: unit/);
      await until("b", /^blocked forge: .*Changes are asked for by owner/);
      await until("c", /^waiting forge: .*approval/);
      expect(asked(MERGING)).toHaveLength(1);

      // Nobody looks now, so pilot must notice by itself.
      const before = forge.requests.length;
      setCi("a", "passed");
      for (const key of "abc") approve(key);
      await expect.poll(merges, PATIENT).toHaveLength(4);
      expect(asked(MERGING)).toHaveLength(4);
      expect(forge.requests.length - before).toBeLessThan(120);
    },
  );

  test("where branches must be up to date, only the next row is updated", FULL, async ({ muster }) => {
    const wave = await waveOn(muster, kind, { a: [], b: [], c: [] }, "running");
    const { repository, until, setCi, pull } = wave;
    repository.protection = { checks: ["unit"], mustBeUpToDate: true };
    await wave.start();
    for (const key of "abc") await until(key, /CI has not finished/);
    const first = { b: pull("b").head, c: pull("c").head };
    setCi("a", "passed");
    await until("a", /^landed/);
    setCi("b", "passed");
    await expect.poll(() => wave.row("b"), PATIENT).not.toMatchObject({ pr: { head: first.b } });
    setCi("c", "passed");
    await until("c", new RegExp(`^landing: Waits for its turn to land, after .${pull("b").number}`));
    expect(repository.git("log", "-1", "--format=%P", pull("b").head)).toBe(`${first.b} ${pull("a").landed}`);
    expect(pull("c").head).toBe(first.c);
    repository.ci = () => [{ name: "unit", state: "passed" }];
    setCi("b", "passed");
    await until("c", /^landed/);
    expect(repository.git("log", "-1", "--format=%P", pull("c").head)).toBe(`${first.c} ${pull("b").landed}`);
    expect(wave.checked()).toContain("c: a.txt b.txt c.txt");
  });

  test(
    "what is done by hand shows at the next look, and pushed code is checked before it lands",
    FULL,
    async ({ muster }) => {
      const wave = await waveOn(muster, kind, { a: [], b: [], c: [] }, "running");
      const { id, repository, until, setCi, pull, row, asked } = wave;
      await wave.start();
      for (const key of "abc") await until(key, /CI has not finished/);
      repository.ci = () => [{ name: "unit", state: "passed" }];
      const landed = repository.merge(pull("a"), true);
      pull("b").state = "closed";
      const pushed = repository.commit(pull("c").branch, "more.txt", "by hand");
      expect((await muster.json<Wave>("wave", "show", id)).rows).toMatchObject([
        { state: "landed", landed },
        { state: "blocked", cause: "pull-closed" },
        { state: "blocked", cause: "changed", pr: { head: pushed } },
      ]);
      expect(asked(MERGING)).toEqual([]);

      pull("b").state = "open";
      setCi("b", "passed");
      await until("b", /^landed/);
      expect(await row("c")).toMatchObject({ state: "blocked", cause: "changed" });
      await muster.json("wave", "retry", id, "c");
      await until("c", /^landed/);
      expect((await row("c")).runs).toHaveLength(2);
      expect(wave.checked()).toContain("c: a.txt b.txt c.txt more.txt");
      expect(repository.pulls).toHaveLength(3);
    },
  );

  test(
    "without the authorization a row stops at its pull request, and a base that breaks it keeps it out",
    FULL,
    async ({ muster }) => {
      const { repository, start, until, asked, setCi, show } = await waveOn(muster, kind, { ci: [] }, "none");
      await start({ authorizeMerge: false });
      const needs = () => show().then(() => muster.json("attention"));
      await until("ci", /^ready|CI has not started/);
      expect(await needs()).toEqual([]);
      setCi("ci", "running");
      await until("ci", /^ready unmerged/);
      await expect.poll(needs, PATIENT).toEqual([]);
      setCi("ci", "passed");
      await expect.poll(needs, PATIENT).toMatchObject([{ kind: "input", row: "ci" }]);
      expect(repository.pulls).toMatchObject([{ state: "open" }]);
      repository.commit("main", "bad.txt", "");
      await start();
      await until("ci", /^blocked fails-on-base/);
      expect(asked(MERGING)).toEqual([]);
    },
  );

  test(
    "an authorization that is withdrawn while the row is measured calls the merge off",
    FULL,
    async ({ muster }) => {
      const { id, repository, start, until, asked } = await waveOn(muster, kind, { a: [] });
      await start({ authorizeMerge: false });
      await until("a", /^ready unmerged/);
      repository.commit("main", "slow.txt", "");
      await start();
      await until("a", /^landing: Is measured/);
      await muster.json("wave", "withdraw", id);
      writeFiles(muster.root, { go: "" });
      await until("a", /^ready unmerged/);
      expect(asked(MERGING)).toEqual([]);
      await muster.json("wave", "merge", id, "a");
      await until("a", /^landed/);
      expect(asked(MERGING)).toHaveLength(1);
    },
  );

  test(
    "outages at each step give one pull request and one merge, and pass without a person",
    FULL,
    async ({ muster }) => {
      const { forge, repository, start, until, merges } = await waveOn(muster, kind, { a: [], b: ["a"] });
      forge.failGit(/receive-pack$/, "lost");
      for (const how of [500, 429, "lost"] as const) forge.fail(OPENING, how);
      for (const how of [405, 502, 429, "lost"] as const) forge.fail(MERGING, how);
      forge.fail(/^GET .*\/(reviews|approvals)$/, 500, 3);
      await start();
      await expect.poll(merges, PATIENT).toEqual(["Add a", "Add b"]);
      await until("b", /^landed/);
      expect(repository.pulls).toHaveLength(2);
    },
  );

  test("a kill while the forge acts repeats nothing", FULL, async ({ muster }) => {
    const { forge, repository, start, until, asked, merges } = await waveOn(muster, kind, { a: [] });
    forge.failGit(/receive-pack$/, "held");
    forge.fail(OPENING, "silent");
    forge.fail(OPENING, "held");
    forge.fail(MERGING, "silent");
    forge.fail(MERGING, "held");
    await start();
    const moments = [
      () => repository.git("branch").includes("\n"),
      () => asked(OPENING).length === 1,
      () => repository.pulls.length === 1,
      () => asked(MERGING).length === 1,
      () => repository.pulls[0]?.state === "merged",
    ];
    for (const hasCome of moments) {
      await expect.poll(hasCome, PATIENT).toBe(true);
      await muster.killServer();
      await muster.json("wave", "list");
    }
    await until("a", /^landed/);
    expect([repository.pulls.length, asked(OPENING).length, asked(MERGING).length]).toEqual([1, 2, 2]);
    expect(merges()).toEqual(["Add a"]);
  });

  test("a refused token waits for a person, and a spent rate limit for its end", FULL, async ({ muster }) => {
    const { id, forge, repository, start, show, until, setCi } = await waveOn(
      muster,
      kind,
      { a: [] },
      "running",
    );
    forge.fail(/./, 401, Infinity);
    await start();
    await until("a", /^blocked \S+: .*refused the saved token.*muster forge login/);
    await expect.poll(show, PATIENT).toMatchObject({ state: "waiting" });
    forge.mend();
    await muster.json("wave", "retry", id);
    await until("a", /CI has not finished/);

    forge.fail(/./, "spent");
    setCi("a", "passed");
    await until("a", /^landing: .*rate limit/);
    const sent = forge.requests.length;
    await show();
    expect(forge.requests).toHaveLength(sent);
    // A new server knows of no pause, as after the hour.
    await muster.json("restart");
    await until("a", /^landed/);
    expect(repository.pulls).toHaveLength(1);
  });

  test("a row waits while its dependency's merge cannot be fetched", FULL, async ({ muster }) => {
    const { forge, repository, start, until, pull, row } = await waveOn(muster, kind, { a: [], b: ["a"] });
    await start({ authorizeMerge: false });
    await until("a", /^ready/);
    forge.failGit(/./, 500, Infinity);
    repository.merge(pull("a"));
    await until("b", /^pending.*fetch/);
    expect(await row("b")).toMatchObject({ worktree: null, runs: [] });
    forge.mend();
    await until("b", /^ready/);
    expect(repository.git("show", `${pull("b").head}:b.txt`)).toContain("a.txt");
  });
});
