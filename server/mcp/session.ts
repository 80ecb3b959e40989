import { setFlagsFromString } from "node:v8";
import type { Actor } from "../../shared/history.ts";
import type { Fields } from "../../shared/record.ts";
import { OUTSIDE_OWNER_ENDED, releaseClaims } from "../record/claims.ts";
import { openProjectStore, type ProjectStore } from "../store/project-store.ts";
import { createHandlers } from "./handlers.ts";
import type { ToolName } from "./tools.ts";

export type Session = Awaited<ReturnType<typeof openSession>>;

export async function openSession(home: string, root: string, actor: Actor) {
  // Every agent has one of these processes, and V8 would let each grow by 30 MiB of space for short-lived objects.
  setFlagsFromString("--semi-space-growth-factor=1");
  const store = await openProjectStore(home, root);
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
  const handlers = createHandlers(home, { ...store, write }, actor);
  return {
    /** One at a time. Once `cancelled`, it writes nothing more. */
    call(name: ToolName, input: Fields, cancelled: AbortSignal) {
      signal = cancelled;
      return handlers[name](input as never);
    },
    async end() {
      try {
        if (actor.kind === "outside")
          await store.write(actor, (writer) => releaseClaims(writer, actor.id, OUTSIDE_OWNER_ENDED));
      } finally {
        store.close();
      }
    },
  };
}
