import { Hono } from "hono";
import { listSkills } from "../../skills/discover.ts";
import type { InProject } from "../requests.ts";

export const skillRoutes = new Hono<InProject>().get("/", async (c) =>
  c.json(await listSkills(c.var.project)),
);
