import { once } from "node:events";
import { createAdaptorServer } from "@hono/node-server";
import { WebSocketServer } from "ws";
import { codeOf, MusterError, messageOf } from "../../shared/error.ts";
import { SOCKET_PROTOCOL } from "../../shared/project.ts";
import { revokeEveryToken } from "../config/devices.ts";
import { revokeLeftBehind } from "../config/origins.ts";
import type { Database } from "../store/database.ts";
import { ownOrigins } from "./guard.ts";

type Fetch = Parameters<typeof createAdaptorServer>[0]["fetch"];

// A paste of the largest allowed text, with room for its JSON escapes.
const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

/** Takes the port on loopback. */
export async function listenOnPort(port: number, homeDb: Database, fetch: Fetch) {
  await revokeLeftBehind(homeDb, ownOrigins(port));
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => SOCKET_PROTOCOL,
  });
  const server = createAdaptorServer({ fetch, websocket: { server: sockets } });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (cause) {
    if (codeOf(cause) !== "EADDRINUSE") {
      throw new MusterError(
        "unavailable",
        `Cannot listen on port ${port} (${messageOf(cause)}). Set MUSTER_PORT to another.`,
      );
    }
    // Whoever holds the port can serve a page that reads the tokens kept by browsers.
    await revokeEveryToken(homeDb);
    throw new MusterError(
      "unavailable",
      `Port ${port} is in use by another program. End it, or set MUSTER_PORT; webhooks will need new tokens, and browsers will need to pair again.`,
    );
  }
  return server;
}
