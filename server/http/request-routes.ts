import { Hono } from "hono";
import { getRequest, listRequests } from "../intake/view.ts";
import type { Acting } from "./acting.ts";

export const requestRoutes = new Hono<Acting>()
  .get("/", (c) => c.json(c.var.project.store.read(listRequests)))
  .get("/:id", (c) => c.json(c.var.project.store.read((db) => getRequest(db, c.req.param("id")))));
