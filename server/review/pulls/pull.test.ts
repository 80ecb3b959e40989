import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { effectsOf, startForge } from "../../../e2e/fixtures/forge/index.ts";
import type { Muster } from "../../../e2e/fixtures/muster.ts";
import { projectWith } from "../../../e2e/fixtures/project.ts";
import { describe, expect, test } from "../../../e2e/fixtures/vitest.ts";
import type { Agent } from "../../../shared/agent.ts";
import { ForgeKind } from "../../../shared/forge.ts";
import type { Pull, PullPlan } from "../../../shared/pull.ts";
import type { Ticket } from "../../../shared/ticket.ts";
import { present } from "../../store/ids.ts";

const FULL = { tags: ["full"], timeout: 120_000 };

async function hosted(muster: Muster, kind: ForgeKind, command = "true") {
  const forge = await startForge(kind);
  onTestFinished(forge.close);
  await forge.host(muster);
  const project = await projectWith(muster, { checks: [{ name: "test", command }] });
  await project.sh("echo .muster >> .git/info/exclude; echo .env >> .git/info/exclude");
  async function refusal(...args: string[]) {
    const { exitCode, stderr } = await muster.run(args);
    expect(exitCode, stderr).toBe(1);
    return stderr;
  }
  const branch = (name: string, file = "cart.js") =>
    project.sh(
      `git switch -qc ${name}; echo total > ${file}; git add -A; git commit -qm 'Add ${file}'; git switch -q -`,
    );
  return { forge, repository: forge.repository, sh: project.sh, branch, refusal };
}

