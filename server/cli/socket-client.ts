import type { IncomingMessage } from "node:http";
import { connect } from "node:net";
import type { Hono } from "hono";
import type { hc } from "hono/client";

type Given = { param?: Record<string, string>; query?: Record<string, string | undefined>; json?: unknown };

function pathOf(segments: string[], { param = {}, query = {} }: Given) {
  const filled = segments.map((name) => (name.startsWith(":") ? param[name.slice(1)] : name));
  const url = new URL(`http://muster/${filled.join("/")}`);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, value);
  return url.pathname + url.search;
}

async function send(socketPath: string, method: string, path: string, json: unknown) {
  // Loaded late, since the record's commands call no server.
  const { request } = await import("node:http");
  const sent = JSON.stringify(json) ?? "";
  // Node gives a DELETE no length by itself.
  const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(sent) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // An HTTP agent would first compile Node's pattern for IPv6 addresses, which takes 10 ms.
    const createConnection = () => connect(socketPath);
    request({ createConnection, path, method, headers }, resolve).on("error", reject).end(sent);
  });
  const body = Buffer.concat(await response.toArray());
  const status = response.statusCode ?? 0;
  return {
    status,
    ok: status >= 200 && status < 300,
    json: async () => JSON.parse(body.toString()),
    arrayBuffer: async () => new Uint8Array(body).buffer,
  };
}

/**
 * As much of Hono's client as the commands use, over a Unix socket: `api.agents[":id"].$get({ param })`.
 * Hono's own would load Node's `fetch`, which takes as long as starting Node.
 */
export function socketClient<App extends Hono>(socketPath: string) {
  const route = (segments: string[]): unknown =>
    new Proxy(
      {},
      {
        get(_, name) {
          // With a `then`, a route would pass for a promise.
          if (typeof name !== "string" || name === "then") return undefined;
          if (!name.startsWith("$")) return route([...segments, name]);
          return (given: Given = {}) =>
            send(socketPath, name.slice(1).toUpperCase(), pathOf(segments, given), given.json);
        },
      },
    );
  return route([]) as ReturnType<typeof hc<App>>;
}
