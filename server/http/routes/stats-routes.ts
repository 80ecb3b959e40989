import { Hono } from "hono";
import * as v from "valibot";
import { Title } from "../../../shared/text.ts";
import { comboStats } from "../../runs/stats.ts";
import { type InProject, query } from "../requests.ts";

export const statsRoutes = new Hono<InProject>().get("/", query(v.object({ combo: Title })), async (c) =>
  c.json(await comboStats(c.var.project.store, c.req.valid("query").combo)),
);
