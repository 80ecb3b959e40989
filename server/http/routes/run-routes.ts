import { Hono } from "hono";
import * as v from "valibot";
import { Combo } from "../../../shared/combo.ts";
import {
  Answer,
  Approval,
  Decision,
  NewRuling,
  NewRun,
  OnStep,
  PreviewRequest,
  Retry,
} from "../../../shared/run.ts";
import { IdPrefix } from "../../../shared/text.ts";
import { asJsonLines } from "../../../shared/trace.ts";
import { freeze } from "../../runs/freeze.ts";
import { previewPrompt } from "../../runs/prompts/preview.ts";
import { diffOf } from "../../runs/run-diff.ts";
import { startRun } from "../../runs/start.ts";
import { setPaused, stopRun } from "../../runs/steering/control.ts";
import {
  allowCommand,
  answerStep,
  decideApproval,
  handBack,
  ruleStep,
  takeOver,
} from "../../runs/steering/intervene.ts";
import { retryRun } from "../../runs/steering/retry.ts";
import { getRun, listRuns } from "../../runs/view.ts";
import { body, type InProject, query } from "../requests.ts";

const Draft = v.object({ combo: Combo, hasTicket: v.optional(v.boolean()) });

export const runRoutes = new Hono<InProject>()
  .get("/", (c) => c.json(c.var.project.store.read(listRuns)))
  .post("/", body(NewRun), async (c) => c.json(await startRun(c.var.project, c.req.valid("json"))))
  .post("/problems", body(Draft), async (c) => {
    const { combo, hasTicket } = c.req.valid("json");
    // Which paths a ticket owns is known only at the start.
    return c.json(
      (await freeze(c.var.project, combo, { hasTicket: hasTicket ? undefined : hasTicket })).problems,
    );
  })
  .post("/preview", body(PreviewRequest), async (c) =>
    c.json({ prompt: await previewPrompt(c.var.project, c.req.valid("json")) }),
  )
  .get("/:id", (c) => c.json(getRun(c.var.project.store, c.req.param("id"))))
  .get("/:id/export", (c) => c.text(asJsonLines(getRun(c.var.project.store, c.req.param("id")))))
  .get("/:id/diff", query(v.object({ attempt: v.optional(IdPrefix) })), async (c) =>
    c.json(await diffOf(c.var.project, c.req.param("id"), c.req.valid("query").attempt)),
  )
  .post("/:id/stop", async (c) => c.json(await stopRun(c.var.project, c.req.param("id"))))
  .post("/:id/pause", async (c) => c.json(await setPaused(c.var.project, c.req.param("id"), true)))
  .post("/:id/resume", async (c) => c.json(await setPaused(c.var.project, c.req.param("id"), false)))
  .post("/:id/approve", body(Approval), async (c) =>
    c.json(
      await decideApproval(c.var.project, c.req.param("id"), { ...c.req.valid("json"), status: "done" }),
    ),
  )
  .post("/:id/reject", body(Decision), async (c) =>
    c.json(
      await decideApproval(c.var.project, c.req.param("id"), { ...c.req.valid("json"), status: "failed" }),
    ),
  )
  .post("/:id/rule", body(NewRuling), async (c) =>
    c.json(await ruleStep(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/allow", body(OnStep), async (c) =>
    c.json(await allowCommand(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/answer", body(Answer), async (c) =>
    c.json(await answerStep(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/retry", body(Retry), async (c) =>
    c.json(await retryRun(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/take-over", body(OnStep), async (c) =>
    c.json(await takeOver(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/hand-back", body(OnStep), async (c) =>
    c.json(await handBack(c.var.project, c.req.param("id"), c.req.valid("json"))),
  );
