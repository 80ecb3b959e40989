import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import * as v from "valibot";
import { WEBHOOK_PATH } from "../../shared/request/request-source.ts";
import { Title } from "../../shared/text.ts";
import { pair } from "../config/devices.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Api } from "./api.ts";
import { pairedOnly, sameOriginOnly, strictHeaders, tokenOf } from "./guard.ts";
import type { BuiltPage } from "./page-build.ts";
import { answerWithError, body, limitBody } from "./requests.ts";
import { webhookRoute } from "./webhook.ts";

type Options = { api: Api; fleet: Fleet; port: number; page: BuiltPage };

const Pairing = v.object({ code: v.string(), name: v.optional(Title, "Browser") });

/** What the port serves: the page and the pairing exchange to anyone, the webhook to its token, and the rest to paired devices. */
export const createWebApp = ({ api, fleet, port, page }: Options) =>
  new Hono()
    .onError(answerWithError(fleet.onError))
    .use(strictHeaders, sameOriginOnly(port, fleet.homeDb))
    .use(async (c, next) => {
      await next();
      // An asset's name holds its hash.
      const isAsset = c.req.path.startsWith("/assets/") && c.res.ok;
      c.header("cache-control", isAsset ? "max-age=31536000, immutable" : "no-store");
    })
    .use("/api/*", page.ownBuildOnly)
    .post("/api/pair", limitBody(4096, "4 KB"), body(Pairing), async (c) => {
      const asked = { ...c.req.valid("json"), origin: c.var.origin, held: tokenOf(c) };
      return c.json({ token: await pair(fleet.homeDb, asked, Date.now()) });
    })
    .route(WEBHOOK_PATH, webhookRoute(fleet))
    .use("/api/*", pairedOnly(fleet.homeDb))
    .route("/api", api)
    .all("/api/*", (c) => c.json({ error: "There is no such route. Reload the page." }, 404))
    .get("*", serveStatic({ root: page.folder, precompressed: true }))
    .get("/assets/*", (c) => c.notFound())
    .get("*", serveStatic({ root: page.folder, path: "index.html" }));

export type WebApp = ReturnType<typeof createWebApp>;
