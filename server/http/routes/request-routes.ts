import { Hono } from "hono";
import * as v from "valibot";
import { NewRequest } from "../../../shared/request/request-source.ts";
import { Title } from "../../../shared/text.ts";
import { newWebhookToken, revokeWebhook } from "../../config/webhooks.ts";
import { addRequest } from "../../intake/source/channels.ts";
import { discardedRequests, discardRequest, restoreRequest } from "../../intake/source/discard.ts";
import { originalOf } from "../../intake/source/original.ts";
import { chooseProvider, intakeSettings } from "../../intake/source/settings.ts";
import { listRequests } from "../../intake/view.ts";
import type { Acting } from "../acting.ts";
import { body } from "../requests.ts";
import { shownRequest } from "./shown-request.ts";

export const requestRoutes = new Hono<Acting>()
  .get("/", (c) => c.json(c.var.project.store.read(listRequests)))
  .get("/discarded", (c) => c.json(c.var.project.store.read(discardedRequests)))
  .post("/", body(NewRequest), async (c) => {
    const { project, person, device } = c.var;
    const { id, isRepeat } = await addRequest(project, person, device ? "app" : "cli", c.req.valid("json"));
    return c.json({ ...shownRequest(c.var, id), isRepeat });
  })
  .get("/settings", (c) => c.json(intakeSettings(c.var.project)))
  .put("/settings", body(v.object({ provider: v.nullable(Title) })), async (c) => {
    await chooseProvider(c.var.project, c.req.valid("json").provider);
    return c.json(intakeSettings(c.var.project));
  })
  .post("/settings/webhook", async ({ json, var: { project } }) =>
    json({ token: await newWebhookToken(project.homeDb, project.id, Date.now()) }),
  )
  .delete("/settings/webhook", async ({ json, var: { project } }) => {
    await revokeWebhook(project.homeDb, project.id);
    return json({});
  })
  .get("/:id", (c) => c.json(shownRequest(c.var, c.req.param("id"))))
  .delete("/:id", async (c) => {
    await discardRequest(c.var.project, c.var.person, c.req.param("id"));
    return c.json(shownRequest(c.var, c.req.param("id")));
  })
  .post("/:id/restore", async (c) => {
    await restoreRequest(c.var.project, c.var.person, c.req.param("id"));
    return c.json(shownRequest(c.var, c.req.param("id")));
  })
  .get("/:id/parts/:part/original", (c) => {
    const bytes = c.var.project.store.read((db) => originalOf(db, c.req.param("id"), c.req.param("part")));
    return c.body(new Uint8Array(bytes), 200, {
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
    });
  });
