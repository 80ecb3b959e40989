import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "../../../e2e/fixtures/processes.ts";
import { treesIn } from "../../../e2e/fixtures/trees.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { inFolder } from "../../worktrees/test-repository.ts";

const START = ["agent", "start", "--provider", "scripted", "--worktree"];
const FULL = { tags: ["full"] };
const COLLECT = "git reflog expire --expire=now --all; git gc -q --prune=now";

test("a worktree goes only when nothing would be lost, and stopping its agent frees it", {
  tags: ["full"],
}, async ({ muster }) => {
  await muster.addScripted();
  const { sh, remove, call } = await treesIn(muster);
  const pid = join(muster.root, "grandchild");
  const script = `echo x >work; (sh -c 'echo $$ >${pid}; exec sleep 600' >/dev/null 2>&1 &)`;
  const agent = await muster.json(...START, "--name", "Fix it", `[[sh ${script}]]`);
  const { id, cwd, branch, worktree } = agent;
  await muster.json("agent", "wait", id);
  expect(await muster.json("worktree", "list")).toMatchObject([
    { id: worktree, path: cwd, branch, agents: [id], live: [id], state: "uncommitted" },
  ]);

  const refusal = async () => (await remove(agent)).error;
  expect(await refusal()).toContain("is running in it");
  await expect.poll(() => sh(`cat ${pid}`)).toMatch(/^\d+$/);
  await call("POST", `/agents/${id}/stop`);
  expect(await isRunning(Number(await sh(`cat ${pid}`)))).toBe(false);

  await sh("echo KEY=2 >.env", cwd);
  expect(await refusal()).toContain("2 uncommitted changes (work, .env)");
  // The copy is no work of anyone's, even once the checkout's has changed.
  await sh("echo KEY=3 >.env");
  await sh(
    "echo KEY=1 >.env; git update-index --assume-unchanged a.txt; echo hidden >a.txt; mv work b.txt",
    cwd,
  );
  expect(await refusal()).toContain("2 uncommitted changes (b.txt, a.txt)");
  await sh(
    "echo a >a.txt; git checkout -q --detach; git commit -qam work; mkdir node_modules; touch node_modules/x",
    cwd,
  );
  expect(await refusal()).toContain("it has 1 commit on no branch");
  await sh("git checkout -qb mine", cwd);
  expect(await refusal()).toContain("mine has 1 unmerged commit");
  await sh(`git checkout -qB ${branch}`, cwd);
  expect(await muster.run(["worktree", "remove", branch])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("has 1 unmerged commit"),
  });
  expect(await remove(agent, true)).toEqual({ id: worktree, path: cwd, branch, isBranchKept: true });
  expect([existsSync(cwd), await call("GET", "/worktrees"), await sh(`git show ${branch}:b.txt`)]).toEqual([
    false,
    [],
    "x",
  ]);
});

test("a short name is a branch's, never the start of an id", { tags: ["full"] }, async ({ muster }) => {
  const { sh, tree } = await treesIn(muster);
  await sh("git branch ui");
  const { cwd } = await tree("one", { worktree: undefined, on: "ui" });
  await sh("echo x >new.txt", cwd);
  const { saved } = await muster.json("worktree", "remove", "ui", "--force");
  expect(await muster.run(["worktree", "forget", saved.id.slice(0, 1)])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("too short"),
  });
  await muster.json("worktree", "restore", "ui");
  expect(await sh("cat new.txt", cwd)).toBe("x");
});

test("a forced removal saves everything first, or removes nothing", async ({ muster }) => {
  const { sh, tree, remove } = await treesIn(muster, { worktree: { teardown: "rm -f .env new*" } });
  await sh(`git init -q ../lib; cd ../lib; echo 1 >one; echo 2 >two; git add .; git commit -qm lib; cd -
    git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib`);
  const messy = await tree("Messy");
  await messy.sh(`git checkout -q --detach; git commit -q --allow-empty -m loose
    echo staged >a.txt; git add a.txt; echo unstaged >a.txt; rm b.txt; echo KEY=2 >.env
    echo new >'new "ü'; chmod +x new*; ln -s nowhere link; mkdir notes node_modules; echo n >notes/n; touch node_modules/x
    git init -q nested; git -C nested commit -q --allow-empty -m nested
    cd lib; git commit -q --allow-empty -m unpushed; echo edited >one; rm two`);
  const picture = () =>
    messy.sh(`git status --branch --short; git log --format=%H; git diff --cached; git diff; cat .env new* notes/n
      test -x new*; readlink link; git -C nested log; git -C lib log; git -C lib diff`);
  const before = await picture();

  writeFileSync(join(muster.home, "saved"), "");
  expect((await remove(messy, true)).error).toContain("its work could not be saved");
  expect(await picture()).toBe(before);
  rmSync(join(muster.home, "saved"));

  const { saved } = await remove(messy, true);
  expect(saved.summary).toMatch(/^6 uncommitted changes .* 1 submodule \(lib\) and 1 commit on no branch$/);
  expect([existsSync(messy.cwd), existsSync(join(saved.folder, "node_modules"))]).toEqual([false, false]);
  expect(await sh("git log --all -p")).not.toContain("KEY=2");
  await sh(COLLECT);
  await muster.json("worktree", "restore", messy.id);
  expect(await picture()).toBe(before);
  await messy.sh("git fsck --no-dangling");
  expect((await muster.run(["worktree", "restore", messy.id])).stderr).toContain("would overwrite it");
});

