import { Hono } from "hono";
import * as v from "valibot";
import { Approve, RetryWork, To, Version } from "../../shared/request-work.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { previewAction } from "../intake/work/action.ts";
import { approveWork, chooseDestination, retryWork } from "../intake/work/approval.ts";
import { listDestinations } from "../intake/work/destinations.ts";
import type { Acting } from "./acting.ts";
import { body, query } from "./requests.ts";

const Preview = v.object({
  draft: v.optional(v.pipe(v.string(), v.transform(Number), Version)),
  to: v.optional(To),
});

export const requestWorkRoutes = (_fleet: Fleet) =>
  new Hono<Acting>()
    .get("/destinations", async (c) => c.json(await listDestinations(c.var.project)))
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
