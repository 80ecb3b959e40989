import { createMiddleware } from "hono/factory";
import type { Actor } from "../../shared/history.ts";
import { shortId } from "../../shared/text.ts";
import type { Caller } from "./guard.ts";
import type { InProject } from "./requests.ts";

export type Acting = InProject & Caller & { Variables: { person: Actor } };

/** Names the person by where they act from. Only the command line comes without a device. */
export const actingPerson = createMiddleware<Acting>(async (c, next) => {
  const { device } = c.var;
  const via = device ? `${device.name} (${shortId(device.id)})` : "the command line";
  c.set("person", { kind: "person", via });
  await next();
});
