import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { freePort } from "../../e2e/fixtures/ports.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";
import { newPairingCode, pair } from "../config/devices.ts";
import { socketPath } from "../store/home.ts";
import { scratchPlace } from "../store/test-store.ts";
import { createApi } from "./api.ts";
import { createControlApp } from "./control-app.ts";
import { listenOnPort } from "./listen.ts";
import { builtPage } from "./page-build.ts";
import { createWebApp } from "./web-app.ts";

const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": Buffer.alloc(16).toString("base64"),
};
const PAIRING = "POST /api/pair";
const WEBHOOK = "POST /api/webhook";
const THE_PAGE = ["GET /*", "GET /assets/*"];

/** Every route that an app has, as "METHOD /path". Middleware is listed under ALL. */
const routesOf = (app) => [
  ...new Set(
    app.routes.filter(({ method }) => method !== "ALL").map(({ method, path }) => `${method} ${path}`),
  ),
];

/** `fetch` would not send a Host of our choice. */
function send({ port }, route, headers = {}, body = undefined) {
  const [method, path] = route.split(" ");
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (response) =>
      resolve(response.resume()),
    )
      .on("upgrade", (response, socket) => {
        socket.destroy();
        resolve(response);
      })
      .on("error", reject)
      .end(body);
  });
}

test("every route and socket is closed without a token, from a foreign Origin and under a foreign Host", async ({
  muster,
}) => {
  await muster.json("--no-open");
  const { token, call } = await muster.device();
  const [project] = (await call("GET", "/projects")).body;
  const all = routesOf(createWebApp({ api: createApi({}), fleet: {}, page: builtPage(muster.root) }));
  const guarded = all.filter((route) => ![PAIRING, WEBHOOK, ...THE_PAGE].includes(route));
  const hookToken = (await call("POST", `/projects/${project.id}/requests/settings/webhook`)).body.token;
  expect(guarded.length).toBeGreaterThan(30);

  const { port, origin } = muster;
  const bearing = (secret) => ({
    authorization: `Bearer ${secret}`,
    "sec-websocket-protocol": `muster, ${secret}`,
  });
  const unpaired = [{}, { origin }, bearing("wrong"), bearing(hookToken), { cookie: `token=${token}` }];
  const foreign = [
    ...[
      "http://evil.example",
      "null",
      `http://127.0.0.1:${port + 1}`,
      `https://127.0.0.1:${port}`,
      `${origin}.evil.example`,
    ].map((other) => ({ origin: other })),
    ...[`evil.example:${port}`, `127.0.0.1.evil.example:${port}`, "127.0.0.1"].flatMap((host) => [
      { host },
      { host, origin: `http://${host}` },
    ]),
  ];
  const foreignWith = (secret) => foreign.map((headers) => ({ ...bearing(secret), ...headers }));

  const address = (route) => route.replace(":project", project.id).replace(/:\w+|\*/g, "abcd");
  async function expectStatus(route, attempts, status) {
    for (const kind of route.startsWith("GET") ? [{}, UPGRADE] : [{}]) {
      for (const headers of attempts) {
        const answer = await send(muster, address(route), { ...kind, ...headers });
        expect(answer.statusCode, `${route} with ${JSON.stringify({ ...kind, ...headers })}`).toBe(status);
      }
    }
  }
  for (const route of guarded) await expectStatus(route, unpaired, 401);
  for (const route of all) await expectStatus(route, foreignWith(token), 403);
  await expectStatus(WEBHOOK, [{}, { origin }, bearing("wrong"), bearing(token)], 401);
  await expectStatus(WEBHOOK, foreignWith(hookToken), 403);
  await expectStatus(WEBHOOK, [bearing(hookToken)], 415);

  // The same requests pass with a token, so it was the guard that turned them away.
  const sockets = [];
  const endsToken = (route) => Number(route === "DELETE /api/devices");
  for (const route of guarded.toSorted((a, b) => endsToken(a) - endsToken(b))) {
    const { statusCode } = await send(muster, address(route), {
      origin,
      ...bearing(token),
      ...(route.startsWith("GET") && UPGRADE),
    });
    expect([401, 403], route).not.toContain(statusCode);
    if (statusCode === 101) sockets.push(route);
  }
  expect(sockets).toEqual(["GET /api/events", "GET /api/terminals"]);
});

test("what the private socket adds is not on the port", async ({ muster }) => {
  const { token } = await muster.device();
  const posts = routesOf(createControlApp({ api: createApi({}), fleet: {} })).filter((route) =>
    /^POST (?!\/api\/)/.test(route),
  );
  expect(posts).toContain("POST /exit");
  for (const route of posts) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    expect((await send(muster, route, headers, "{}")).statusCode, route).toBe(404);
  }
});

