import { Hono } from "hono";
import { Attachment } from "../../../shared/finding.ts";
import { PERSON } from "../../../shared/history.ts";
import { attachFindings } from "../../runs/research/findings.ts";
import { body, type InProject } from "../requests.ts";

export const findingRoutes = new Hono<InProject>().post("/:id/attach", body(Attachment), async (c) =>
  c.json(
    await c.var.project.store.write(PERSON, (writer) =>
      attachFindings(writer, c.req.param("id"), c.req.valid("json")),
    ),
  ),
);
