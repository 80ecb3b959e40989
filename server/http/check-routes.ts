import { Hono } from "hono";
import { NewCheckRun } from "../../shared/check-run.ts";
import { OnWork } from "../../shared/work.ts";
import { findWork } from "../agents/work.ts";
import { startChecks, stopChecks } from "../review/checks.ts";
import { judgementOf, resultOfRun } from "../review/judgement.ts";
import { body, type InProject, query } from "./requests.ts";

export const checkRoutes = new Hono<InProject>()
  .get("/", query(OnWork), async (c) => {
    const { project } = c.var;
    return c.json(await judgementOf(project, await findWork(project, c.req.valid("query"))));
  })
  .post("/", body(NewCheckRun), async (c) => {
    const [{ project }, request] = [c.var, c.req.valid("json")];
    return c.json(await startChecks(project, await findWork(project, request), request.only));
  })
  .post("/stop", body(OnWork), async (c) => {
    const { project } = c.var;
    return c.json(await stopChecks(project, await findWork(project, c.req.valid("json"))));
  })
  .get("/runs/:id", query(OnWork), async (c) => {
    const { project } = c.var;
    return c.json(
      await resultOfRun(project, await findWork(project, c.req.valid("query")), c.req.param("id")),
    );
  });