test("merged trees are cleaned up, and no others", { tags: ["full"] }, async ({ muster }) => {
  const log = join(muster.root, "teardowns");
  const { sh, tree, call, list } = await treesIn(muster, { worktree: { teardown: `echo $PORT >>${log}` } });
  const ticket = await call("POST", "/tickets", { title: "Merged" });
  const [fresh, dirty, newer, squashed, merged] = await Promise.all([
    ...["fresh", "dirty", "newer", "squashed"].map((name) => tree(name)),
    tree("merged", { ticket: ticket.id }),
  ]);
  if (!fresh || !dirty || !newer || !squashed || !merged) throw new Error("A worktree is missing.");
  for (const one of [dirty, newer, squashed, merged])
    await one.sh(`touch ${one.name}; git add .; git commit -qm ${one.name}`);
  await dirty.sh("echo KEY=2 >.env");
  await newer.sh("touch more; git add .; git commit -qm more");
  await sh(`git merge -q --no-edit ${dirty.branch}; git merge -q --no-edit ${newer.branch}~`);
  await fresh.sh("git merge -q main");
  await sh(
    `git merge -q --squash ${squashed.branch}; git commit -qm squash; git merge -q --no-edit ${merged.branch}`,
  );

  const branches = () => sh("git branch --format='%(refname:short)' --list 'muster/*'");
  await expect.poll(branches).toBe([dirty, fresh, newer].map(({ branch }) => branch).join("\n"));
  expect(Object.fromEntries((await list()).map(({ branch, state }) => [branch, state]))).toEqual({
    [dirty.branch]: "merged",
    [fresh.branch]: "fresh",
    [newer.branch]: "unmerged",
  });
  expect((await list()).find(({ branch }) => branch === dirty.branch)?.keptFor).toContain(".env");
  expect([await sh(`sort -u ${log} | wc -l; wc -l <${log}`), existsSync(merged.cwd)]).toEqual([
    expect.stringMatching(/^ *2\n *2$/),
    false,
  ]);
  expect(await call("GET", `/tickets/${ticket.id}`)).toMatchObject({ status: "done" });
});

test(
  "a merge by Muster ends an agent that rests there, and one by hand waits for it",
  FULL,
  async ({ muster }) => {
    await muster.addScripted();
    const { sh, rowOf } = await treesIn(muster, { checks: [{ name: "ok", command: "true" }] });
    async function restingAfter(file: string) {
      const { id } = await muster.json(
        ...START,
        `[[sh touch ${file}; git add ${file}; git commit -qm ${file}]]`,
      );
      return muster.json("agent", "wait", id);
    }
    const [byHand, byMuster] = [await restingAfter("one"), await restingAfter("two")];
    await sh(`git merge -q ${byHand.branch}`);
    await muster.json("check", byMuster.id);
    await muster.json("merge", byMuster.id);
    await expect.poll(() => existsSync(byMuster.cwd)).toBe(false);
    expect(await muster.json("agent", "show", byMuster.id)).toMatchObject({ alive: false });
    expect(await rowOf(byHand)).toMatchObject({
      state: "merged",
      keptFor: expect.stringContaining("is running in it"),
    });
    await muster.json("agent", "stop", byHand.id);
    await expect.poll(() => existsSync(byHand.cwd)).toBe(false);
  },
);

test("a failed teardown keeps the tree, and a crash does not repeat one", FULL, async ({ muster }) => {
  const [log, gate] = [join(muster.root, "teardowns"), join(muster.root, "gate")];
  const teardown = `echo ran >>${log}; until [ -e ${gate} ]; do sleep 0.05; done; echo late >late; exit $(cat ${gate})`;
  const { sh, tree, remove } = await treesIn(muster, { worktree: { teardown } });
  const [failing, crashing] = [await tree("failing"), await tree("crashing")];
  const cutShort = remove(crashing).catch(() => "cut short");
  await expect.poll(() => existsSync(log)).toBe(true);
  await muster.killServer();
  await cutShort;
  await sh(`echo 0 >${gate}.new; mv ${gate}.new ${gate}`);
  await expect.poll(() => existsSync(join(crashing.cwd, "late"))).toBe(true);
  await muster.json("worktree", "remove", crashing.id, "--force");
  expect([existsSync(crashing.cwd), await sh(`cat ${log}`)]).toEqual([false, "ran"]);

  await sh(`echo 3 >${gate}`);
  expect([(await remove(failing)).error, existsSync(failing.cwd)]).toEqual([
    expect.stringContaining("its teardown failed (exit 3)"),
    true,
  ]);
  expect((await remove(failing, true)).teardownFailure).toContain("exit 3");
  expect(existsSync(failing.cwd)).toBe(false);
});

