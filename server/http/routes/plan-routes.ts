import { Hono } from "hono";
import { PlanChange } from "../../../shared/wave/wave.ts";
import { WavePlan } from "../../../shared/wave/wave-plan.ts";
import { PlanFile, planInFile, TicketSelection } from "../../../shared/wave/wave-source.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { changePlan, deleteDraft, draftWave } from "../../waves/plan/drafts.ts";
import { planFromTickets } from "../../waves/plan/from-tickets.ts";
import { askOpinion, getOpinion } from "../../waves/plan/opinion.ts";
import { problemsOf } from "../../waves/plan/problems.ts";
import { getWave } from "../../waves/view.ts";
import { body, type InProject } from "../requests.ts";

const drafted = async (project: Project, plan: WavePlan) => getWave(project, await draftWave(project, plan));

const examined = async (project: Project, plan: WavePlan, wave?: string) => ({
  problems: await problemsOf(project, plan, wave),
  checks: projectConfig(project).checks,
});

export const planRoutes = new Hono<InProject>()
  .post("/", body(WavePlan), async (c) => c.json(await drafted(c.var.project, c.req.valid("json"))))
  .post("/problems", body(WavePlan), async (c) => c.json(await examined(c.var.project, c.req.valid("json"))))
  .post("/from-file", body(PlanFile), async (c) =>
    c.json(await drafted(c.var.project, planInFile(c.req.valid("json")))),
  )
  .post("/from-tickets", body(TicketSelection), async (c) =>
    c.json(await drafted(c.var.project, planFromTickets(c.var.project, c.req.valid("json")))),
  )
  .post("/:id/problems", body(WavePlan), async (c) =>
    c.json(await examined(c.var.project, c.req.valid("json"), c.req.param("id"))),
  )
  .put("/:id/plan", body(PlanChange), async (c) =>
    c.json(
      await getWave(c.var.project, await changePlan(c.var.project, c.req.param("id"), c.req.valid("json"))),
    ),
  )
  .post("/:id/opinion", async (c) => c.json(await askOpinion(c.var.project, c.req.param("id"))))
  .get("/:id/opinion", (c) => c.json(getOpinion(c.var.project, c.req.param("id"))))
  .delete("/:id", async (c) => c.json(await deleteDraft(c.var.project, c.req.param("id"))));
