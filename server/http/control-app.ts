import { Hono } from "hono";
import * as v from "valibot";
import type { Fleet } from "../fleet/fleet.ts";
import type { Api } from "./api.ts";
import type { BuiltPage } from "./page-build.ts";
import { answerWithError, body, query } from "./requests.ts";

type Options = {
  api: Api;
  fleet: Fleet;
  port: number;
  page: BuiltPage;
  hostTried: Promise<unknown>;
  exit(): void;
};

/** What the private socket serves to the CLI: the API, and what no page may do. */
export const createControlApp = ({ api, fleet, port, page, hostTried, exit }: Options) =>
  new Hono()
    .onError(answerWithError(fleet.onError))
    .get("/status", query(v.object({ after: v.optional(v.literal("host")) })), async (c) => {
      if (c.req.valid("query").after) await hostTried;
      return c.json({
        port,
        serverPid: process.pid,
        build: String(import.meta.env.BUILD),
        isPageReplaced: page.isReplaced(),
      });
    })
    .post("/exit", body(v.object({ stopAgents: v.boolean() })), async (c) => {
      if (c.req.valid("json").stopAgents) await fleet.stopEverything();
      setImmediate(exit);
      return c.json({});
    })
    .route("/api", api);

export type ControlApp = ReturnType<typeof createControlApp>;