test("a tree that is deleted, moved or broken by hand breaks nothing", FULL, async ({ muster }) => {
  const { sh, tree, remove, rowOf, call } = await treesIn(muster);
  const [deleted, again, moved, broken] = [
    await tree("deleted"),
    await tree("again"),
    await tree("moved"),
    await tree("broken"),
  ];
  for (const one of [deleted, again]) await one.sh("echo x >a.txt; git commit -qam work");
  await broken.sh("echo mine >a.txt; rm .git");
  await sh(`rm -r ${deleted.cwd} ${again.cwd}; git worktree move ${moved.cwd} ../moved`);
  expect(await rowOf(deleted)).toMatchObject({ state: "missing", unmerged: 1, diskBytes: 0 });
  expect(await call("GET", `/work?work=${deleted.id}`)).toMatchObject({ branch: deleted.branch });
  expect(await call("POST", "/worktrees/shell", { work: again.id })).toMatchObject({ cwd: again.cwd });
  expect(await remove(deleted)).toMatchObject({ isBranchKept: true });
  expect(await sh("git worktree list")).not.toContain("deleted");
  await sh(`git switch -q ${deleted.branch}; git switch -q main`);

  expect((await remove(moved, true)).error).toContain("has been moved");
  expect((await remove(broken)).error).toContain("git cannot vouch for");
  await remove(broken, true);
  await muster.json("worktree", "restore", broken.id);
  expect(await broken.sh("git status --short; cat a.txt")).toBe(" M a.txt\nmine");

  await sh("git worktree add -q ../own -b own; cd ../own; touch own; git add .; git commit -qm own");
  const shell = await call("POST", "/worktrees/shell", { work: "own" });
  expect((await remove(shell, true)).error).toContain("Muster did not make it");
});

test(
  "work saved in a conflict comes back in it, beside a branch that has moved on",
  FULL,
  async ({ muster }) => {
    const { sh, tree, remove } = await treesIn(muster);
    const work = await tree("work");
    await sh("echo theirs >a.txt; git commit -qam theirs");
    await work.sh("echo ours >a.txt; git commit -qam ours; git merge -q main || true");
    await sh("git config --global safe.bareRepository explicit");
    const { saved } = await remove(work, true);
    await sh(`git branch -f ${work.branch} main; ${COLLECT}`);
    const { branch } = await muster.json("worktree", "restore", saved.id);
    expect(branch).toContain(`${work.branch}-restored-`);
    expect(await work.sh("git status --short; git show :2:a.txt :3:a.txt; git branch --show-current")).toBe(
      `UU a.txt\nours\ntheirs\n${branch}`,
    );
    await muster.json("worktree", "forget", saved.id);
    expect([
      await muster.json("worktree", "saved"),
      existsSync(saved.folder),
      await sh("git for-each-ref refs/muster"),
    ]).toEqual([[], false, ""]);
  },
);

test(
  "after a stop and a start, each ticket has its column and its worktree, however old",
  FULL,
  async ({ muster }) => {
    const { tree, call, list } = await treesIn(muster);
    for (const status of ["backlog", "ready", "in_progress", "in_review", "done", "discarded"]) {
      const { id } = await call("POST", "/tickets", { title: status });
      const made = await tree(status, { ticket: id });
      await made.sh(`echo work >${status}; touch -t 200101010000 ${status} .`);
      await muster.json("ticket", "move", id, status);
    }
    const picture = async () => [
      await muster.json("ticket", "list"),
      (await list()).map(({ ticket, path, branch, ports, unsaved }) => ({
        ticket,
        path,
        branch,
        ports,
        unsaved,
      })),
    ];
    const before = await picture();
    expect(before[1]).toMatchObject(
      Array(6).fill({ ticket: expect.any(String), unsaved: expect.any(String) }),
    );
    await muster.json("stop");
    await muster.link();
    expect(await picture()).toEqual(before);
  },
);

test("a long prompt lies unseen in the worktree, and --force removes it all", FULL, async ({ muster }) => {
  await muster.addScripted();
  const prompt = "long ".repeat(22_000);
  const { id, cwd, worktree } = await muster.json(...START, prompt);
  const there = inFolder(cwd);
  expect([there.read(`.muster/prompts/${id}.md`).length, there.sh("git status --short")]).toEqual([
    prompt.length,
    "",
  ]);
  there.write({ work: "" });
  await muster.json("worktree", "remove", worktree, "--force");
  expect([existsSync(cwd), (await muster.json("agent", "show", id)).alive]).toEqual([false, false]);
});

test("a start that is refused leaves no worktree and no branch", FULL, async ({ muster }) => {
  await muster.addScripted();
  const first = await muster.json("ticket", "add", "First");
  const { id } = await muster.json("ticket", "add", "Second", "--depends-on", first.id);
  expect((await muster.run([...START, "--ticket", id])).stderr).toContain("First");
  expect([
    await muster.json("worktree", "list"),
    inFolder(muster.project).sh("git branch --list 'muster/*'"),
  ]).toEqual([[], ""]);
});
