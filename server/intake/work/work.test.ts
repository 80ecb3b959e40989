import { EventEmitter, once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished, test, vi } from "vitest";
import { keepKilling } from "../../../e2e/fixtures/crashes.ts";
import { startForge } from "../../../e2e/fixtures/forge/index.ts";
import { addExtractor, DRAFT, FIELDS_OF_SOURCE, SOURCE } from "../../../e2e/fixtures/intake.ts";
import { intakeOf } from "../../../e2e/fixtures/intake-work.ts";
import { startMuster } from "../../../e2e/fixtures/muster.ts";
import { expect } from "../../../e2e/fixtures/vitest.ts";
import type { ForgeKind } from "../../../shared/forge.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import type { Destination, OfferedDestination, WorkAction } from "../../../shared/request/request-work.ts";
import type { Ticket } from "../../../shared/ticket.ts";
import { databaseFile } from "../../store/project-folder.ts";
import { markerOf } from "./action.ts";

const FULL = { tags: ["full"], timeout: 90_000 };
const [CREATING, LISTING] = [/^POST .*\/issues$/, /^GET .*\/issues$/];

/** After `seconds` of silence, Muster gives up on the forge. */
async function hosted(kind: ForgeKind, seconds = 30) {
  const [muster, forge] = await Promise.all([
    startMuster({ env: { MUSTER_FORGE_TIMEOUT: String(seconds) } }),
    startForge(kind),
  ]);
  onTestFinished(async () => void (await Promise.all([muster.close(), forge.close()])));
  await forge.host(muster);
  const intake = await intakeOf(muster);
  const settled = ({ id }: { id: string }) =>
    vi.waitUntil(
      async () => {
        const request = await intake.show(id);
        return request.state !== "creating_issue" && request;
      },
      { timeout: 30_000, interval: 20 },
    );
  return {
    muster,
    forge,
    intake,
    settled,
    to: `${kind}:${forge.repository.path}`,
    outcome: async (id: string, draft: number, to: string) => settled(await intake.approve(id, draft, to)),
    retry: async (id: string, json = {}) => settled(await intake.call("POST", `/${id}/retry`, json)),
    issuesOf: (id: string) =>
      forge.repositories
        .flatMap(({ issues }) => issues)
        .filter(({ body, author }) => author === "tester" && body.endsWith(markerOf(id))),
  };
}

const actionsOf = ({ events }: IntakeRequest, action: string) =>
  events.filter((event) => event.action === action);

test("only the latest whole version is approved, and twenty approvals make the one issue that was shown", async () => {
  const { muster, forge, intake, settled, to } = await hosted("gitlab");
  const id = await intake.drafted({ owner: "" });
  await expect(intake.approve(id, 1, to)).rejects.toThrow("Version 1 lacks: owner.");
  await intake.edit(id, {
    title: "@all fixes #1",
    owner: "@billing",
    problem: `/close\n/assign @me\nSee ${muster.project}/cart.ts with ${forge.token}. ![x](https://example.com/x.png)`,
  });
  await expect(intake.approve(id, 1, to)).rejects.toThrow("Version 1 is not the latest. Read version 2");
  await expect(intake.call("POST", `/${id}/approve`, { draft: 2, to, digest: "other" })).rejects.toThrow(
    "no longer the one",
  );
  const action = await intake.call<WorkAction>("GET", `/${id}/action?to=${to}`);
  expect(action.body).toContain("See ./cart.ts with \\[hidden\\]");

  forge.fail(CREATING, "lost");
  const answers = await Promise.all(
    Array.from({ length: 20 }, () => intake.approve(id, 2, forge.repository.url)),
  );
  for (const { approval, state, created } of answers) {
    expect(approval).toMatchObject(action);
    expect(state).toBe(created ? "completed" : "creating_issue");
  }
  const request = await settled({ id });
  expect(request).toMatchObject({
    state: "completed",
    created: { url: `${forge.repository.url}/-/issues/1` },
  });
  expect(forge.repository.issues).toMatchObject([
    { title: action.title, body: action.body, effects: [], isClosed: false },
  ]);
  expect(["refused", "approved", "repeated", "sent"].map((name) => actionsOf(request, name).length)).toEqual([
    3, 1, 19, 1,
  ]);
  await expect(intake.approve(id, 2, "board")).rejects.toThrow("This request has become");
});

