import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runnableFiles, trust } from "../../config/trust.ts";
import { sha256 } from "../../store/digest.ts";
import { scratchFolder } from "../../store/test-store.ts";
import { reservePorts } from "../ports.ts";
import { inFolder, scratchRepository } from "../test-repository.ts";
import { ensureWorktree } from "../worktrees.ts";

async function repository(files) {
  const made = await scratchRepository(files);
  const make = (kind, more = {}) =>
    ensureWorktree(made.place, { id: randomUUID(), kind, name: "work", source: made.root, ...more });
  return { ...made, make };
}

test("listed files are copied once the config is trusted, and what is not copied is named", async () => {
  const { place, make, write, sh } = await repository({
    ".gitignore": ".env\nnode_modules/\ndist/\ncerts/\nlinked\n*.local\n",
    "web/.env.example": "",
  });
  const copy = [
    "**/.env",
    "certs",
    "./*.local",
    "!b.local",
    "notes é.txt",
    "web/.env.example",
    ".npmrc",
    "../secret",
    "linked",
    "node_modules/**",
  ];
  write({ ".env": "top", "web/.env": "web", "only/.env": "only", ".env.open": "not ignored" });
  write({
    "node_modules/x/.env": "",
    "dist/.env": "",
    "certs/dev/key": "key",
    "a.local": "a",
    "b.local": "",
  });
  write({
    "notes é.txt": "n",
    "web/.env.example": "edited",
    ".muster/config.json": JSON.stringify({ worktree: { copy } }),
  });
  const outside = scratchFolder();
  sh(`chmod 600 .env; echo >${outside}/secret; ln -s ${outside}/secret linked`);

  const untrusted = await make("branch");
  expect(Object.keys(untrusted.copied).sort()).toEqual([".env", "only/.env", "web/.env"]);
  expect(untrusted.notes).toEqual([expect.stringContaining("muster trust")]);

  await trust(place, runnableFiles(place));
  const { copied, notes, path } = await make("branch");
  const texts = {
    ".env": "top",
    "web/.env": "web",
    "only/.env": "only",
    "certs/dev/key": "key",
    "a.local": "a",
    "notes é.txt": "n",
  };
  const there = inFolder(path);
  expect(copied).toEqual(
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, sha256(text)])),
  );
  expect(Object.keys(texts).map(there.read)).toEqual(Object.values(texts));
  expect([there.read("web/.env.example"), there.sh("ls -l .env | cut -c1-10")]).toEqual(["", "-rw-------\n"]);
  expect(notes).toEqual(
    [
      /".npmrc" .* missing/,
      /"..\/secret" .* outside/,
      /"node_modules/,
      /linked .* a link leads out/,
      /not ignore the copy of notes é.txt/,
    ].map((note) => expect.stringMatching(note)),
  );
});

test("a copy is never written through a link that the branch has", async () => {
  const { make, sh } = await repository({ ".gitignore": ".env\n" });
  const outside = scratchFolder();
  sh(`ln -s ${outside} web; git add web; git commit -qm link; rm web; mkdir web; echo KEY >web/.env`);
  expect((await make("branch")).notes).toEqual([expect.stringContaining("web/.env was not copied")]);
  expect(inFolder(outside).sh("ls -A")).toBe("");
});

test("submodules come from the checkout's own copies, nested and unpushed ones too, and its config stays", async () => {
  const { make, sh, read, take } = await repository({ a: "" });
  const remotes = scratchFolder();
  const git = "git -c protocol.file.allow=always";
  inFolder(remotes).sh(`
    for name in inner lib; do git init -q $name; echo $name >$name/file; git -C $name add .; git -C $name commit -qm one; done
    ${git} -C lib submodule -q add ${remotes}/inner inner; git -C lib commit -qm two`);
  sh(`for path in 'my lib' gone; do ${git} submodule -q add ${remotes}/lib "$path"; done
    ${git} submodule -q update --init --recursive 'my lib'; git commit -qm libs; git submodule -q deinit -f gone
    rm -rf ${remotes}/*; cd 'my lib'; echo unpushed >file; git commit -qam three`);
  const config = read(".git/config");
  const show = "cd 'my lib'; cat file inner/file; git remote get-url origin";

  const [branch, own] = [await make("branch"), await make("own")];
  expect(inFolder(branch.path).sh(`git status --short; ${show}`)).toBe(`lib\ninner\n${remotes}/lib\n`);
  expect(inFolder(own.path).sh(show)).toBe(`unpushed\ninner\n${remotes}/lib\n`);
  expect(branch.notes).toEqual([expect.stringContaining("The submodule gone is not ready")]);
  expect([own.start, read(".git/config")]).toEqual([await take(), config]);
});

test("a copy can hold any snapshot or commit, with the source's ignored files", async () => {
  const { make, sh, write, take } = await repository({ a: "1", ".gitignore": ".env\n" });
  write({ a: "2", new: "", ".env": "KEY" });
  const files = await take();
  sh("rm new; echo 3 >a; git commit -qam later; echo 4 >a");
  const ofCommit = { head: files.head, tree: sh("git rev-parse HEAD^{tree}").trim() };
  for (const [asked, text] of [
    [files, "2KEY"],
    [ofCommit, "3\nKEY"],
  ]) {
    const { start, path } = await make("copy", { files: asked });
    expect([start, inFolder(path).sh("cat a .env")]).toEqual([asked, text]);
  }
});

test("a port range is one tree's in a home, and passes over a port in use", async () => {
  const home = scratchFolder();
  const tops = Array.from({ length: 100 }, (_, at) => join(home, `tree-${at}`));
  inFolder(home).sh(`mkdir ${tops.join(" ")}`);
  const ports = await Promise.all(tops.map((top) => reservePorts(home, top)));
  expect(new Set(ports).size).toBe(tops.length);

  const server = createServer().listen(ports[0] + 9, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  expect(ports).not.toContain(await reservePorts(home, tops[0]));
});
