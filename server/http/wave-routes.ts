import { Hono } from "hono";
import { getWave, listWaves } from "../waves/view.ts";
import type { InProject } from "./requests.ts";

export const waveRoutes = new Hono<InProject>()
  .get("/", (c) => c.json(c.var.project.store.read(listWaves)))
  .get("/:id", async (c) => c.json(await getWave(c.var.project, c.req.param("id"))));
