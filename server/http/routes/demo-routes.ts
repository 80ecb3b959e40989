import { Hono } from "hono";
import * as v from "valibot";
import { listDemos, removeDemos } from "../../fleet/demo/remove.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { body } from "../requests.ts";

export const demoRoutes = (fleet: Fleet) =>
  new Hono()
    .get("/", (c) => c.json(listDemos(fleet.home)))
    .post("/", async (c) => c.json(await (await import("../../fleet/demo/start.ts")).startDemo(fleet)))
    .post("/remove", body(v.object({ paths: v.array(v.string()) })), async (c) => {
      await removeDemos(fleet, c.req.valid("json").paths);
      return c.json({});
    });