test("every answer has a strict CSP, and none has CORS or a cookie", async ({ muster }) => {
  const { token } = await muster.device();
  const code = (await muster.link()).split("#pair=")[1];
  const preflight = { "access-control-request-method": "POST" };
  const answers = await Promise.all([
    send(muster, "GET /"),
    send(muster, "GET /api/projects"),
    send(muster, "GET /api/projects", { origin: muster.origin, authorization: `Bearer ${token}` }),
    send(muster, "OPTIONS /api/pair", { origin: muster.origin, ...preflight }),
    send(muster, "OPTIONS /api/pair", { origin: "http://evil.example", ...preflight }),
    send(muster, PAIRING, { "content-type": "application/json" }, JSON.stringify({ code })),
  ]);
  expect(answers.at(-1).statusCode).toBe(200);
  for (const { headers } of answers) {
    expect(Object.keys(headers).filter((name) => /^(access-control-|set-cookie)/.test(name))).toEqual([]);
    const policy = headers["content-security-policy"];
    expect(policy.split("; ")).toEqual(
      expect.arrayContaining(["default-src 'self'", "frame-ancestors 'none'"]),
    );
    expect(policy).not.toMatch(/script-src|\*/);
  }
});

test("the port is bound to loopback only", async () => {
  const { homeDb } = await scratchPlace();
  const server = await listenOnPort(0, homeDb, () => new Response());
  expect(server.address().address).toBe("127.0.0.1");
  server.close();
});

test("a pairing code works once, and for ten minutes", async () => {
  const { homeDb } = await scratchPlace();
  const [code, late] = [await newPairingCode(homeDb, 0), await newPairingCode(homeDb, 0)];
  await expect(pair(homeDb, { code, name: "Browser" }, 599_999)).resolves.toMatch(/^[\w-]{43}$/);
  await expect(pair(homeDb, { code, name: "Browser" }, 599_999)).rejects.toThrow(
    "has been used or has expired",
  );
  await expect(pair(homeDb, { code: late, name: "Browser" }, 600_000)).rejects.toThrow(
    "has been used or has expired",
  );
});

test("revoking a device closes its sockets and no other's", async ({ muster }) => {
  const [lost, kept] = [await muster.device(), await muster.device()];
  const sockets = await Promise.all([lost.socket("/events"), lost.socket("/terminals")]);
  const other = await kept.socket("/events");
  const { id } = (await lost.call("GET", "/devices")).body.find(({ current }) => current);

  await Promise.all([
    kept.call("DELETE", `/devices/${id}`),
    ...sockets.map((socket) => once(socket, "close")),
  ]);
  expect((await lost.call("GET", "/devices")).status).toBe(401);
  expect((await kept.call("GET", "/devices")).body).toHaveLength(1);
  expect(other.readyState).toBe(other.OPEN);
});

test("a device outlasts a restart, but not a stranger on the port, whom the CLI never calls", async ({
  muster,
}) => {
  const device = await muster.device();
  await muster.json("restart");
  expect((await device.call("GET", "/projects")).status).toBe(200);
  await muster.json("intake", "webhook", "token");

  await muster.killServer();
  let calls = 0;
  const stranger = createServer(() => calls++).listen(muster.port, "127.0.0.1");
  await once(stranger, "listening");
  const refused = await muster.run(["--no-open"]);
  await once(stranger.close(), "close");
  expect(refused).toEqual({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringMatching(`^muster: Port ${muster.port} is in use.*pair again.$`),
  });
  expect(calls).toBe(0);

  await muster.json("--no-open");
  expect((await device.call("GET", "/projects")).status).toBe(401);
  expect((await muster.json("intake", "settings")).webhook).toEqual({ since: null });
});

test("a change of port revokes the devices that paired at the old one", { tags: ["full"] }, async ({
  muster,
}) => {
  const device = await muster.device();
  await muster.killServer();
  const moved = await muster.run(["--no-open"], { env: { MUSTER_PORT: String(await freePort()) } });
  expect(moved.exitCode).toBe(0);
  await muster.killServer();

  await muster.json("--no-open");
  expect((await device.call("GET", "/projects")).status).toBe(401);
});

test("state is private, and holds no token or code", async ({ muster }) => {
  await muster.addScripted();
  const { token, call } = await muster.device();
  const code = (await muster.link()).split("#pair=")[1];
  await muster.json("agent", "start", "--provider", "plain", "--headless", "[[hang]]");
  await call("POST", "/attachments?name=notes.txt", "text");
  const [{ id }] = (await call("GET", "/projects")).body;
  await call("PUT", `/projects/${id}/presets`, { scope: "project", value: { name: "p", provider: "shell" } });
  const hookToken = (await call("POST", `/projects/${id}/requests/settings/webhook`)).body.token;

  const folders = [muster.home, join(muster.project, ".muster"), dirname(socketPath(muster.home, "server"))];
  const paths = folders.flatMap((folder) => [
    folder,
    ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  ]);
  expect(paths).toContain(join(muster.home, "home.db"));
  for (const path of paths) {
    // A file that is being replaced comes and goes.
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats)
      expect((stats.mode & 0o777).toString(8), path).toBe(
        stats.isDirectory() || path.endsWith("bin/muster") ? "700" : "600",
      );
  }

  await muster.killServer();
  await muster.json("stop");
  for (const entry of readdirSync(muster.home, { recursive: true })) {
    const path = join(muster.home, entry);
    if (!lstatSync(path).isFile()) continue;
    for (const secret of [token, code, hookToken])
      expect(readFileSync(path).includes(secret), path).toBe(false);
  }
});
