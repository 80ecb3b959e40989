import { Hono } from "hono";
import { PlanChange } from "../../shared/wave.ts";
import { WavePlan } from "../../shared/wave-plan.ts";
import { changePlan, draftWave } from "../waves/drafts.ts";
import { getWave } from "../waves/view.ts";
import { body, type InProject } from "./requests.ts";

export const planRoutes = new Hono<InProject>()
  .post("/", body(WavePlan), async (c) =>
    c.json(await getWave(c.var.project, await draftWave(c.var.project, c.req.valid("json")))),
  )
  .put("/:id/plan", body(PlanChange), async (c) =>
    c.json(
      await getWave(c.var.project, await changePlan(c.var.project, c.req.param("id"), c.req.valid("json"))),
    ),
  );
