import { Hono } from "hono";
import * as v from "valibot";
import { PERSON } from "../../../shared/history.ts";
import { NewTicket, TicketBatch, TicketChange } from "../../../shared/ticket.ts";
import { addTicket } from "../../record/issue-tickets.ts";
import { obstaclesTo } from "../../record/obstacles.ts";
import { ticketContext } from "../../record/ticket-context.ts";
import { deletedTickets, getTicket, searchTickets, ticketRow } from "../../record/ticket-queries.ts";
import { changeTickets, updateTicket } from "../../record/tickets.ts";
import { historyOfItem } from "../../store/history.ts";
import { body, type InProject, query } from "../requests.ts";

export const ticketRoutes = new Hono<InProject>()
  .post("/", body(NewTicket), async (c) =>
    c.json(await addTicket(c.var.project, c.var.project.store, c.req.valid("json"))),
  )
  .post("/batch", body(TicketBatch), async (c) =>
    c.json(await c.var.project.store.write(PERSON, (writer) => changeTickets(writer, c.req.valid("json")))),
  )
  .get("/search", query(v.object({ q: v.string() })), (c) =>
    c.json(c.var.project.store.read((db) => searchTickets(db, c.req.valid("query").q))),
  )
  .get("/deleted", (c) => c.json(c.var.project.store.read(deletedTickets)))
  .get("/:id", (c) => c.json(c.var.project.store.read((db) => getTicket(db, c.req.param("id")))))
  .get("/:id/context", (c) => c.json(c.var.project.store.read((db) => ticketContext(db, c.req.param("id")))))
  .get("/:id/obstacles", (c) =>
    c.json(c.var.project.store.read((db) => obstaclesTo(db, ticketRow(db, c.req.param("id"))))),
  )
  .get("/:id/history", (c) =>
    c.json(c.var.project.store.read((db) => historyOfItem(db, "ticket", c.req.param("id")))),
  )
  .patch("/:id", body(TicketChange), async (c) =>
    c.json(
      await c.var.project.store.write(PERSON, (writer) =>
        updateTicket(writer, c.req.param("id"), c.req.valid("json")),
      ),
    ),
  );
