import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type StandIn, startForge } from "../../e2e/fixtures/forge/index.ts";
import { ForgeKind } from "../../shared/forge.ts";
import { siteAt } from "./addresses.ts";
import { clientOf } from "./forge.ts";
import { createRequests } from "./requests.ts";

describe.each(ForgeKind.options)("the client for %s", (kind) => {
  let forge: StandIn;
  beforeEach(async () => {
    forge = await startForge(kind);
    forge.repository.commit("main", "README.md", "shop");
    forge.repository.commit("feature/cart", "cart.js", "total");
  });
  afterEach(() => forge.close());

  async function client({ token = forge.token, answerMs = 30_000, path = forge.repository.path } = {}) {
    const site = siteAt(kind, forge.url);
    const requests = createRequests(site, token ? { token, from: "saved" } : undefined, answerMs);
    return (await clientOf(site, requests)).repository(path);
  }
  const wanted = () => ({
    title: "Cart",
    body: "Text",
    baseBranch: "main",
    isDraft: false,
    source: { path: forge.repository.path, branch: "feature/cart" },
  });

  test("opens, finds, edits and merges, from a fork too", async () => {
    const repository = await client();
    const fork = forge.fork("visitor");
    const head = fork.commit("feature/cart", "other.js", "other");
    const source = { path: fork.path, branch: "feature/cart" };
    const draft = await repository.createPull({ ...wanted(), source, isDraft: true });
    expect(draft).toMatchObject({ title: "Cart", isDraft: true, head, sourcePath: fork.path, state: "open" });
    expect(await repository.editPull(draft, { title: "New", body: "" })).toMatchObject({
      title: "New",
      isDraft: true,
    });
    expect(await repository.latestPull(wanted().source)).toBeUndefined();
    await repository.markReady(await repository.pull(draft.number));
    expect(await repository.pull(draft.number)).toMatchObject({ title: "New", isDraft: false });

    const pull = await repository.createPull(wanted());
    await expect(repository.createPull(wanted())).rejects.toThrow("already exists");
    expect(await repository.latestPull(source)).toMatchObject({ number: draft.number });
    await expect(repository.mergePull({ ...pull, head }, "squash")).rejects.toMatchObject({ status: 409 });
    await repository.mergePull(pull, "squash");
    expect(await repository.latestPull(wanted().source)).toMatchObject({
      state: "merged",
      landed: forge.repository.tip("main"),
    });
  });

  test("works at the old path of a repository that has moved", async () => {
    const path = "former/shop";
    forge.repository.formerPath = path;
    const repository = await client({ path });
    const source = { path, branch: "feature/cart" };
    const pull = await repository.createPull({ ...wanted(), source });
    expect(await repository.latestPull(source)).toMatchObject({ number: pull.number, sourcePath: path });
    await repository.mergePull(pull, "merge");
    await repository.createIssue({ title: "Totals", body: "" });
    expect(forge.repository).toMatchObject({ pulls: [{ state: "merged" }], issues: [{ title: "Totals" }] });
  });

  test("opens from a fork that has the same owner", async () => {
    const fork = forge.addRepository("acme/shop-fork");
    fork.git("fetch", forge.repository.folder, "main:main");
    const head = fork.commit("feature/cart", "other.js", "other");
    const source = { path: fork.path, branch: "feature/cart" };
    expect(await (await client()).createPull({ ...wanted(), source })).toMatchObject({ head });
  });

  test.runIf(kind === "github")("does not take the pause between two jobs for the end of CI", async () => {
    const pull = forge.repository.openPull({ title: "Cart", branch: "feature/cart" });
    forge.repository.jobs.set(pull.head, [{ name: "build", state: "passed" }]);
    forge.repository.unfinished.add(pull.head);
    const repository = await client();
    expect(await repository.jobs(pull)).toMatchObject([{ name: "build" }, { name: "CI", state: "running" }]);
    forge.fail(/actions\/runs/, 403);
    expect(await repository.jobs(pull)).toMatchObject([{ name: "build" }]);
  });

  test.runIf(kind === "gitlab")(
    "takes a pipeline on the merged result only for the head that it merged",
    async () => {
      const [repository, hosted] = [await client(), forge.repository];
      const pull = hosted.openPull({ title: "Cart", branch: "feature/cart" });
      pull.mergedResult = hosted.git(
        "commit-tree",
        "-p",
        "main",
        "-p",
        pull.head,
        "-m",
        "Merge",
        "main^{tree}",
      );
      hosted.jobs.set(pull.mergedResult, [{ name: "unit", state: "passed" }]);
      expect(await repository.jobs(pull)).toMatchObject([{ name: "unit", state: "passed" }]);
      hosted.commit("feature/cart", "cart.js", "untested");
      expect(await repository.jobs(hosted.synced(pull))).toEqual([]);
    },
  );

  test.runIf(kind === "gitlab")("tells a role that may not merge from a bad token", async () => {
    const pull = forge.repository.openPull({ title: "Cart", branch: "feature/cart" });
    forge.repository.mayMerge = false;
    await expect((await client()).mergePull(pull, "merge")).rejects.toThrow("does not let tester merge");
    await expect((await client({ token: "wrong" })).mergePull(pull, "merge")).rejects.toThrow("Log in anew");
  });

  test.runIf(kind === "gitlab")("reads a log full of section marks at once", async () => {
    const pull = forge.repository.openPull({ title: "Cart", branch: "feature/cart" });
    const log = `${"section_start:1:".repeat(15_000)}\nsection_start:1:build[collapsed=true]\rthe end`;
    forge.repository.jobs.set(pull.head, [{ name: "build", state: "failed", log }]);
    const [job] = await (await client()).jobs(pull);
    const before = process.cpuUsage();
    const end = (await job.log()).slice(-200);
    expect([end.includes("the end"), end.includes("collapsed")]).toEqual([true, false]);
    expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
  });

  test("tells which of its rules keeps a pull request from merging", async () => {
    const repository = await client();
    const hosted = forge.repository;
    hosted.commit("guarded", "guarded.js", "1");
    const { number } = await repository.createPull({
      ...wanted(),
      source: { path: hosted.path, branch: "guarded" },
    });
    hosted.commit("main", "moved.js", "1");
    const holds = [];
    for (const protection of [{ checks: ["unit"] }, { approvals: 1 }, { mustBeUpToDate: true }]) {
      hosted.protection = protection;
      const pull = await repository.pull(number);
      holds.push(pull.hold);
      await expect(repository.mergePull(pull, "merge")).rejects.toMatchObject({ status: 405 });
    }
    expect(holds).toEqual(
      kind === "github" ? ["protected", "protected", "behind"] : ["checks", "approvals", "behind"],
    );
    hosted.protection = {};
    expect(await repository.pull(number)).toMatchObject({ hold: null });
  });

  test("reads every page and the end of a long log, and shows the token to the API alone", async () => {
    const repository = await client();
    const pull = forge.repository.openPull({ title: "Cart", branch: "feature/cart" });
    const log = `${"noise\n".repeat(200_000)}expected 3`;
    const passed = Array.from({ length: 130 }, (_, at) => ({ name: `unit ${at}`, state: "passed" as const }));
    forge.repository.jobs.set(pull.head, [...passed, { name: "e2e", state: "failed", log }]);
    pull.threads.push(...passed.map(() => ({ author: "reviewer", text: "Done", isResolved: true })));
    pull.threads.push({ author: "reviewer", text: "Round it", file: "cart.js", line: 1 });
    pull.reviews.push({ author: "lead", isApproval: true }, { author: "reviewer", isApproval: false });

    const jobs = await repository.jobs(pull);
    expect(jobs).toHaveLength(131);
    const end = await jobs.find(({ state }) => state === "failed")?.log();
    expect(end).toMatch(/\nnoise\nexpected 3$/);
    expect(end?.length).toBeLessThan(400_000);
    expect(await repository.reviews(pull)).toEqual({
      approvedBy: ["lead"],
      changesAskedBy: ["reviewer"],
      threads: [{ file: "cart.js", line: 1, comments: [{ author: "reviewer", text: "Round it" }] }],
    });
    for (const { url, token } of forge.requests)
      expect(token).toBe(url.startsWith(`${forge.url}/`) ? forge.token : undefined);

    forge.requests.length = 0;
    expect(await repository.jobs(pull)).toHaveLength(131);
    expect(new Set(forge.requests.map(({ status }) => status))).toEqual(new Set([304]));
  });

  test("names each failure, repeats only a read, and keeps to the rate limit", async () => {
    const repository = await client();
    const { number } = forge.repository.addIssue("Totals");
    await expect((await client({ token: "wrong-token" })).issue(number)).rejects.toThrow(
      /refused the saved token.*muster forge login/,
    );
    await expect((await client({ token: "" })).issue(number)).rejects.toThrow("not logged in");
    for (const [how, words] of [
      [403, "Check its scopes"],
      [404, "no such thing"],
      [422, kind === "github" ? "Validation Failed: base invalid." : "target_branch does not exist"],
      [502, "failed with 502"],
      ["lost", "No answer from"],
    ] as const) {
      forge.requests.length = 0;
      forge.fail(/^POST/, how);
      await expect(repository.createPull(wanted())).rejects.toThrow(words);
      expect(forge.requests).toHaveLength(1);
    }
    expect(forge.repository.pulls).toHaveLength(1);
    forge.fail(/issues/, "silent");
    await expect((await client({ answerMs: 100 })).issue(number)).rejects.toThrow("silent for 0.1 s");
    forge.mend();

    forge.fail(/issues/, 500);
    forge.fail(/issues/, 429);
    const began = Date.now();
    expect(await repository.issue(number)).toMatchObject({ title: "Totals" });
    expect(Date.now() - began).toBeGreaterThanOrEqual(1000);

    forge.requests.length = 0;
    forge.fail(/issues/, "spent");
    await expect(repository.issue(number)).rejects.toThrow(/rate limit .* Try again after/);
    await expect((await client()).issue(number)).rejects.toThrow("rate limit");
    expect(forge.requests).toHaveLength(1);
  });
});
