import type { Db } from "../store/database.ts";
import type { Call } from "./call.ts";
import { isServerGone } from "./lifecycle/server-process.ts";

const SERVER_CHECK_MS = 2000;
const TRIES = 3;

/** For a wait's requests that are safe to repeat, since the server may end in the middle of one. */
export const despiteRestart = <T>(request: () => Promise<T>, tries = TRIES): Promise<T> =>
  request().catch((error) =>
    isServerGone(error) && tries > 1 ? despiteRestart(request, tries - 1) : Promise.reject(error),
  );

/** Follows the record rather than the server, so a wait outlasts a restart or a crash, though not a stop. Returns the last state seen. */
export const waitUntil = <T>(
  call: Call,
  read: (db: Db) => T,
  isOver: (state: T) => boolean,
  timeoutMs = Number.POSITIVE_INFINITY,
) =>
  call.withStore(async (store) => {
    const { waitFor } = await import("../store/project-store.ts");
    const deadline = Date.now() + timeoutMs;
    for (;;) {
      const left = deadline - Date.now();
      await waitFor(store, (db) => isOver(read(db)) || undefined, Math.min(left, SERVER_CHECK_MS));
      const state = store.read(read);
      if (isOver(state) || left <= SERVER_CHECK_MS) return state;
      await call.control();
    }
  });
