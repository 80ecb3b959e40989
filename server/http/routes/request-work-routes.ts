import { Hono } from "hono";
import * as v from "valibot";
import { Approve, RetryWork, To } from "../../../shared/request/request-work.ts";
import { previewAction } from "../../intake/work/action.ts";
import { approveWork, chooseDestination, retryWork } from "../../intake/work/approval.ts";
import { listDestinations, resolveDestination } from "../../intake/work/destinations.ts";
import type { Acting } from "../acting.ts";
import { body, query } from "../requests.ts";

const Preview = v.object({
  draft: v.optional(v.pipe(v.string(), v.digits("give a version's number"))),
  to: v.optional(To),
});

export const requestWorkRoutes = new Hono<Acting>()
  .get("/destinations", async (c) => c.json(await listDestinations(c.var.project)))
  .get("/destination", query(v.object({ to: To })), async (c) =>
    c.json(await resolveDestination(c.var.project, c.req.valid("query").to)),
  )
  .put("/:id/destination", body(v.object({ to: To })), async ({ json, req, var: { project, person } }) =>
    json(await chooseDestination(project, person, req.param("id"), req.valid("json").to)),
  )
  .get("/:id/action", query(Preview), async ({ json, req, var: { project } }) =>
    json(await previewAction(project, req.param("id"), req.valid("query"))),
  )
  .post("/:id/approve", body(Approve), async ({ json, req, var: { project, person } }) =>
    json(await approveWork(project, person, req.param("id"), req.valid("json"))),
  )
  .post("/:id/retry", body(RetryWork), async ({ json, req, var: { project, person } }) =>
    json(await retryWork(project, person, req.param("id"), req.valid("json"))),
  );
