import type { WebSocket } from "ws";

const BEAT_MS = 15_000;
const BEATS_MISSED = 4;

/** Ends the socket of a device that has gone without a word, whose views would go on sizing terminals. */
export function endWhenSilent(socket: WebSocket) {
  let missed = 0;
  const timer = setInterval(() => {
    if (++missed > BEATS_MISSED) socket.terminate();
    else socket.ping();
  }, BEAT_MS).unref();
  const hear = () => {
    missed = 0;
  };
  socket
    .on("pong", hear)
    .on("message", hear)
    .on("close", () => clearInterval(timer));
}
