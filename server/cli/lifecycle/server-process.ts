import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { answerOf } from "../../../shared/answer.ts";
import { codeOf, MusterError } from "../../../shared/error.ts";
import type { ControlApp } from "../../http/control-app.ts";
import { ensurePrivateFolder, PRIVATE_FILE, socketPath } from "../../store/home.ts";
import type { Manager } from "../autostart/manager.ts";
import { allowStart, callOffRestart } from "../autostart/pending-restart.ts";
import { cliScript, type StartOutcome, serverLockFile, serverLogFile, wantedPort } from "../instance.ts";
import { socketClient } from "../socket-client.ts";

const START_MS = 30_000;
const RETRY_MS = 25;
// Each look at a service starts a process.
const SERVICE_POLL_MS = 100;
// A manager ignores a start until it has noticed that the last server is gone.
const SERVICE_TRIES = 2;

export const controlOf = (home: string) => socketClient<ControlApp>(socketPath(home, "server"));

export const isServerGone = (error: unknown) =>
  /^(ENOENT|ECONNREFUSED|ECONNRESET|EPIPE)$/.test(codeOf(error) ?? "");

/** Undefined if no server answers. With `after`, a server that is starting its terminal host finishes that first. */
export const serverStatus = (home: string, after?: "host") =>
  answerOf(controlOf(home).status.$get({ query: { after } })).catch((error) => {
    if (!isServerGone(error)) throw error;
  });

function startInBackground(home: string, port: number) {
  const log = openSync(serverLogFile(ensurePrivateFolder(home)), "a", PRIVATE_FILE);
  const child = spawn(process.execPath, [cliScript, "serve"], {
    cwd: "/",
    // Started from a Shell tile, it would otherwise count as that terminal's, and be ended with it.
    env: { ...process.env, MUSTER_TERMINAL: undefined, MUSTER_HOME: home, MUSTER_PORT: String(port) },
    detached: true,
    stdio: ["ignore", "ignore", log, "ipc"],
  });
  closeSync(log);
  return new Promise<StartOutcome>((resolve, reject) => {
    const crashed = `The server ended as it started. The cause is in ${serverLogFile(home)}.`;
    child
      .once("message", resolve)
      .once("error", reject)
      .once("disconnect", () => resolve({ kind: "failed", message: crashed }));
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** Undefined if the service ends without having served. */
async function untilServing(home: string, manager: Manager, deadline: number) {
  do {
    await sleep(SERVICE_POLL_MS);
    const status = await serverStatus(home);
    if (status) return status;
  } while ((await manager.pid()) && Date.now() < deadline);
  return undefined;
}

async function startAsService(home: string, manager: Manager) {
  const deadline = Date.now() + START_MS;
  allowStart(home);
  for (let tries = 0; tries < SERVICE_TRIES && Date.now() < deadline; tries++) {
    await manager.start();
    const status = await untilServing(home, manager, deadline);
    if (status) return status;
  }
  return undefined;
}

/** The server that a stop must end. One that autostart is about to bring back is called off, or else waited for. */
export async function serverToStop(home: string) {
  const running = await serverStatus(home);
  const service = running ? undefined : (await import("../autostart/service.ts")).installedService(home);
  if (!service) return running;
  callOffRestart(home);
  // A manager that is out of reach must not keep Muster from stopping.
  return untilServing(home, service.manager, Date.now() + START_MS).catch(() => undefined);
}

/** Starts the server if it is down: through autostart's service, if that would start the same server. */
export async function ensureServer(home: string, lastPort?: number) {
  const running = await serverStatus(home);
  if (running) return running;
  const { installedService, NOT_CURRENT } = await import("../autostart/service.ts");
  const service = installedService(home);
  const port = wantedPort(lastPort ?? service?.port);
  if (service?.isCurrent === false) console.error(`muster: ${NOT_CURRENT}`);
  if (service?.isCurrent && service.port === port) {
    // A manager that is out of reach must not keep Muster from starting.
    const started = await startAsService(home, service.manager).catch(() => undefined);
    if (started) return started;
  }
  return startDirectly(home, port);
}

/** Of two starts at once, one wins the lock and the other waits for it. */
export async function startDirectly(home: string, port: number) {
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const status = await serverStatus(home);
    if (status) return status;
    const outcome = await startInBackground(home, port);
    if (outcome.kind === "failed") throw new MusterError("unavailable", outcome.message);
    const started = outcome.kind === "ready" && (await serverStatus(home));
    if (started) return started;
  }
  throw new MusterError(
    "unavailable",
    `A server holds ${serverLockFile(home)} but does not answer. End that process, then try again.`,
  );
}

/** Returns once the server's lock and port are free. */
export async function endServer(home: string, stopAgents: boolean) {
  await answerOf(controlOf(home).exit.$post({ json: { stopAgents } }));
  const { tryLock } = await import("../../store/lock.ts");
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const lock = tryLock(serverLockFile(home));
    // Another command may have started the next server already.
    if (lock || (await serverStatus(home))) return lock?.release();
  }
  throw new MusterError(
    "unavailable",
    'The server does not end. Find its process with "muster status", and end it.',
  );
}

export async function restart(home: string) {
  const running = await serverStatus(home);
  if (running) await endServer(home, false);
  await ensureServer(home, running?.port);
}

/** After an update, a server of the old build would serve a page of the new. So that one is replaced first. */
export async function currentControl(home: string) {
  const { build, isPageReplaced } = await ensureServer(home);
  if (build !== import.meta.env.BUILD || isPageReplaced) await restart(home);
  return controlOf(home);
}
