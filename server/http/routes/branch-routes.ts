import { Hono } from "hono";
import { startingPoints } from "../../agents/trees/starting-points.ts";
import type { InProject } from "../requests.ts";

export const branchRoutes = new Hono<InProject>().get("/", async (c) =>
  c.json(await startingPoints(c.var.project)),
);