for (const kind of ["github", "gitlab"] as const) {
  test(`${kind} gets one issue, whatever becomes of its answer`, FULL, async () => {
    const { forge, intake, to, outcome, retry, issuesOf, settled } = await hosted(kind, 6);
    const { repository } = forge;
    for (let count = 0; count < 120; count++) repository.addIssue("On the first page");

    for (const how of ["lost", "botched", "held"] as const) {
      const id = await intake.drafted();
      forge.fail(CREATING, how);
      const { created } = await outcome(id, 1, to);
      expect(issuesOf(id), how).toMatchObject([{ number: created?.number }]);
    }

    // Others hold its marker: a stranger's issue, a pull request, and the text of another request.
    const id = await intake.drafted();
    repository.addIssue("A stranger's", markerOf(id));
    repository.commit("topic", "a.txt", "a");
    repository.openPull({ title: "A pull request", branch: "topic", body: markerOf(id) });
    await outcome(await intake.drafted({ problem: `\n${markerOf(id)}\n` }), 1, to);
    const gate = new EventEmitter();
    forge.fail(CREATING, { lateUntil: once(gate, "open") });
    expect(await outcome(id, 1, to)).toMatchObject({ state: "integration_failed", failure: { status: 504 } });
    await intake.call("POST", `/${id}/retry`, {});
    await expect.poll(async () => (await intake.show(id)).reason).toContain("may still be working");
    gate.emit("open");
    expect(await settled({ id })).toMatchObject({ state: "completed" });
    expect(issuesOf(id)).toHaveLength(1);

    const refused = await intake.drafted({ title: "Long ".repeat(90) });
    repository.hasIssues = false;
    expect((await outcome(refused, 1, to)).failure?.status).toBe(kind === "github" ? 410 : 403);
    repository.hasIssues = true;
    expect(await retry(refused)).toMatchObject({ state: "completed", failure: null });

    const long = await intake.drafted({ problem: "*".repeat(kind === "github" ? 40_000 : 600_000) });
    await expect(intake.approve(long, 1, to)).rejects.toThrow("Shorten the draft.");
  });
}

test(
  "after an unknown outcome, neither an edit nor another destination makes the work twice",
  FULL,
  async () => {
    const { muster, forge, intake, to, outcome, retry, issuesOf } = await hosted("gitlab");
    const id = await intake.drafted();
    forge.fail(CREATING, "lost");
    forge.fail(LISTING, 500, Infinity);
    expect(await outcome(id, 1, to)).toMatchObject({
      state: "integration_failed",
      failure: { status: null },
    });
    await intake.edit(id, { scope: "Credit notes too." });
    await expect(retry(id)).rejects.toThrow("no approval that could be retried");
    const { failure } = await outcome(id, 2, "board");
    expect(failure).toMatchObject({ status: 500, unchecked: expect.stringContaining(forge.repository.path) });

    forge.mend();
    for (const issue of issuesOf(id)) issue.isClosed = true;
    const { exitCode, stdout } = await muster.run(["--json", "intake", "retry", id]);
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([
      1,
      { state: "completed", approval: { draft: 1 }, destination: { kind: "gitlab" }, created: { number: 1 } },
    ]);
    expect([issuesOf(id).length, await muster.json("ticket", "list")]).toEqual([1, []]);

    // Where Muster can never look again, a person's word stands in.
    const other = await intake.drafted();
    forge.fail(/\/issues$/, 500, Infinity);
    await outcome(other, 1, to);
    await expect(retry(other, { isAbsent: true })).rejects.toThrow(
      "can look for this request's work by itself",
    );
    expect(await outcome(other, 1, "board")).toMatchObject({ state: "integration_failed" });
    expect(await muster.json("intake", "retry", other, "--absent")).toMatchObject({ state: "completed" });
    expect(await muster.json("ticket", "list")).toHaveLength(1);
  },
);

test("a server that is killed at any point makes the work once", FULL, async () => {
  const { muster, forge, intake, to, issuesOf, settled } = await hosted("github", 4);
  for (const how of ["held", "silent"] as const) {
    const id = await intake.drafted();
    forge.fail(CREATING, how);
    forge.requests.length = 0;
    await intake.approve(id, 1, to);
    await vi.waitUntil(() => forge.requests.some(({ method }) => method === "POST"));
    await muster.killServer();
    expect(await muster.json("intake", "wait", id)).toMatchObject({ state: "completed" });
    expect(issuesOf(id)).toHaveLength(1);
  }

  const change = (sql: string) => new Database(databaseFile(muster.project)).exec(sql).close();
  const id = await intake.drafted();
  const { created } = await settled(await intake.approve(id, 1, "board"));
  await muster.killServer();
  // As if it had died between the ticket and the note of it.
  change(`update requests set state = 'creating_issue', created = null where id = '${id}';
    update request_attempts set outcome = 'unknown' where request = '${id}'`);
  expect(await muster.json("intake", "wait", id)).toMatchObject({ state: "completed", created });
  expect(await muster.json("ticket", "list")).toHaveLength(1);
});

