import { Hono } from "hono";
import * as v from "valibot";
import { ForgeLogin, SiteAddress } from "../../../shared/forge.ts";
import { MergePull, OpenPull } from "../../../shared/pull.ts";
import { OnWork } from "../../../shared/work.ts";
import { remoteSites } from "../../agents/remotes/remotes.ts";
import { findWork } from "../../agents/work.ts";
import { listForges, logIn, logOut } from "../../forge/sites.ts";
import { openPull, planPull } from "../../review/pulls/pull.ts";
import { openThreads, sendFeedback } from "../../review/pulls/pull-feedback.ts";
import { markPullReady, mergePull, planPullMerge } from "../../review/pulls/pull-merge.ts";
import { refreshPull, takePushed, viewPull } from "../../review/pulls/pull-state.ts";
import { tellWorker } from "../../runs/steering/tell-worker.ts";
import { body, type InProject, query } from "../requests.ts";

export const forgeRoutes = new Hono<InProject>()
  .get("/logins", async ({ json, var: { project } }) =>
    json(await listForges(project, await remoteSites(project))),
  )
  .post("/logins", body(ForgeLogin), async (c) => c.json(await logIn(c.var.project, c.req.valid("json"))))
  .delete("/logins", body(v.object({ url: SiteAddress })), (c) =>
    c.json(logOut(c.var.project, c.req.valid("json").url)),
  )
  .get("/pull", query(OnWork), async ({ json, req, var: { project } }) =>
    json(await viewPull(project, await findWork(project, req.valid("query")))),
  )
  .post("/refresh", body(OnWork), async ({ json, req, var: { project } }) =>
    json(await refreshPull(project, await findWork(project, req.valid("json")))),
  )
  .post("/fetch", body(OnWork), async ({ json, req, var: { project } }) =>
    json(await takePushed(project, await findWork(project, req.valid("json")))),
  )
  .get("/open", query(OnWork), async ({ json, req, var: { project } }) =>
    json(await planPull(project, await findWork(project, req.valid("query")))),
  )
  .post("/open", body(OpenPull), async ({ json, req, var: { project } }) =>
    json(await openPull(project, await findWork(project, req.valid("json")), req.valid("json"))),
  )
  .post("/ready", body(OnWork), async ({ json, req, var: { project } }) =>
    json(await markPullReady(project, await findWork(project, req.valid("json")))),
  )
  .get("/comments", query(OnWork), async ({ json, req, var: { project } }) =>
    json(await openThreads(project, await findWork(project, req.valid("query")))),
  )
  .post("/send", body(OnWork), async ({ json, req, var: { project } }) => {
    const work = await findWork(project, req.valid("json"));
    return json(await sendFeedback(project, work, (message) => tellWorker(project, work, message)));
  })
  .get("/merge", query(OnWork), async ({ json, req, var: { project } }) =>
    json(await planPullMerge(project, await findWork(project, req.valid("query")))),
  )
  .post("/merge", body(MergePull), async ({ json, req, var: { project } }) =>
    json(await mergePull(project, await findWork(project, req.valid("json")), req.valid("json"))),
  );
