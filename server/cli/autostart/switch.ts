import { rmSync } from "node:fs";
import { writeFileSync } from "atomically";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { ensurePrivateFolder, PRIVATE_FILE } from "../../store/home.ts";
import { serverLogFile, wantedPort } from "../instance.ts";
import { endServer, ensureServer, serverStatus, startDirectly } from "../lifecycle/server-process.ts";
import { succeeds } from "./manager.ts";
import { allowStart } from "./pending-restart.ts";
import { installedService, managerOf, NOT_CURRENT, serviceText } from "./service.ts";

// Another command may have started a server of its own before the service was there to ask.
const HAND_OVERS = 3;

export type Autostart = Awaited<ReturnType<typeof autostartStatus>>;

export async function autostartStatus(home: string) {
  const manager = managerOf(home);
  const service = installedService(home);
  const server = await serverStatus(home);
  const pid = service && (await manager.pid().catch(() => undefined));
  let problem: string | null = null;
  if (service && !service.isCurrent) problem = NOT_CURRENT;
  else if (service && !(await manager.isEnabled()))
    problem = `${manager.kind} does not have ${manager.name} enabled. Run "muster autostart on".`;
  return {
    on: service !== undefined,
    manager: manager.kind,
    name: manager.name,
    file: manager.file,
    port: service?.port ?? null,
    running: server !== undefined,
    /** The running server is the service's, and comes back after a crash. */
    supervised: server !== undefined && server.serverPid === pid,
    problem,
  };
}

/** What `turnOn` would write. Browsers are paired with a port, so the present one is kept. */
export async function plannedService(home: string) {
  const port = wantedPort((await serverStatus(home))?.port ?? installedService(home)?.port);
  return { file: managerOf(home).file, port, text: serviceText(home, port) };
}

/** Hands a running server over to the service. Its agents go on. */
export async function turnOn(home: string) {
  const manager = managerOf(home);
  const { file, port, text } = await plannedService(home);
  await manager.reach().catch((cause) => {
    throw new MusterError(
      "unavailable",
      `Cannot reach your ${manager.kind}: ${messageOf(cause)} Try from a desktop login, or have another service manager run "muster serve".`,
    );
  });
  ensurePrivateFolder(home);
  writeFileSync(file, text, { mode: PRIVATE_FILE });
  const before = await serverStatus(home);
  try {
    if (before) await endServer(home, false);
    allowStart(home);
    await manager.enable();
    for (let tries = 1; tries <= HAND_OVERS; tries++) {
      // Where the service fails, this starts the server directly, which tells why if it fails too.
      await ensureServer(home, port);
      const status = await autostartStatus(home);
      if (status.supervised) return status;
      if (status.running && tries < HAND_OVERS) await endServer(home, false);
    }
    throw new MusterError(
      "unavailable",
      `${manager.kind} did not start ${manager.name}. See its log, and ${serverLogFile(home)}.`,
    );
  } catch (cause) {
    await succeeds(manager.disable());
    rmSync(file, { force: true });
    if (before) await succeeds(startDirectly(home, before.port));
    throw new MusterError("unavailable", `${messageOf(cause)} Autostart is off.`, { cause });
  }
}

/** A server that was running runs on, without the service. */
export async function turnOff(home: string) {
  const { on, supervised, file } = await autostartStatus(home);
  if (on) {
    const before = supervised ? await serverStatus(home) : undefined;
    if (before) await endServer(home, false);
    // Without its file it cannot start again, even if the manager is out of reach.
    await succeeds(managerOf(home).disable());
    rmSync(file, { force: true });
    if (before) await startDirectly(home, before.port);
  }
  return autostartStatus(home);
}
