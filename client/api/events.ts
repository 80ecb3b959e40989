import { createSignal, onCleanup } from "solid-js";
import type { PageEvent } from "../../shared/project.ts";
import { openSocket, probe } from "./client.ts";
import { noteContact, trouble } from "./contact.ts";

const RETRY_MS = 500;
// So many sockets in a row that fail while calls succeed are no restart.
const BLOCKED_AFTER = 6;

/** Hears the server for as long as the caller lives. Each new connection starts with everything afresh. */
export function followEvents(project: string | undefined, receive: (event: PageEvent) => void) {
  const [connection, setConnection] = createSignal<"connecting" | "online" | "offline" | "blocked">(
    "connecting",
  );
  let retry: number | undefined;
  let failures = 0;
  let socket = connect();

  function connect() {
    const next = openSocket(`events?${new URLSearchParams(project ? { project } : {})}`);
    next.onmessage = ({ data }) => receive(JSON.parse(data));
    next.onopen = () => {
      failures = 0;
      noteContact();
      setConnection("online");
    };
    next.onclose = () => {
      failures = trouble() ? 0 : failures + 1;
      setConnection(failures < BLOCKED_AFTER ? "offline" : "blocked");
      void probe();
      retry = window.setTimeout(() => trouble() === "old-page" || reconnect(), RETRY_MS);
    };
    return next;
  }

  function disconnect() {
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  }

  function reconnect() {
    disconnect();
    socket = connect();
  }

  onCleanup(disconnect);
  return { connection, reconnect };
}
