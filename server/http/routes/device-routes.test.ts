import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { WebSocket } from "ws";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";
import { SOCKET_PROTOCOL } from "../../../shared/project.ts";

const HOST = "muster.test";
const ORIGIN = `https://${HOST}`;

test("a named origin is matched exactly, only a person names it, and its devices go with it", {
  tags: ["full"],
}, async ({ muster }) => {
  /** As a proxy would send it. */
  async function send(path: string, headers: Record<string, string>, body?: object) {
    const options = {
      port: muster.port,
      host: "127.0.0.1",
      path,
      method: body ? "POST" : "GET",
      agent: false,
    };
    const sent = request({ ...options, headers: { "content-type": "application/json", ...headers } });
    const [answer]: IncomingMessage[] = await once(sent.end(JSON.stringify(body)), "response");
    return { status: answer.statusCode, body: await json(answer) };
  }
  const local = await muster.device();
  const statusWith = async (headers: Record<string, string>) =>
    (await send("/api/projects", { authorization: `Bearer ${local.token}`, ...headers })).status;

  for (const args of [["origin", "add", ORIGIN], ["link"], ["device", "revoke", "--all"]])
    expect((await muster.run(args, { env: { MUSTER_AGENT: "an-agent" } })).stderr).toContain(
      "An agent may use only",
    );
  expect((await muster.run(["link", HOST])).stderr).toContain("is not a named origin");
  expect(await statusWith({ host: HOST })).toBe(403);

  expect(await muster.json("origin", "add", `${ORIGIN}:443/`)).toEqual({ origin: ORIGIN });
  await muster.json("restart");
  expect(await statusWith({ host: HOST, origin: ORIGIN })).toBe(200);
  expect((await send("/api/projects", { host: HOST, origin: ORIGIN })).status).toBe(401);
  const forwarded = {
    "x-forwarded-host": HOST,
    "x-forwarded-proto": "https",
    forwarded: `host=${HOST};proto=https`,
  };
  for (const headers of [
    { host: HOST, origin: `http://${HOST}` },
    { host: HOST, origin: muster.origin },
    { host: `${HOST}:8443` },
    { host: `sub.${HOST}` },
    { origin: ORIGIN, ...forwarded },
    { host: "other.test", ...forwarded },
  ])
    expect(await statusWith(headers), JSON.stringify(headers)).toBe(403);

  const code = (await muster.json("link", HOST)).url.replace(`${ORIGIN}/#pair=`, "");
  const { token } = (await send("/api/pair", { host: HOST, origin: ORIGIN }, { code, name: "Phone" })).body;
  const asProxied = { origin: ORIGIN, headers: { host: HOST } };
  const socket = new WebSocket(`${muster.origin}/api/terminals`, [SOCKET_PROTOCOL, token], asProxied);
  await once(socket, "open");
  await expect
    .poll(() => muster.json("device", "list"))
    .toMatchObject([
      { origin: muster.origin, connected: false, lastUsedAt: expect.any(Number) },
      { name: "Phone", origin: ORIGIN, connected: true },
    ]);

  const unused = (await muster.link()).split("#pair=")[1];
  await Promise.all([muster.json("origin", "remove", HOST), once(socket, "close")]);
  expect(await statusWith({ host: HOST })).toBe(403);
  expect(await statusWith({ authorization: `Bearer ${token}` })).toBe(401);
  expect((await send("/api/pair", {}, { code: unused })).status).toBe(401);

  expect((await muster.run(["device", "revoke"])).exitCode).toBe(2);
  expect(await muster.json("device", "revoke", "--all")).toHaveLength(1);
  expect(await statusWith({})).toBe(401);

  const leaked = (await muster.link()).split("#pair=")[1];
  expect(await muster.json("device", "revoke", "--all")).toEqual([]);
  expect((await send("/api/pair", {}, { code: leaked })).status).toBe(401);
});
