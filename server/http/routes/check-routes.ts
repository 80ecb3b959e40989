import { Hono } from "hono";
import * as v from "valibot";
import { Check } from "../../../shared/check.ts";
import { NewCheckRun } from "../../../shared/check-run.ts";
import { OnCode } from "../../../shared/landing.ts";
import { OnWork } from "../../../shared/work.ts";
import { findWork } from "../../agents/work.ts";
import { failuresAsMessage } from "../../review/checks/check-failures.ts";
import { addChecks, proposeChecks } from "../../review/checks/check-proposals.ts";
import { startChecks, stopChecks } from "../../review/checks/checks.ts";
import { judgementOf, resultOfRun } from "../../review/judgement.ts";
import { tellWorker } from "../../runs/steering/tell-worker.ts";
import { body, type InProject, query } from "../requests.ts";

export const checkRoutes = new Hono<InProject>()
  // A caller that has just read the code spares reading the files again.
  .get("/", query(v.union([OnCode, OnWork])), async (c) => {
    const [{ project }, on] = [c.var, c.req.valid("query")];
    const shown = "baseSha" in on ? { base: on.baseSha, head: on.head, tree: on.tree } : undefined;
    return c.json(await judgementOf(project, await findWork(project, on), shown));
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
