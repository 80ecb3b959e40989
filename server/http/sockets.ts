import { upgradeWebSocket } from "@hono/node-server";
import { Hono } from "hono";
import type { WSContext, WSEvents } from "hono/ws";
import { WebSocket } from "ws";
import type { PageEvent } from "../../shared/project.ts";
import { PING, PONG } from "../../shared/pulse.ts";
import type { Project } from "../agents/project.ts";
import { listDevices, noteUse } from "../config/devices.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { sendSnapshot } from "../fleet/snapshot.ts";
import { openView } from "../terminals/connection.ts";
import { endWhenSilent } from "./end-when-silent.ts";
import type { Caller } from "./guard.ts";

type Conversation = { receive?(message: string): void; close(): void };

// A tab this far behind has stopped reading. It starts afresh when it comes back.
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;

function sendTo(socket: WSContext, message: string) {
  if (socket.raw instanceof WebSocket && socket.raw.bufferedAmount > MAX_UNSENT_BYTES) socket.raw.terminate();
  else socket.send(message);
}

/** A slow link then holds one part of a large board, and not all of it. */
const sendAndWait = ({ raw }: WSContext, event: PageEvent) =>
  new Promise((sent) => raw instanceof WebSocket && raw.send(JSON.stringify(event), sent));

async function followPage(fleet: Fleet, projectId: string | undefined) {
  // The list of projects carries the reason why one does not open.
  const project = projectId ? await fleet.project(projectId).catch(() => undefined) : undefined;
  return (socket: WSContext): Conversation => {
    const send = (event: PageEvent, only?: string) => {
      if (only === undefined || only === projectId) sendTo(socket, JSON.stringify(event));
    };
    let sending = new AbortController();
    function sendAll({ id, store }: Project) {
      if (id !== projectId) return;
      sending.abort();
      sending = new AbortController();
      sendSnapshot(store, { send: (event) => sendAndWait(socket, event), signal: sending.signal }).catch(
        (error) => {
          fleet.onError(error);
          // The page connects again, and is then told what is wrong.
          socket.close();
        },
      );
    }

    send({ type: "projects", projects: fleet.projects() });
    // The snapshot makes the page usable, so all that its keys act on comes first.
    send(fleet.attentionEvent());
    if (project) sendAll(project);
    fleet.events.on("page", send).on("opened", sendAll);
    return {
      close() {
        sending.abort();
        fleet.events.off("page", send).off("opened", sendAll);
      },
    };
  };
}

export type Sockets = ReturnType<typeof createSockets>;

export function createSockets(fleet: Fleet) {
  const devices = new Map<WSContext, string | undefined>();

  /** Without the closing handshake, during which a revoked device could still type. */
  function disconnect(device: string) {
    for (const [{ raw }, owner] of devices) if (owner === device && raw instanceof WebSocket) raw.terminate();
  }

  function converse(device: string | undefined, begin: (socket: WSContext) => Conversation): WSEvents {
    let conversation: Conversation | undefined;
    return {
      onOpen(_event, socket) {
        devices.set(socket, device);
        if (socket.raw instanceof WebSocket) endWhenSilent(socket.raw);
        // It may have been revoked while its project or the host was opening.
        if (device && !listDevices(fleet.homeDb).some(({ id }) => id === device)) disconnect(device);
        else conversation = begin(socket);
      },
      onMessage({ data }, socket) {
        if (data === PING) socket.send(PONG);
        else if (typeof data === "string") conversation?.receive?.(data);
      },
      onClose(_event, socket) {
        devices.delete(socket);
        if (device) noteUse(fleet.homeDb, { id: device }, Date.now());
        conversation?.close();
      },
    };
  }

  const viewTerminals = (socket: WSContext) =>
    openView(fleet.home, { send: (message) => sendTo(socket, message), close: () => socket.close() });

  return {
    routes: new Hono<Caller>()
      .get(
        "/events",
        upgradeWebSocket(async (c) =>
          converse(c.var.device?.id, await followPage(fleet, c.req.query("project"))),
        ),
      )
      .get(
        "/terminals",
        upgradeWebSocket(async (c) => {
          // Ended terminals need a host too, and nothing else replaces one that died with no live agent.
          await fleet.host();
          return converse(c.var.device?.id, viewTerminals);
        }),
      ),
    disconnect,
    isConnected: (device: string) => [...devices.values()].includes(device),
  };
}
