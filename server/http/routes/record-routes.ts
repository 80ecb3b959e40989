import { Hono } from "hono";
import * as v from "valibot";
import { parse } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import { changeOf, Fields, ItemKind, NEW_ITEM } from "../../../shared/record.ts";
import { IdPrefix } from "../../../shared/text.ts";
import { setDeleted } from "../../record/deletion.ts";
import { listEpicDependencies } from "../../record/dependencies.ts";
import { deletedItems, itemsById } from "../../record/item-queries.ts";
import { addItem, requireDecision, updateItem } from "../../record/items.ts";
import { acceptProposal, rejectProposal } from "../../record/proposals.ts";
import { setDependency } from "../../record/tickets.ts";
import { historyOfItem } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import type { ProjectStore } from "../../store/project-store.ts";
import { body, type InProject } from "../requests.ts";

const kindOf = (word: string) => parse(ItemKind, word, "The kind");

const Dependency = v.strictObject({ source: IdPrefix, target: IdPrefix, holds: v.boolean() });

const setItemDeleted = (store: ProjectStore, named: { kind: string; id: string }, deleted: boolean) =>
  store.write(PERSON, (writer) => {
    const kind = kindOf(named.kind);
    return present(itemsById(writer.db, kind, [setDeleted(writer, kind, named.id, deleted)])[0]);
  });

export const recordRoutes = new Hono<InProject>()
  .get("/epic-dependencies", (c) => c.json(c.var.project.store.read(listEpicDependencies)))
  .put("/dependency", body(Dependency), async (c) => {
    const { source, target, holds } = c.req.valid("json");
    await c.var.project.store.write(PERSON, (writer) => setDependency(writer, source, target, holds));
    return c.json({});
  })
  .post("/decision/:id/require", async (c) =>
    c.json(await c.var.project.store.write(PERSON, (writer) => requireDecision(writer, c.req.param("id")))),
  )
  .post("/:kind", body(Fields), async (c) => {
    const kind = kindOf(c.req.param("kind"));
    const input = parse(NEW_ITEM[kind], c.req.valid("json"), "The request");
    return c.json(await c.var.project.store.write(PERSON, (writer) => addItem(writer, kind, input)));
  })
  .get("/:kind/deleted", (c) =>
    c.json(c.var.project.store.read((db) => deletedItems(db, kindOf(c.req.param("kind"))))),
  )
  .patch("/:kind/:id", body(Fields), async (c) => {
    const kind = kindOf(c.req.param("kind"));
    const change = parse(changeOf(kind), c.req.valid("json"), "The request");
    return c.json(
      await c.var.project.store.write(PERSON, (writer) =>
        updateItem(writer, kind, c.req.param("id"), change),
      ),
    );
  })
  .delete("/:kind/:id", async (c) => c.json(await setItemDeleted(c.var.project.store, c.req.param(), true)))
  .post("/:kind/:id/restore", async (c) =>
    c.json(await setItemDeleted(c.var.project.store, c.req.param(), false)),
  )
  .get("/:kind/:id/history", (c) =>
    c.json(
      c.var.project.store.read((db) => historyOfItem(db, kindOf(c.req.param("kind")), c.req.param("id"))),
    ),
  );

export const proposalRoutes = new Hono<InProject>()
  .post("/:id/accept", async (c) =>
    c.json(await c.var.project.store.write(PERSON, (writer) => acceptProposal(writer, c.req.param("id")))),
  )
  .post("/:id/reject", async (c) =>
    c.json(await c.var.project.store.write(PERSON, (writer) => rejectProposal(writer, c.req.param("id")))),
  );
