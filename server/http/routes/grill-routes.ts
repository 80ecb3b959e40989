import { Hono } from "hono";
import { waveFromDart } from "../../waves/plan/from-dart.ts";
import type { InProject } from "../requests.ts";

export const grillRoutes = new Hono<InProject>().post("/:id/wave", async (c) =>
  c.json({ wave: await waveFromDart(c.var.project, c.req.param("id")) }),
);