describe.each(ForgeKind.options)("on %s", (kind) => {
  // The Playwright journey covers the other one.
  test(
    "an issue becomes a ticket, a pull request with evidence, a message to the agent and a merge",
    kind === "github" ? FULL : { timeout: FULL.timeout },
    async ({ muster }) => {
      const command = `API_KEY=abcdef123456 ls ${muster.project}/README.md | cat # fixes #2`;
      const { forge, repository, sh, refusal } = await hosted(muster, kind, command);
      // As a browser shows it, without ".git".
      await sh(`git remote set-url origin ${repository.url}`);
      const issue = repository.addIssue("Totals are wrong @everyone", "They are off\r\nby one.", ["bug"]);
      const bystander = repository.addIssue("Another");
      writeFiles(muster.project, { ".env": "DB_PASSWORD='hunter2hunter2'\r\n" });
      const criteria = ["/merge", "Fixes #2, ask @lead", "`@scope/cart` logs in with hunter2hunter2"];
      const ticket = await muster.json<Ticket>(
        "ticket",
        "add",
        issue.url,
        ...criteria.flatMap((text) => ["--criterion", text]),
      );
      expect(ticket).toMatchObject({
        title: issue.title,
        description: "They are off\nby one.",
        labels: ["bug"],
        issue: issue.url,
      });

      await muster.addScripted();
      const [environment, told] = [join(muster.root, "env"), join(muster.root, "told")];
      const prompt = `[[sh echo total > cart.js; env > ${environment}]]`;
      const agent = await muster.json<Agent>(
        "agent",
        "start",
        "--provider",
        "scripted",
        "--ticket",
        ticket.id,
        "--worktree",
        prompt,
      );
      const { cwd, branch = "" } = await muster.json<Agent>("agent", "wait", agent.id);
      expect(await refusal("pr", "open", agent.id)).toContain("not committed");
      const head = await sh("git add -A; git commit -qm 'Add totals'; git rev-parse HEAD", cwd);
      await muster.json("check", agent.id);

      forge.fail(/^POST.*(pulls|merge_requests)$/, "lost");
      const opened = await Promise.all([1, 2].map(() => muster.json<Pull>("pr", "open", agent.id)));
      expect(repository.pulls).toHaveLength(1);
      const pull = present(repository.pulls[0]);
      expect(opened).toMatchObject(
        [1, 2].map(() => ({ url: repository.pullUrl(pull), head, state: "open" })),
      );
      expect(repository.tip(branch)).toBe(head);
      expect(pull.body).toMatch(
        new RegExp(
          `\\| test \\| passed \\| \`API_KEY=.hidden. ls ./README.md .*\` \\| 0 \\| \`\\w{7}\` \\| \`${head.slice(0, 7)}\``,
        ),
      );
      expect(pull.body).toContain("`@scope/cart` logs in with");
      expect(pull.body).not.toMatch(/hunter2|abcdef123456|muster-test/);
      expect(effectsOf(`${pull.title}\n\n${pull.body}`)).toEqual({
        mentions: [],
        quickActions: [],
        closes: [issue.number],
      });

      repository.jobs.set(head, [{ name: "unit", state: "failed", log: "\x1b[31mexpected 3\x1b[0m" }]);
      pull.threads.push({ author: "reviewer", text: `Round it [[save ${told}]]`, file: "cart.js", line: 1 });
      pull.threads.push({ author: "reviewer", text: "Settled", isResolved: true });
      expect(await muster.json("pr", "send", `#${pull.number}`)).toMatchObject({ jobs: 1, comments: 1 });
      await expect
        .poll(() => existsSync(told) && readFileSync(told, "utf8"))
        .toMatch(/^Muster .*Job: unit\sexpected 3\s.*On cart.js:1\sreviewer: Round it/s);
      expect(readFileSync(told, "utf8")).not.toContain("Settled");

      pull.body = `Read this first.\n\n${pull.body}`;
      const next = await sh("git commit -qm Round --allow-empty; git rev-parse HEAD", cwd);
      expect(await muster.json("pr", "open", agent.id)).toMatchObject({ head: next, number: pull.number });
      expect(pull.body).toMatch(/^Read this first.*passed \(\*\*stale\*\*\)/s);
      expect(await refusal("pr", "merge", agent.id)).toContain('"test" is stale');
      await muster.json("check", agent.id);
      forge.fail(/^PUT.*merge$/, "lost");
      const merged = await muster.json("pr", "merge", agent.id, "--strategy", "squash");
      expect(merged).toMatchObject({ state: "merged", landed: repository.tip("main") });
      expect(await muster.json("ticket", "add", `${issue.url}#note_1`)).toMatchObject({
        id: ticket.id,
        status: "done",
      });
      expect([issue.isClosed, bystander.isClosed]).toEqual([true, false]);

      expect(statSync(join(muster.home, "forges.json")).mode & 0o777).toBe(0o600);
      expect(await sh(`grep -rl ${forge.token} ${environment} ${muster.userHome}`)).toBe(
        join(muster.home, "forges.json"),
      );
    },
  );

  test(
    "a crash or a failure opens no second pull request, and a push overwrites nothing unseen",
    FULL,
    async ({ muster }) => {
      const { forge, repository, sh, branch, refusal } = await hosted(muster, kind);
      await sh("git commit -qm 'Only here' --allow-empty");
      await branch("cart");
      expect(await refusal("pr", "open", "main")).toContain("does not push it");
      const plan = await muster.json<PullPlan>("pr", "open", "cart", "--dry-run");
      expect(plan.commits.map(({ subject }) => subject)).toEqual(["Add cart.js", "Only here"]);
      expect(await refusal("pr", "open", "cart", "--head", "0123456")).toContain("Nothing was pushed");
      expect(
        (await muster.run(["pr", "open", "cart", "--body-file", "-"], { input: "x".repeat(70_000) })).stderr,
      ).toContain("over the limit");
      writeFiles(
        repository.folder,
        { "hooks/pre-receive": "#!/bin/sh\necho 'Commits must be signed'; exit 1\n" },
        0o755,
      );
      expect(await refusal("pr", "open", "cart")).toContain("Commits must be signed");
      await sh(`rm ${repository.folder}/hooks/pre-receive`);
      expect(repository.tip("cart")).toBeUndefined();

      const creation = /^POST.*(pulls|merge_requests)$/;
      forge.fail(creation, 422);
      expect(await refusal("pr", "open", "cart")).toMatch(
        /The branch is pushed, and no \w+ request was opened/,
      );
      forge.fail(creation, "held");
      const opening = muster.run(["pr", "open", "cart", "--draft", "--title", "Totals"]);
      await expect.poll(() => repository.pulls).toHaveLength(1);
      await muster.killServer();
      await opening;
      expect(await muster.json("pr", "open", "cart")).toMatchObject({
        title: "Totals",
        isDraft: true,
        number: 1,
      });
      expect(forge.requests.filter(({ method, url }) => creation.test(`${method} ${url}`))).toHaveLength(2);
      expect(await refusal("pr", "merge", "cart", "--override", "Urgent")).toContain("is a draft");
      for (const _twice of [1, 2])
        expect(await muster.json("pr", "ready", "cart")).toMatchObject({ title: "Totals", isDraft: false });

      const theirs = repository.commit("cart", "tax.js", "tax");
      expect(await muster.json("pr", "show", "cart")).toMatchObject({ head: theirs, drift: "behind" });
      expect(await refusal("pr", "open", "cart")).toContain("has newer commits");
      await sh("git switch -q cart");
      expect(await muster.json("pr", "fetch", "cart")).toMatchObject({ drift: "same" });
      const ours = await sh("git commit -q --amend -m Tax tax.js; git rev-parse HEAD");
      await sh("git switch -q main");
      expect(await refusal("pr", "open", "cart")).toContain(`--replace ${theirs.slice(0, 7)}`);
      const later = repository.commit("cart", "more.js", "more");
      expect(await refusal("pr", "open", "cart", "--replace", theirs)).toContain(
        "2 commits that this work lacks",
      );
      expect(repository.tip("cart")).toBe(later);
      await muster.json("pr", "open", "cart", "--replace", later);
      expect(repository.tip("cart")).toBe(ours);

      present(repository.pull(1)).state = "closed";
      expect(await refusal("pr", "open", "cart")).toContain("was closed with this very commit");
      expect(repository.pulls).toHaveLength(1);
    },
  );

  test("a merge by hand is noticed, and an override outlives a crash", FULL, async ({ muster }) => {
    const { forge, repository, sh, refusal } = await hosted(muster, kind);
    await muster.addScripted();
    async function opened(name: string) {
      const ticket = await muster.json<Ticket>("ticket", "add", name);
      const prompt = `[[sh echo 1 > ${name}; git add -A; git commit -qm ${name}]]`;
      const agent = await muster.json<Agent>(
        "agent",
        "start",
        "--provider",
        "plain",
        "--ticket",
        ticket.id,
        "--worktree",
        prompt,
      );
      await muster.json("agent", "wait", agent.id);
      const { number, branch } = await muster.json<Pull>("pr", "open", agent.id);
      const status = async () => (await muster.json<Ticket>("ticket", "show", ticket.id)).status;
      return { ticket, status, branch, pull: present(repository.pull(number)) };
    }
    const [first, second] = [await opened("first"), await opened("second")];
    await muster.json("check", second.branch);
    repository.merge(first.pull);
    await muster.json("restart");
    await muster.json("agent", "list");
    await expect.poll(first.status).toBe("done");
    expect(await sh("git rev-parse origin/main")).toBe(repository.tip("main"));

    repository.jobs.set(second.pull.head, [{ name: "unit", state: "failed" }]);
    if (kind === "gitlab") {
      repository.mayReadCi = false;
      expect(await refusal("pr", "merge", second.branch)).toContain("Its CI could not be read");
      repository.mayReadCi = true;
    }
    second.pull.reviews.push({ author: "reviewer", isApproval: false });
    expect(await refusal("pr", "merge", second.branch)).toMatch(
      /the base has moved.*CI failed: unit.*asked for by reviewer/,
    );
    expect(
      await refusal("pr", "merge", second.branch, "--override", "Urgent", "--head", first.pull.head),
    ).toContain("Nothing was merged");
    forge.fail(/^PUT.*merge$/, "held");
    const merging = muster.run(["pr", "merge", second.branch, "--override", "The shop is down"]);
    await expect.poll(() => second.pull.state).toBe("merged");
    expect(await second.status()).not.toBe("done");
    await muster.killServer();
    await merging;
    await muster.json("agent", "list");
    await expect.poll(second.status).toBe("done");
    expect(await muster.json("comment", "list", "--ticket", second.ticket.id)).toMatchObject([
      { text: expect.stringMatching(/CI failed: unit.*The shop is down/s) },
    ]);
  });

  test("a pull request names work, from a fork too, and local commits stay", FULL, async ({ muster }) => {
    const { forge, repository, sh, branch, refusal } = await hosted(muster, kind);
    const fork = forge.fork("visitor");
    const head = fork.commit("main", "tax.js", "tax");
    const pull = repository.openPull({ title: "Tax", branch: "main", source: fork });
    const local = kind === "github" ? "pr-1" : "mr-1";
    const main = await sh("git rev-parse main");
    expect(await muster.json("check", `${repository.pullUrl(pull)}/commits`)).toMatchObject([
      { passed: true, head },
    ]);
    expect(await sh(`git rev-parse ${local} main`)).toBe(`${head}\n${main}`);

    const { call } = await muster.device();
    const [{ id }] = (await call("GET", "/projects")).body as [{ id: string }];
    forge.fail(/./, 500, Infinity);
    expect((await call("GET", `/projects/${id}/work?work=!1`)).body).toMatchObject({
      branch: local,
      baseBranch: "main",
    });
    forge.mend();

    const second = fork.commit("main", "tax.js", "more tax");
    expect(await muster.json("pr", "show", "#1")).toMatchObject({ head: second, drift: "same" });
    const mine = await sh(
      `git switch -q ${local}; git commit -qm Mine --allow-empty; git rev-parse HEAD; git switch -q main`,
    );
    await muster.json("pr", "open", "#1");
    expect(fork.tip("main")).toBe(mine);
    const unpushed = await sh(
      `git switch -q ${local}; git commit -qm More --allow-empty; git rev-parse HEAD; git switch -q main`,
    );
    fork.commit("main", "tax.js", "less tax");
    expect(await muster.json("pr", "show", "#1")).toMatchObject({ drift: "diverged" });
    expect(await refusal("pr", "fetch", "#1")).toContain("each have commits of their own");
    expect(await sh(`git rev-parse ${local}`)).toBe(unpushed);

    await branch("cart");
    repository.commit("cart", "unrelated.js", "another cart");
    repository.openPull({ title: "Another cart", branch: "cart" });
    expect(await muster.json("pr", "show", "#2")).toMatchObject({
      branch: local.replace("1", "2"),
      drift: "same",
    });
    expect(await refusal("pr", "show", "#9")).toContain("no such thing");
    expect(await refusal("pr", "show", repository.pullUrl(pull).replace("acme", "other"))).toContain(
      "No remote of this project",
    );

    await branch("mine", "mine.js");
    await sh(
      `git remote rename origin upstream; git remote add origin ${fork.url}; git branch -qu upstream/main main`,
    );
    await muster.json("pr", "open", "mine");
    expect(repository.pulls.at(-1)).toMatchObject({ source: { path: fork.path }, branch: "mine" });
    expect(repository.tip("mine")).toBeUndefined();
  });
});
