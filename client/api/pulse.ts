import { PING, PONG } from "../../shared/pulse.ts";

const BEAT_MS = 5000;
const PATIENCE = { first: 2, max: 64 };

// In beats. It doubles with each socket that is given up, since a slow line may need longer for one large message.
let patience = PATIENCE.first;

/**
 * After a sleep or a change of network, a socket can stay open with nobody at its other end. This keeps asking
 * for an answer, and closes it if none comes. It counts beats and not time, so a sleep itself costs no socket.
 */
export function withPulse(socket: WebSocket) {
  let silentBeats = 0;
  const timer = setInterval(() => {
    if (++silentBeats > patience) return giveUp();
    if (socket.readyState === WebSocket.OPEN) socket.send(PING);
  }, BEAT_MS);

  function giveUp() {
    patience = Math.min(2 * patience, PATIENCE.max);
    socket.close();
    // The browser would first wait for the other end's goodbye.
    socket.dispatchEvent(new CloseEvent("close"));
    socket.onclose = null;
  }

  socket.addEventListener("close", () => clearInterval(timer));
  socket.addEventListener("message", (event) => {
    silentBeats = 0;
    if (event.data !== PONG) return;
    patience = PATIENCE.first;
    event.stopImmediatePropagation();
  });
  return socket;
}
