import { Hono } from "hono";
import { OnWork } from "../../shared/work.ts";
import { codeOf, findWork } from "../agents/work.ts";
import { type InProject, query } from "./requests.ts";

export const reviewRoutes = new Hono<InProject>().get("/", query(OnWork), async (c) => {
  const work = await findWork(c.var.project, c.req.valid("query"));
  return c.json({ work, code: await codeOf(c.var.project, work) });
});
