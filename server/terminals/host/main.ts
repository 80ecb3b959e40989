import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { ensurePrivateFolder, findHome, socketPath } from "../../store/home.ts";
import { tryLock } from "../../store/lock.ts";
import { listenPrivately } from "../../store/socket.ts";
import { PROTOCOL_VERSION } from "../protocol.ts";
import { type Greeting, openWire } from "../wire.ts";
import { Audience } from "./audience.ts";
import { serveControl } from "./control.ts";
import { servePage } from "./page.ts";
import { Terminals } from "./terminals.ts";

const home = ensurePrivateFolder(findHome(process.argv[2]));
if (!tryLock(join(home, "host.lock"))) process.exit(0);

const audience = new Audience();
const terminals = new Terminals(home, audience);
terminals.on("screen", (id) => {
  for (const view of audience.of(id)) view.onChange();
});

function greet(socket: Socket) {
  const wire = openWire(socket);
  wire.onLine = (role) => {
    if (role === "control") serveControl(wire, terminals);
    else if (role === "view") servePage(wire, terminals, audience);
    else socket.destroy();
  };
  wire.send(JSON.stringify({ version: PROTOCOL_VERSION, pid: process.pid } satisfies Greeting));
}

const listening = listenPrivately(socketPath(home, "host"), () => createServer(greet));
listening.catch((error) => {
  console.error(error);
  process.exit(1);
});

async function shutDown() {
  const stopListening = await listening;
  await terminals.close();
  // The last endings leave before the sockets close.
  await nextTurn();
  stopListening();
  process.exit(0);
}

for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, shutDown);
// A fault with one terminal or one page must not end every agent.
process.on("uncaughtException", (error) => console.error(error));
// On a full disk the log's own failure would be logged, and so on for ever.
process.stderr.on("error", () => {});
