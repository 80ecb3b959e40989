import type { HostCalls, TerminalStatus } from "../protocol.ts";
import { type HostEvents, openCalls, type Wire } from "../wire.ts";
import { commandLoad } from "./processes.ts";
import type { Terminals } from "./terminals.ts";

/** Serves the server's calls, and tells it of signals and endings. */
export function serveControl(wire: Wire, terminals: Terminals) {
  const calls: HostCalls = {
    start: (request) => terminals.start(request),
    status: (id) => terminals.status(id),
    acknowledge: async (id, seq) => terminals.acknowledge(id, seq),
    stop: (id) => terminals.stop(id),
    write: (id, data) => terminals.running(id).input.write(Buffer.from(data)),
    submit: (id, text) => terminals.running(id).submit(text),
    glimpse: async (id, seen) => terminals.live(id)?.glimpse(seen) ?? null,
    nextChange: () => new Promise((resolve) => terminals.once("screen", () => resolve())),
    commandLoad: async (id, since) => {
      const status = terminals.live(id)?.status;
      return status ? commandLoad(status, since) : 0;
    },
    text: (id, historyLines) => terminals.history(id).text(historyLines),
    lastRows: (id, historyRows) => terminals.history(id).lastRows(historyRows),
  };
  const server = openCalls<HostEvents, HostCalls>(wire, calls, ["onStatus"]);

  // A server that falls behind gets only the latest status of each terminal, which holds all that it missed.
  const unsent = new Map<string, TerminalStatus>();
  function flush() {
    for (const [id, status] of unsent) {
      if (wire.socket.writableNeedDrain) return;
      unsent.delete(id);
      void server.onStatus(status);
    }
  }
  function announce(status: TerminalStatus) {
    unsent.set(status.id, status);
    flush();
  }
  terminals.on("status", announce);
  wire.socket.on("drain", flush).on("close", () => terminals.off("status", announce));
}
