import { Hono } from "hono";
import * as v from "valibot";
import { Check } from "../../shared/check.ts";
import { NewCheckRun, OnCode } from "../../shared/check-run.ts";
import { OnWork } from "../../shared/work.ts";
import { findWork } from "../agents/work.ts";
import { failuresAsMessage } from "../review/check-failures.ts";
import { addChecks, proposeChecks } from "../review/check-proposals.ts";
import { startChecks, stopChecks } from "../review/checks.ts";
import { judgementOf, resultOfRun } from "../review/judgement.ts";
import { tellWorker } from "../runs/tell-worker.ts";
import { body, type InProject, query } from "./requests.ts";

export const checkRoutes = new Hono<InProject>()
  .get("/", query(OnCode), async (c) => {
    const [{ project }, { code, ...on }] = [c.var, c.req.valid("query")];
    const [base = "", head = "", tree = ""] = code?.split(" ") ?? [];
    return c.json(
      await judgementOf(project, await findWork(project, on), code ? { base, head, tree } : undefined),
    );
  })
  .post("/", body(NewCheckRun), async (c) => {
    const [{ project }, request] = [c.var, c.req.valid("json")];
    return c.json(await startChecks(project, await findWork(project, request), request.only));
  })
  .get("/proposal", async (c) => c.json(await proposeChecks(c.var.project)))
  .post("/add", body(v.array(Check)), async (c) =>
    c.json(await addChecks(c.var.project, c.req.valid("json"))),
  )
  .post("/send", body(OnWork), async (c) => {
    const { project } = c.var;
    const work = await findWork(project, c.req.valid("json"));
    return c.json(await tellWorker(project, work, await failuresAsMessage(project, work)));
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