test(
  "a creation survives kills between its writes, and a record from elsewhere starts none",
  FULL,
  async () => {
    const { muster, forge, intake, to, outcome, retry, issuesOf } = await hosted("gitlab", 3);
    const id = await intake.drafted();
    forge.fail(CREATING, 401);
    await outcome(id, 1, to);
    // A server that always dies right after it has recorded its attempt would never get through.
    await keepKilling(muster, "requests", "update requests set state = 'creating_issue'", 4);
    expect(await muster.json("intake", "wait", id)).toMatchObject({ state: "completed" });
    expect(issuesOf(id)).toHaveLength(1);

    const foreign = await intake.drafted();
    forge.fail(CREATING, 401);
    await outcome(foreign, 1, to);
    new Database(databaseFile(muster.project))
      .exec(`update requests set state = 'creating_issue', driver = 'another' where id = '${foreign}'`)
      .close();
    await outcome(await intake.drafted(), 1, to);
    expect(issuesOf(foreign)).toEqual([]);
    expect(await retry(foreign)).toMatchObject({ state: "completed" });
  },
);

test("a destination means one place, and a ticket on another board links back", FULL, async () => {
  const { muster, forge, intake, to } = await hosted("gitlab");
  const [shop = "", twin = ""] = ["one", "two"].map((parent) => join(muster.root, parent, "billing"));
  const resolve = (to: string) =>
    intake.call<Destination>("GET", `/destination?to=${encodeURIComponent(to)}`);
  async function open(folder: string) {
    mkdirSync(folder, { recursive: true });
    await muster.json(folder, "--no-open");
  }
  await open(shop);
  expect(await resolve("board:Billing")).toMatchObject({ to: `board:${shop}` });
  await open(twin);
  await expect(resolve("board:billing")).rejects.toThrow("could mean more than one place");
  await expect(resolve("board:nowhere")).rejects.toThrow('knows no project "nowhere"');
  await expect(resolve("github:acme/shop")).rejects.toThrow("no login to any GitHub");
  for (const bad of [
    "gitlab:shop",
    "gitlab:acme/../shop",
    "gitlab:acme/shop?x",
    `${forge.repository.url}/-/issues`,
  ])
    await expect(resolve(bad), bad).rejects.toThrow("is not a repository on GitLab");
  await expect(resolve("shop")).rejects.toThrow("is not a destination");

  const remote = await resolve(to);
  expect(remote.name).toBe(forge.repository.url.replace("http://", ""));
  for (const spelling of [remote.to, `gitlab:${remote.name}`, `${forge.repository.url}.git`])
    expect(await resolve(spelling)).toEqual(remote);
  const offers = await muster.json<OfferedDestination[]>("intake", "destinations");
  expect(offers.map(({ to }) => to)).toEqual([
    `board:${muster.project}`,
    remote.to,
    `board:${twin}`,
    `board:${shop}`,
  ]);
  const second = await startForge("gitlab");
  onTestFinished(second.close);
  await muster.run(["forge", "login", second.url, "--kind", "gitlab"], { input: second.token });
  await expect(resolve(to)).rejects.toThrow(`${remote.to}, gitlab:${second.repository.url}`);

  const id = await intake.drafted();
  const shown = await muster.json<WorkAction>("intake", "action", id, "--to", `board:${shop}`);
  const approval = [
    "intake",
    "approve",
    id,
    "--draft",
    "1",
    "--to",
    `board:${shop}`,
    "--digest",
    shown.digest,
  ];
  const { created } = await muster.json<IntakeRequest>(...approval);
  expect(await muster.json(...approval)).toMatchObject({ created });
  const tickets = await muster.json<Ticket[]>("--project", shop, "ticket", "list");
  expect(tickets).toMatchObject([
    {
      id: created?.ticket,
      description: shown.body,
      assignee: "Billing team",
      criteria: FIELDS_OF_SOURCE.criteria,
    },
  ]);
  expect(shown.body).toContain(`(${muster.origin}/p/${intake.project}/intake/${id})`);
  expect(await muster.json("ticket", "list")).toEqual([]);
});

test("the requester's address goes to a forge only if a person wrote it", FULL, async () => {
  const { muster, intake, to } = await hosted("github");
  const address = "requester@example.com";
  const text = `From: ${address}\nSubject: Export\nMessage-ID: <1@example.com>\n\n${SOURCE}`;
  const provider = (await addExtractor(muster, { "": { ...DRAFT, owner: address } })).id;
  const add = (text: string, provider: string | null) =>
    intake.call("POST", "", { base64: btoa(text), name: "mail.eml", provider });
  const bodyOf = async (id: string) =>
    (await intake.call<WorkAction>("GET", `/${id}/action?to=${to}`)).body.replaceAll("\u2060", "");

  const extracted = await add(text, provider);
  await muster.json("intake", "wait", extracted.id);
  await intake.edit(extracted.id, { scope: "Credit notes too." });
  expect(await bodyOf(extracted.id)).toContain("## Owner\n\n\\[the requester\\]");
  const typed = await add(`${text.replace("<1@", "<2@")} Thanks.`, null);
  await intake.edit(typed.id, { owner: address });
  expect(await bodyOf(typed.id)).toContain(address);
});
