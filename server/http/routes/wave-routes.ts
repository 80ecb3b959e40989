import { type Context, Hono } from "hono";
import * as v from "valibot";
import { Title } from "../../../shared/text.ts";
import { Confirmation } from "../../../shared/wave/wave.ts";
import { confirmWave } from "../../waves/confirm.ts";
import { lookAtWave } from "../../waves/pilot/look.ts";
import { authorizeMerge, mergeRow, retryRows, setPaused } from "../../waves/pilot/steer.ts";
import { getWave, listWaves } from "../../waves/view.ts";
import { body, type InProject } from "../requests.ts";

const Switch = v.object({ holds: v.boolean() });

const waveAfter = async ({ var: { project } }: Context<InProject>, change: Promise<string>) =>
  getWave(project, await change);

export const waveRoutes = new Hono<InProject>()
  .get("/", (c) => c.json(c.var.project.store.read(listWaves)))
  .get("/:id", async (c) => c.json(await getWave(c.var.project, c.req.param("id"))))
  .post("/:id/look", async (c) => c.json(await waveAfter(c, lookAtWave(c.var.project, c.req.param("id")))))
  .post("/:id/start", body(Confirmation), async (c) =>
    c.json(await waveAfter(c, confirmWave(c.var.project, c.req.param("id"), c.req.valid("json")))),
  )
  .put("/:id/authorization", body(Switch), async (c) =>
    c.json(await waveAfter(c, authorizeMerge(c.var.project, c.req.param("id"), c.req.valid("json").holds))),
  )
  .put("/:id/paused", body(Switch), async (c) =>
    c.json(await waveAfter(c, setPaused(c.var.project, c.req.param("id"), c.req.valid("json").holds))),
  )
  .post("/:id/retry", body(v.object({ row: v.optional(Title) })), async (c) =>
    c.json(await waveAfter(c, retryRows(c.var.project, c.req.param("id"), c.req.valid("json").row))),
  )
  .post("/:id/merge", body(v.object({ row: Title })), async (c) =>
    c.json(await waveAfter(c, mergeRow(c.var.project, c.req.param("id"), c.req.valid("json").row))),
  );
