import { Hono } from "hono";
import * as v from "valibot";
import { MAX_FILE_BYTES } from "../../shared/limits.ts";
import { Limits } from "../../shared/settings.ts";
import { OnWork } from "../../shared/work.ts";
import { saveAttachment } from "../agents/attachments.ts";
import { usageReport } from "../agents/spending/usage.ts";
import { findWork } from "../agents/work.ts";
import { saveSettings, userSettings } from "../config/settings.ts";
import { catalogOf, summarizeProvider } from "../fleet/catalog.ts";
import type { Fleet } from "../fleet/fleet.ts";
import { completeFolder } from "../fleet/folders.ts";
import { addProvider } from "../providers/registry.ts";
import { listSkills } from "../skills/discover.ts";
import { actingPerson } from "./acting.ts";
import type { Caller } from "./guard.ts";
import { body, type InProject, inProject, limitBody, query } from "./requests.ts";
import { agentReviewRoutes } from "./routes/agent-review-routes.ts";
import { agentRoutes } from "./routes/agent-routes.ts";
import { attentionRoutes } from "./routes/attention-routes.ts";
import { branchRoutes } from "./routes/branch-routes.ts";
import { carryOverRoutes } from "./routes/carry-over-routes.ts";
import { checkRoutes } from "./routes/check-routes.ts";
import { configRoutes } from "./routes/config-routes.ts";
import { demoRoutes } from "./routes/demo-routes.ts";
import { deviceRoutes } from "./routes/device-routes.ts";
import { exchangeRoutes, restoreRoute } from "./routes/exchange-routes.ts";
import { findingRoutes } from "./routes/finding-routes.ts";
import { forgeRoutes } from "./routes/forge-routes.ts";
import { grillRoutes } from "./routes/grill-routes.ts";
import { landingRoutes } from "./routes/landing-routes.ts";
import { planRoutes } from "./routes/plan-routes.ts";
import { proposalRoutes, recordRoutes } from "./routes/record-routes.ts";
import { requestDraftRoutes } from "./routes/request-draft-routes.ts";
import { requestQuestionRoutes } from "./routes/request-question-routes.ts";
import { requestRoutes } from "./routes/request-routes.ts";
import { requestWorkRoutes } from "./routes/request-work-routes.ts";
import { reviewRoutes } from "./routes/review-routes.ts";
import { runRoutes } from "./routes/run-routes.ts";
import { skillRoutes } from "./routes/skill-routes.ts";
import { statsRoutes } from "./routes/stats-routes.ts";
import { ticketRoutes } from "./routes/ticket-routes.ts";
import { waveRoutes } from "./routes/wave-routes.ts";
import { worktreeRoutes } from "./routes/worktree-routes.ts";
import { createSockets } from "./sockets.ts";

const Path = v.object({ path: v.string() });
const ProjectPath = v.object({
  path: v.pipe(v.string(), v.trim(), v.regex(/^[~/]/, "give the folder's whole path")),
});

const projectRoutes = (fleet: Fleet) =>
  new Hono<InProject>()
    .use(inProject(fleet))
    .route("/tickets", ticketRoutes)
    .route("/record", recordRoutes)
    .route("/proposals", proposalRoutes)
    .route("/agents", agentRoutes)
    .route("/runs", runRoutes)
    .route("/runs", findingRoutes)
    .route("/waves", planRoutes)
    .route("/waves", carryOverRoutes)
    .route("/waves", waveRoutes)
    .use("/requests/*", actingPerson)
    .route("/requests", requestWorkRoutes)
    .route("/requests", requestDraftRoutes)
    .route("/requests", requestQuestionRoutes)
    .route("/requests", requestRoutes)
    .route("/grilling", grillRoutes)
    .route("/worktrees", worktreeRoutes)
    .route("/review", reviewRoutes)
    .route("/checks", checkRoutes)
    .route("/landing", landingRoutes)
    .route("/forge", forgeRoutes)
    .route("/branches", branchRoutes)
    .route("/agent-review", agentReviewRoutes)
    .get("/work", query(OnWork), async (c) => c.json(await findWork(c.var.project, c.req.valid("query"))))
    .route("/skills", skillRoutes)
    .route("/stats", statsRoutes)
    .get("/usage", (c) => c.json({ today: fleet.usageToday(), ...c.var.project.store.read(usageReport) }))
    .route("/", configRoutes(fleet))
    .route("/", attentionRoutes(fleet))
    .route("/", exchangeRoutes);

/** What a person can do, from a paired page or from the CLI. The caller guards it. */
export function createApi(fleet: Fleet) {
  const sockets = createSockets(fleet);
  return new Hono<Caller>()
    .use(limitBody(MAX_FILE_BYTES, "100 MB"))
    .route("/", sockets.routes)
    .get("/attention", (c) => c.json(fleet.attention()))
    .get("/catalog", async (c) => c.json(await catalogOf(fleet)))
    .get("/skills", async (c) => c.json(await listSkills(fleet)))
    .post("/providers", body(v.object({ text: v.string(), source: v.string() })), async (c) => {
      const { text, source } = c.req.valid("json");
      return c.json(await summarizeProvider(fleet, addProvider(fleet, text, source)));
    })
    .post("/attachments", query(v.object({ name: v.string() })), async (c) => {
      const bytes = new Uint8Array(await c.req.arrayBuffer());
      return c.json({ path: await saveAttachment(fleet.home, c.req.valid("query").name, bytes) });
    })
    .route("/", deviceRoutes(fleet, sockets))
    .get("/spending", (c) => c.json({ today: fleet.usageToday(), settings: userSettings(fleet.home) }))
    .put("/settings", body(Limits), (c) => {
      saveSettings(fleet.home, c.req.valid("json"));
      return c.json(c.req.valid("json"));
    })
    .get("/folders", query(Path), async (c) => c.json(await completeFolder(c.req.valid("query").path)))
    .route("/demos", demoRoutes(fleet))
    .get("/projects", (c) => c.json(fleet.projects()))
    .post("/projects", body(ProjectPath), async (c) =>
      c.json(await fleet.addProject(c.req.valid("json").path)),
    )
    .delete("/projects/:project", async (c) => {
      await fleet.removeProject(c.req.param("project"));
      return c.json({});
    })
    .route("/projects", restoreRoute(fleet))
    .route("/projects/:project", projectRoutes(fleet));
}

export type Api = ReturnType<typeof createApi>;
