import { Hono } from "hono";
import * as v from "valibot";
import { Combo } from "../../../shared/combo.ts";
import { FileVersion, Scope, TrustGrant } from "../../../shared/config.ts";
import { Preset, Role } from "../../../shared/preset.ts";
import { ConfigChange, RoleChoice } from "../../../shared/settings.ts";
import { COMBOS, PRESETS, removeSaved, type SavedFormat, save } from "../../config/saved.ts";
import { configAsWritten, saveConfig } from "../../config/settings.ts";
import { runnableFiles, trust } from "../../config/trust.ts";
import { catalogOf, loginOf } from "../../fleet/catalog.ts";
import type { Fleet } from "../../fleet/fleet.ts";
import { mcpLines } from "../../fleet/mcp-lines.ts";
import { setRole } from "../../providers/roles.ts";
import { body, type InProject } from "../requests.ts";

const saving = <S extends v.GenericSchema>(value: S) =>
  body(v.object({ scope: Scope, value, replaces: v.optional(FileVersion) }));

const removing = <T>(format: SavedFormat<T>) =>
  new Hono<InProject>().delete("/", body(FileVersion), (c) => {
    removeSaved(c.var.project, format, c.req.valid("json"));
    return c.json({});
  });

export const configRoutes = (fleet: Fleet) =>
  new Hono<InProject>()
    .get("/catalog", async (c) => c.json(await catalogOf(c.var.project)))
    .get("/mcp-lines", async (c) => c.json(await mcpLines(c.var.project)))
    .get("/providers/:id/login", async (c) => c.json(await loginOf(c.var.project, c.req.param("id"))))
    .put("/presets", saving(Preset), async (c) =>
      c.json(await save(c.var.project, PRESETS, c.req.valid("json"))),
    )
    .route("/presets", removing(PRESETS))
    .put("/combos", saving(Combo), async (c) =>
      c.json(await save(c.var.project, COMBOS, c.req.valid("json"))),
    )
    .route("/combos", removing(COMBOS))
    .put("/roles", body(v.object({ role: Role, choice: RoleChoice })), async (c) => {
      const { role, choice } = c.req.valid("json");
      return c.json(setRole(c.var.project, await c.var.project.environment(), role, choice));
    })
    .get("/config", (c) => c.json(configAsWritten(c.var.project)))
    .put("/config", body(ConfigChange), async (c) => {
      const saved = await saveConfig(c.var.project, c.req.valid("json"));
      // The watcher may have told the pages before the file was trusted.
      fleet.events.emit("page", { type: "catalog" }, c.var.project.id);
      return c.json(saved);
    })
    .get("/trust", (c) => c.json(runnableFiles(c.var.project)))
    .post("/trust", body(TrustGrant), async (c) => {
      await trust(c.var.project, c.req.valid("json"));
      fleet.events.emit("page", { type: "catalog" }, c.var.project.id);
      return c.json(runnableFiles(c.var.project));
    });
