import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MUSTER, PERSON } from "../../shared/history.ts";
import { rememberProject } from "../config/known-projects.ts";
import { openSession } from "../mcp/session.ts";
import { createTicket, updateTicket } from "../record/tickets.ts";
import { scratchFolder } from "../store/test-store.ts";
import { git } from "../worktrees/git/git.ts";
import { scratchRepository } from "../worktrees/test-repository.ts";
import { followMove } from "./moved-project.ts";

const FULL = { tags: ["full"] };

async function movableProject() {
  const { place, sh } = await scratchRepository({ file: "text\n" });
  const known = await rememberProject(place.homeDb, place.root, 0);
  async function move() {
    const root = join(scratchFolder(), "moved");
    renameSync(place.root, root);
    await followMove(place.home, place.homeDb, known, root);
    return root;
  }
  return { ...place, id: known.id, sh, move };
}

test("a worktree inside a moved project works, and one that is gone does not stop that", FULL, async () => {
  const { id, root, store, sh, move } = await movableProject();
  sh("git worktree add -q inside");
  await store.write(MUSTER, (writer) => {
    for (const name of ["gone", "inside"])
      writer.insert("worktree", {
        id: name,
        driver: id,
        kind: "adopted",
        path: join(root, name),
        createdAt: 0,
      });
  });

  expect(await git(join(await move(), "inside"), ["branch", "--show-current"])).toContain("inside");
});

test("an agent's edit of what it read before the move still conflicts with a person's", FULL, async () => {
  const { home, root, store, move } = await movableProject();
  const { id } = await store.write(PERSON, (writer) => createTicket(writer, { title: "As read" }));
  const session = await openSession(home, root, { kind: "outside", id: "client", pid: process.pid });
  const { signal } = new AbortController();
  await session.call("get_ticket_context", { ticketId: id }, signal);
  await store.write(PERSON, (writer) => updateTicket(writer, id, { title: "The person's" }));

  await move();
  expect(await session.call("update_ticket", { id, title: "The agent's" }, signal)).toMatchObject({
    title: "The person's",
    conflict: { fields: { title: "The agent's" } },
  });
  await session.end();
});

test("a record whose folder has gone says so, and what to do", FULL, async () => {
  const { root, store, move } = await movableProject();
  await move();
  expect(() => store.read(() => 0)).toThrow(`${root} is missing. Put it back`);
});
