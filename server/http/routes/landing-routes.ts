import { Hono } from "hono";
import { NewCommit, NewMerge, OnCode } from "../../../shared/landing.ts";
import { OnWork } from "../../../shared/work.ts";
import { findWork } from "../../agents/work.ts";
import { commitWork } from "../../review/landing/commit.ts";
import { mergeWork, readiness } from "../../review/landing/merge.ts";
import { draftMessages } from "../../review/landing/messages.ts";
import { handOverConflict, updateBranch } from "../../review/landing/update.ts";
import { tellWorker } from "../../runs/steering/tell-worker.ts";
import { body, type InProject, query } from "../requests.ts";

export const landingRoutes = new Hono<InProject>()
  .get("/", query(OnCode), async (c) => {
    const [{ project }, { baseSha: base, head, tree, ...on }] = [c.var, c.req.valid("query")];
    return c.json(await readiness(project, await findWork(project, on), { base, head, tree }));
  })
  .get("/drafts", query(OnWork), async (c) =>
    c.json(await draftMessages(c.var.project, await findWork(c.var.project, c.req.valid("query")))),
  )
  .post("/commit", body(NewCommit), async (c) => {
    const [{ project }, request] = [c.var, c.req.valid("json")];
    return c.json(await commitWork(project, await findWork(project, request), request));
  })
  .post("/merge", body(NewMerge), async (c) => {
    const [{ project }, request] = [c.var, c.req.valid("json")];
    return c.json(await mergeWork(project, await findWork(project, request), request));
  })
  .post("/update", body(OnWork), async (c) =>
    c.json(await updateBranch(c.var.project, await findWork(c.var.project, c.req.valid("json")))),
  )
  .post("/hand-over", body(OnWork), async (c) => {
    const { project } = c.var;
    const work = await findWork(project, c.req.valid("json"));
    return c.json(await handOverConflict(project, work, (message) => tellWorker(project, work, message)));
  });
