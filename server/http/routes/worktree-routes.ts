import { Hono } from "hono";
import * as v from "valibot";
import { Title } from "../../../shared/text.ts";
import { Spot, type TileNotes } from "../../../shared/upkeep.ts";
import { WorkName } from "../../../shared/work.ts";
import { editorSetting, openInEditor, setEditor } from "../../agents/trees/editor.ts";
import { commandLinks, runNamedCommand } from "../../agents/trees/named-commands.ts";
import { overlapsIn } from "../../agents/trees/overlaps.ts";
import { locate, openShell } from "../../agents/trees/places.ts";
import { removeWorktree } from "../../agents/trees/remove-worktree.ts";
import { deleteSavedWork, listSavedWork, restoreWork } from "../../agents/trees/saved-work.ts";
import { listWorktrees } from "../../agents/trees/worktrees.ts";
import { body, type InProject } from "../requests.ts";

export const worktreeRoutes = new Hono<InProject>()
  .get("/", async (c) => c.json(await listWorktrees(c.var.project)))
  .get("/notes", async (c) => {
    const notes: TileNotes = {
      overlaps: await overlapsIn(c.var.project),
      links: commandLinks(c.var.project),
    };
    return c.json(notes);
  })
  .get("/saved", (c) => c.json(listSavedWork(c.var.project)))
  .get("/editor", async (c) => c.json(await editorSetting(c.var.project)))
  .put("/editor", body(v.object({ command: v.union([v.literal(""), Title]) })), async (c) =>
    c.json(await setEditor(c.var.project, c.req.valid("json").command)),
  )
  .post("/open", body(Spot), async (c) => c.json(await openInEditor(c.var.project, c.req.valid("json"))))
  .post("/shell", body(Spot), async (c) => c.json(await openShell(c.var.project, c.req.valid("json"))))
  .post("/path", body(Spot), async (c) => {
    const { path } = await locate(c.var.project, c.req.valid("json"), { mayMake: false });
    return c.json({ path });
  })
  .post("/run", body(v.object({ work: WorkName, name: Title })), async (c) => {
    const { work, name } = c.req.valid("json");
    return c.json(await runNamedCommand(c.var.project, work, name));
  })
  .post("/:id/remove", body(v.object({ force: v.optional(v.boolean()) })), async (c) =>
    c.json(await removeWorktree(c.var.project, c.req.param("id"), c.req.valid("json").force ?? false)),
  )
  .post("/:id/restore", async (c) => c.json(await restoreWork(c.var.project, c.req.param("id"))))
  .post("/:id/forget", async (c) => c.json(await deleteSavedWork(c.var.project, c.req.param("id"))));
