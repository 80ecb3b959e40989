import { Hono } from "hono";
import { DraftEdit, NewExtraction } from "../../../shared/request/request-draft.ts";
import { editDraft } from "../../intake/draft/edit.ts";
import { extractAgain } from "../../intake/draft/redraft.ts";
import type { Acting } from "../acting.ts";
import { body } from "../requests.ts";
import { shownRequest } from "./shown-request.ts";

export const requestDraftRoutes = new Hono<Acting>()
  .put("/:id/draft", body(DraftEdit), async (c) => {
    const { store } = c.var.project;
    const id = await store.write(
      c.var.person,
      (writer) => editDraft(writer, c.req.param("id"), c.req.valid("json")),
      { durable: true },
    );
    return c.json(shownRequest(c.var, id));
  })
  .post("/:id/extract", body(NewExtraction), async (c) => {
    const { project, person } = c.var;
    const id = await extractAgain(project, person, c.req.param("id"), c.req.valid("json"));
    return c.json(shownRequest(c.var, id));
  });
