import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "../../e2e/fixtures/ports.ts";
import { siteAt } from "./addresses.ts";
import { createRequests } from "./requests.ts";

test("a forge is reached through the environment's proxy, unless NO_PROXY or loopback exempts it", async () => {
  const forge = createServer((request, response) => response.end(request.headers.authorization));
  const port = await listenOnLoopback(forge);
  const asked: string[] = [];
  // Whatever it is asked for, it connects only to the forge above.
  const proxy = createServer().on("connect", ({ url }, client) => {
    asked.push(url);
    const upstream = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(upstream).pipe(client);
  });
  const address = `127.0.0.1:${await listenOnLoopback(proxy)}`;
  onTestFinished(() => {
    vi.unstubAllEnvs();
    for (const server of [forge, proxy]) server.close().closeAllConnections();
  });
  for (const name of ["https_proxy", "http_proxy"]) vi.stubEnv(name, address);
  vi.stubEnv("no_proxy", "");

  async function read(origin: string) {
    const requests = createRequests(siteAt("gitlab", origin), { token: "made-up", from: "saved" });
    return (await requests(`${origin}/api/v4/user`)).text();
  }
  // It leads to this machine too, but is no loopback name.
  const named = `0.0.0.0:${port}`;
  expect(await read(`http://127.0.0.1:${port}`)).toBe("Bearer made-up");
  vi.stubEnv("no_proxy", "0.0.0.0");
  expect(await read(`http://${named}`)).toBe("Bearer made-up");
  expect(asked).toEqual([]);

  vi.stubEnv("no_proxy", "");
  expect(await read(`http://${named}`)).toBe("Bearer made-up");
  expect(asked).toEqual([named]);
});
