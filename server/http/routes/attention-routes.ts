import { Hono } from "hono";
import * as v from "valibot";
import { PERSON } from "../../../shared/history.ts";
import { Reply } from "../../../shared/reply.ts";
import { IdPrefix } from "../../../shared/text.ts";
import { dismiss } from "../../attention/attention.ts";
import { markRead } from "../../attention/finishes.ts";
import { reply } from "../../attention/reply.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { body, type InProject } from "../requests.ts";

const AttentionItem = v.object({
  agent: v.optional(IdPrefix),
  run: v.optional(IdPrefix),
  proposal: v.optional(IdPrefix),
  wave: v.optional(IdPrefix),
  row: v.optional(v.string()),
  request: v.optional(IdPrefix),
});
const Read = v.object({
  agent: v.optional(IdPrefix),
  run: v.optional(IdPrefix),
  wave: v.optional(IdPrefix),
  since: v.pipe(v.number(), v.integer()),
});

export const attentionRoutes = (fleet: Fleet) =>
  new Hono<InProject>()
    .post("/reply", body(Reply), async (c) => {
      await reply(c.var.project, c.req.valid("json"), fleet.attention);
      return c.json({});
    })
    .post("/dismiss", body(AttentionItem), async (c) => {
      await c.var.project.store.write(PERSON, (writer) => dismiss(writer, c.req.valid("json")));
      return c.json({});
    })
    .post("/read", body(Read), async (c) => {
      await c.var.project.store.write(PERSON, (writer) => markRead(writer, c.req.valid("json")));
      return c.json({});
    });
