import { Hono } from "hono";
import * as v from "valibot";
import { NewLearning } from "../../../shared/learning.ts";
import { OpenedDiff } from "../../../shared/wave/wave-carry-over.ts";
import { learnFrom, putAside } from "../../waves/carry-over/carry-over.ts";
import { closeWave } from "../../waves/carry-over/close.ts";
import { viewLearnings } from "../../waves/carry-over/learnings.ts";
import { draftNextWave } from "../../waves/carry-over/next-wave.ts";
import { noteOpenedDiff } from "../../waves/carry-over/opened-diffs.ts";
import { rowOfTicket } from "../../waves/row-of-ticket.ts";
import { getWave } from "../../waves/view.ts";
import { body, type InProject, query } from "../requests.ts";

export const carryOverRoutes = new Hono<InProject>()
  .get("/learnings", (c) => c.json(viewLearnings(c.var.project)))
  .get("/row", query(v.object({ ticket: v.string(), run: v.optional(v.string()) })), (c) => {
    const { ticket, run } = c.req.valid("query");
    return c.json(c.var.project.store.read((db) => rowOfTicket(db, ticket, run)));
  })
  .post("/opened-diffs", body(OpenedDiff), async (c) => {
    await noteOpenedDiff(c.var.project, c.req.valid("json"));
    return c.json({});
  })
  .post("/:id/close", async (c) =>
    c.json(await getWave(c.var.project, await closeWave(c.var.project, c.req.param("id")))),
  )
  .post("/:id/next", async (c) =>
    c.json(await getWave(c.var.project, await draftNextWave(c.var.project, c.req.param("id")))),
  )
  .put("/:id/aside", body(v.object({ holds: v.boolean() })), async (c) => {
    const id = await putAside(c.var.project, c.req.param("id"), c.req.valid("json").holds);
    return c.json(await getWave(c.var.project, id));
  })
  .post("/:id/learnings", body(NewLearning), (c) => {
    learnFrom(c.var.project, c.req.param("id"), c.req.valid("json"));
    return c.json(viewLearnings(c.var.project));
  });
