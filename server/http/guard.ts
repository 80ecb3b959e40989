import type { Context, MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { MusterError } from "../../shared/error.ts";
import { deviceWithToken, noteUse } from "../config/devices.ts";
import { listOrigins } from "../config/origins.ts";
import type { Database } from "../store/database.ts";

/** `device` is unset on the private socket, whose file mode is its guard. */
export type Caller = { Variables: { device?: { id: string; name: string } } };

export const originOf = (port: number) => `http://127.0.0.1:${port}`;

export const ownOrigins = (port: number) => [originOf(port), `http://localhost:${port}`];

/** The one of `origins` that a request was made to. What a proxy says in forwarded headers counts for nothing. */
function originAmong(origins: string[], c: Context) {
  const host = c.req.header("host")?.toLowerCase();
  const sent = c.req.header("origin");
  return origins.find((origin) => origin.split("//")[1] === host && origin === (sent ?? origin));
}

/** Turns away a name that was rebound to this machine, and any other site's page. */
export const sameOriginOnly =
  (port: number, homeDb: Database): MiddlewareHandler<{ Variables: { origin: string } }> =>
  async (c, next) => {
    const named = () => listOrigins(homeDb).map(({ origin }) => origin);
    const origin = originAmong(ownOrigins(port), c) ?? originAmong(named(), c);
    if (origin) {
      c.set("origin", origin);
      return next();
    }
    const error = `Muster answers only its own page. Open ${originOf(port)}. For a tunnel or proxy of your own, name its address with "muster origin add", and have a proxy pass the Host header on unchanged.`;
    return c.req.header("accept")?.includes("text/html") ? c.text(error, 403) : c.json({ error }, 403);
  };

export const strictHeaders = secureHeaders({
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    // xterm writes its colours and cell sizes into style elements.
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ["'self'", "data:"],
    objectSrc: ["'none'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});

export const tokenOf = (c: Context) =>
  c.req.header("authorization")?.match(/^Bearer (\S+)$/)?.[1] ??
  c.req.header("sec-websocket-protocol")?.split(",")[1]?.trim();

export const pairedOnly =
  (homeDb: Database): MiddlewareHandler<Caller> =>
  async (c, next) => {
    const token = tokenOf(c);
    const device = token && deviceWithToken(homeDb, token);
    if (!device)
      throw new MusterError("unpaired", 'This browser is not paired. Run "muster link", and open the link.');
    noteUse(homeDb, device, Date.now());
    c.set("device", device);
    await next();
  };
