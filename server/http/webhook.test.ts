import { rmSync } from "node:fs";
import { join } from "node:path";
import { addExtractor, SOURCE } from "../../e2e/fixtures/intake.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { MAX_OPEN_UNATTENDED, MAX_REPEATS_LOGGED } from "../intake/source/receive.ts";
import { attempt, call } from "../mcp/test-calls.ts";
import { POSTS_A_MINUTE } from "./webhook.ts";

async function openWebhook(muster) {
  const { url, token } = await muster.json("intake", "webhook", "token");
  return async (body, type = "text/plain") => {
    const headers = { authorization: `Bearer ${token}`, "content-type": type };
    const response = await fetch(url, { method: "POST", headers, body });
    return { status: response.status, ...(await response.json()) };
  };
}

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, at) => act(at)));
const actionsOf = ({ events }) => events.map(({ action }) => action);

test("twenty sendings at once, through every channel, are one request", async ({ muster }) => {
  const [post, device, agent] = await Promise.all([openWebhook(muster), muster.device(), muster.mcp()]);
  const requests = `/projects/${(await device.call("GET", "/projects")).body[0].id}/requests`;
  const windows = `\ufeff${SOURCE.replaceAll("\n", "\r\n")}\r\n`;
  const answers = await Promise.all([
    muster.run(["--json", "intake", "add", "-"], { input: windows }).then(({ stdout }) => JSON.parse(stdout)),
    call(agent, "submit_request", { text: SOURCE }),
    times(9, (at) => (at % 2 ? post(windows) : post(JSON.stringify({ text: SOURCE }), "application/json"))),
    times(9, async () => (await device.call("POST", requests, { text: SOURCE })).body),
  ]).then((all) => all.flat());
  const [{ id }] = answers;
  expect(answers.map((answer) => answer.id)).toEqual(Array(20).fill(id));
  expect(answers.filter(({ isRepeat }) => !isRepeat)).toHaveLength(1);
  const { body: request } = await device.call("GET", `${requests}/${id}`);
  expect(request).toMatchObject({ state: "received", waitsFor: "approver", provider: null });
  expect(actionsOf(request)).toEqual(["received", ...Array(19).fill("repeated")]);

  await device.call("DELETE", `${requests}/${id}`);
  expect(await post(SOURCE)).toEqual({ status: 200, id, isRepeat: true });
  expect((await device.call("GET", requests)).body).toEqual([]);
  expect((await device.call("POST", requests, { text: SOURCE })).body).toMatchObject({ id, deletedAt: null });

  const latin = Buffer.from("Export für März\r\n", "latin1");
  const added = await post(latin, "text/plain; charset=iso-8859-1");
  expect(added).toEqual({ status: 201, id: expect.any(String), isRepeat: false });
  const { body: kept } = await device.call("GET", `${requests}/${added.id}`);
  expect(kept).toMatchObject({ source: "Export für März\n", events: [{ via: "the webhook" }] });
  const original = await fetch(
    `${muster.origin}/api${requests}/${kept.id}/parts/${kept.parts[0].id}/original`,
    {
      headers: { authorization: `Bearer ${device.token}` },
    },
  );
  expect(Buffer.from(await original.arrayBuffer())).toEqual(latin);

  for (const [body, type, status, cause] of [
    ['{"text":"a","provider":"shell"}', "application/json", 400, '"provider" is not a known field'],
    ['{"text":"a","to":"board"}', "application/json", 400, '"to" is not a known field'],
    ["{", "application/json", 400, "is not JSON"],
    ["", "text/plain", 400, "is empty"],
    ["a=b", "application/x-www-form-urlencoded", 415, "Set Content-Type"],
    ["x".repeat(1024 * 1024 + 1), "text/plain", 413, "limit of 1 MB"],
  ])
    expect(await post(body, type)).toEqual({ status, error: expect.stringContaining(cause) });
  expect((await device.call("GET", requests)).body).toHaveLength(2);
});

test("a token adds to its own project, until it is replaced or revoked", { tags: ["full"] }, async ({
  muster,
}) => {
  expect(await muster.json("intake", "settings")).toEqual({ provider: null, webhook: { since: null } });
  const [old, post] = [await openWebhook(muster), await openWebhook(muster)];
  await muster.json("--no-open", muster.root);
  await muster.json("restart");
  expect((await old("Text")).status).toBe(401);
  const mail = await post("From: a@example.com\r\nSubject: Export\r\n\r\nIt stops.", "message/rfc822");
  const chat = (from) =>
    post(JSON.stringify({ text: "It stops.", subject: "Export", from }), "application/json");
  expect(await chat("a@example.com")).toMatchObject({ id: mail.id, isRepeat: true });
  await chat("night-shift");
  expect(await muster.json("intake", "list")).toMatchObject([
    { title: "Export", origin: { channel: "webhook", address: "a@example.com" } },
    { origin: { from: "night-shift" } },
  ]);
  expect(await muster.json("--project", muster.root, "intake", "list")).toEqual([]);
  await muster.json("intake", "webhook", "revoke");
  expect((await post("Text")).status).toBe(401);
});

test("a runaway sender is stopped, and a person is not", { tags: ["full"] }, async ({ muster }) => {
  const post = await openWebhook(muster);
  const answers = await times(POSTS_A_MINUTE + 1, (at) => post(`Request ${at}`));
  const refusals = (cause) => answers.filter(({ status, error }) => status === 429 && error.includes(cause));
  expect(refusals("a minute")).toHaveLength(1);
  expect(refusals("are open")).toHaveLength(POSTS_A_MINUTE - MAX_OPEN_UNATTENDED);
  expect((await muster.run(["intake", "add", "-"], { input: "Mine" })).exitCode).toBe(0);

  const agent = await muster.mcp();
  const [{ id }] = await times(MAX_REPEATS_LOGGED + 5, () => call(agent, "submit_request", { text: "Mine" }));
  expect((await muster.json("intake", "show", id)).events).toHaveLength(1 + MAX_REPEATS_LOGGED);
  await times(MAX_OPEN_UNATTENDED, (at) => call(agent, "submit_request", { text: `Found ${at}` }));
  expect((await attempt(agent, "submit_request", { text: "More" })).structuredContent.error).toContain(
    "are open",
  );
});

test("the chosen provider drafts what arrives, and one that has gone fails in sight", {
  tags: ["full"],
}, async ({ muster }) => {
  const { id: provider } = await addExtractor(muster);
  await muster.json("intake", "settings", "--provider", provider);
  const post = await openWebhook(muster);
  expect(await muster.json("intake", "wait", (await post(SOURCE)).id)).toMatchObject({
    provider,
    state: "review_ready",
    destination: null,
  });

  rmSync(join(muster.home, "providers"), { recursive: true });
  const { exitCode, stdout } = await muster.run(["--json", "intake", "wait", (await post("Later")).id]);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { state: "validation_failed", source: "Later" }]);
  expect(await muster.run(["intake", "add", "-"], { input: "Mine" })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(provider),
  });
});
