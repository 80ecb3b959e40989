import { Hono } from "hono";
import * as v from "valibot";
import { Continuation, NewAgent } from "../../../shared/agent.ts";
import { PERSON } from "../../../shared/history.ts";
import { Text, Title } from "../../../shared/text.ts";
import { renameAgent, screenOf, sendToAgent, stopAgent } from "../../agents/control.ts";
import { getAgent, listAgents } from "../../agents/queries.ts";
import { startAgent } from "../../agents/start.ts";
import { continueAgent, resumeAgent, retryAtReset } from "../../runs/steering/carry-on.ts";
import { stopAll } from "../../runs/steering/control.ts";
import { pauseWaves } from "../../waves/pilot/steer.ts";
import { body, type InProject, query } from "../requests.ts";

const Message = v.object({ text: Text, mayAnswer: v.boolean() });

export const agentRoutes = new Hono<InProject>()
  .get("/", (c) => c.json(c.var.project.store.read(listAgents)))
  .post("/", body(NewAgent), async (c) => c.json(await startAgent(c.var.project, c.req.valid("json"))))
  .post("/stop", async (c) => {
    await pauseWaves(c.var.project);
    return c.json(await stopAll(c.var.project));
  })
  .get("/:id", (c) => c.json(c.var.project.store.read((db) => getAgent(db, c.req.param("id")))))
  .patch("/:id", body(v.object({ name: Title })), async (c) =>
    c.json(
      await c.var.project.store.write(PERSON, (writer) =>
        renameAgent(writer, c.req.param("id"), c.req.valid("json").name),
      ),
    ),
  )
  .post("/:id/stop", async (c) => c.json(await stopAgent(c.var.project, c.req.param("id"))))
  .post("/:id/resume", body(v.object({ atReset: v.optional(v.boolean()) })), async (c) =>
    c.json(
      await (c.req.valid("json").atReset ? retryAtReset : resumeAgent)(c.var.project, c.req.param("id")),
    ),
  )
  .post("/:id/continue", body(Continuation), async (c) =>
    c.json(await continueAgent(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .post("/:id/send", body(Message), async (c) =>
    c.json(await sendToAgent(c.var.project, c.req.param("id"), c.req.valid("json"))),
  )
  .get("/:id/screen", query(v.object({ scrollback: v.optional(v.literal("true")) })), async (c) =>
    c.json(await screenOf(c.var.project, c.req.param("id"), c.req.valid("query").scrollback === "true")),
  );
