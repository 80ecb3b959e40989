import { Hono } from "hono";
import { OnWork } from "../../../shared/work.ts";
import { findWork } from "../../agents/work.ts";
import { judgedHeads, reviewsOfWork } from "../../runs/reviewers/reviews-of-work.ts";
import { sendFindings } from "../../runs/reviewers/send-findings.ts";
import { type InProject, query } from "../requests.ts";

export const agentReviewRoutes = new Hono<InProject>()
  .get("/", query(OnWork), async (c) =>
    c.json(reviewsOfWork(c.var.project, await findWork(c.var.project, c.req.valid("query")))),
  )
  .get("/heads", query(OnWork), async (c) =>
    c.json(judgedHeads(c.var.project, await findWork(c.var.project, c.req.valid("query")))),
  )
  .post("/:id/send", async (c) => c.json(await sendFindings(c.var.project, c.req.param("id"))));
