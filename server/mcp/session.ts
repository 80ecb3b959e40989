import { setFlagsFromString } from "node:v8";
import type { Actor } from "../../shared/history.ts";
import type { Fields } from "../../shared/record.ts";
import { OUTSIDE_OWNER_ENDED, releaseClaims } from "../record/claims.ts";
import { afterMoves } from "../store/moves.ts";
import { openProjectStore, type ProjectStore } from "../store/project-store.ts";
import { createHandlers } from "./handlers.ts";
import { createServed } from "./served.ts";
import type { ToolName } from "./tools.ts";

export type Session = Awaited<ReturnType<typeof openSession>>;

export async function openSession(home: string, root: string, actor: Actor) {
  // Every agent has one of these processes, and V8 would let each grow by 30 MiB of space for short-lived objects.
  setFlagsFromString("--semi-space-growth-factor=1");
  let store = await openProjectStore(home, root);
  let signal: AbortSignal | undefined;
  // A write can wait for the lock longer than a CLI waits for its answer. The agent then tries again.
  const write: ProjectStore["write"] = (by, change, options) =>
    store.write(
      by,
      (writer) => {
        signal?.throwIfAborted();
        return change(writer);
      },
      options,
    );
  const served = createServed();
  let handlers = createHandlers(home, { ...store, write }, actor, served);

  async function followMove() {
    const place = afterMoves(home, store.root);
    if (place === store.root) return;
    const moved = await openProjectStore(home, place);
    store.close();
    store = moved;
    handlers = createHandlers(home, { ...store, write }, actor, served);
  }

  return {
    /** One at a time. Once `cancelled`, it writes nothing more. */
    async call(name: ToolName, input: Fields, cancelled: AbortSignal) {
      await followMove();
      signal = cancelled;
      return handlers[name](input as never);
    },
    async end() {
      try {
        await followMove();
        if (actor.kind === "outside")
          await store.write(actor, (writer) => releaseClaims(writer, actor.id, OUTSIDE_OWNER_ENDED));
      } finally {
        store.close();
      }
    },
  };
}
