import { existsSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import { Hono } from "hono";
import * as v from "valibot";
import { AURIC_DATABASE, ExportFormat, ImportOptions } from "../../../shared/exchange.ts";
import { exportApart, importApart, importUpload, restoreApart } from "../../exchange/apart.ts";
import { hasImportedAuric } from "../../exchange/auric/auric-offer.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { body, type InProject, query } from "../requests.ts";

const Upload = v.object({ name: v.string(), options: v.pipe(v.string(), v.parseJson(), ImportOptions) });

export const exchangeRoutes = new Hono<InProject>()
  .get("/export", query(v.object({ format: ExportFormat })), async (c) =>
    c.body(await exportApart(c.var.project, c.req.valid("query").format), 200, {
      "content-type": "text/plain; charset=utf-8",
    }),
  )
  .post("/import", query(Upload), async (c) => {
    const { name, options } = c.req.valid("query");
    const bytes = c.req.raw.body ? Readable.fromWeb(c.req.raw.body as ReadableStream) : Readable.from([]);
    return c.json(await importUpload(c.var.project, name, bytes, options));
  })
  .get("/import/auric", (c) => {
    const { root, store } = c.var.project;
    const exists = existsSync(join(root, AURIC_DATABASE));
    return c.json({ exists, isImported: exists && store.read(hasImportedAuric) });
  })
  .post("/import/auric", body(ImportOptions), async (c) =>
    c.json(await importApart(c.var.project, join(c.var.project.root, AURIC_DATABASE), c.req.valid("json"))),
  );

/** Apart from the project's other routes, which all refuse while its record is lost. */
export const restoreRoute = (fleet: Fleet) =>
  new Hono().post("/:project/restore", body(v.object({ empty: v.boolean() })), async (c) => {
    const id = c.req.param("project");
    await restoreApart({ ...fleet, root: fleet.pathOf(id) }, c.req.valid("json").empty);
    await fleet.project(id);
    return c.json({});
  });
