import pino from "pino";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { type FleetOptions, openFleet } from "../../fleet/fleet.ts";
import { originOf } from "../../http/guard.ts";
import { startServer } from "../../http/server.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "../../store/home.ts";
import { openHomeDatabase } from "../../store/home-database.ts";
import { tryLock } from "../../store/lock.ts";
import {
  cliScript,
  hostScript,
  pageFolder,
  type StartOutcome,
  serverLockFile,
  serverLogFile,
  wantedPort,
} from "../instance.ts";

// A fault that the poll meets again every second would fill the disk.
const REPEAT_MS = 60_000;

function errorLog(home: string) {
  const log = pino(
    { base: null },
    pino.destination({ dest: serverLogFile(home), mode: PRIVATE_FILE, sync: true }).on("error", () => {}),
  );
  const recent = new Set<string>();
  return (error: unknown) => {
    const message = messageOf(error);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_MS).unref();
    log.error(error);
  };
}

/** Undefined while another server has this home. */
async function takeHome(home: string): Promise<Omit<FleetOptions, "origin"> | undefined> {
  if (!tryLock(serverLockFile(ensurePrivateFolder(home)))) return undefined;
  return { home, homeDb: await openHomeDatabase(home), cliScript, hostScript, onError: errorLog(home) };
}

const tellStarter = (outcome: StartOutcome) =>
  new Promise((resolve) => (process.send ? process.send(outcome, resolve) : resolve(undefined)));

async function start(home: string) {
  const port = wantedPort();
  const options = await takeHome(home);
  if (!options) return undefined;
  const exit = () => void stop().finally(() => process.exit(0));
  const stop = await startServer({ ...options, port, pageFolder, exit });
  process.once("SIGINT", exit).once("SIGTERM", exit).on("unhandledRejection", options.onError);
  return { url: originOf(port) };
}

export async function serve(home: string) {
  const started = await start(home).catch(async (error) => {
    await tellStarter({ kind: "failed", message: messageOf(error) });
    throw error;
  });
  await tellStarter({ kind: started ? "ready" : "locked" });
  if (started) return started;
  throw new MusterError(
    "refused",
    `A Muster server is already running for ${home}. Use it, or end it with "muster stop".`,
  );
}

/** For a host that has outlived its server. False if a server has started meanwhile. */
export async function stopWithoutServer(home: string) {
  const options = await takeHome(home);
  if (!options) return false;
  // It serves no page, and drives nothing that would link to one.
  const fleet = await openFleet({ ...options, origin: "" });
  await fleet.stopEverything();
  await fleet.close();
  return true;
}
