import { isDeepStrictEqual } from "node:util";
import { MusterError } from "../../shared/error.ts";
import type { Actor } from "../../shared/history.ts";
import {
  type Fields,
  type ItemKind,
  KINDS,
  type Kind,
  type NewItem,
  type Unapplied,
} from "../../shared/record.ts";
import { claimTicket, endDeadClaims, ticketsInHand } from "../record/claims.ts";
import { listEpicDependencies } from "../record/dependencies.ts";
import { matching, notACursor, PAGE_SIZE, pageOfItems } from "../record/item-queries.ts";
import { createItem, updateItem } from "../record/items.ts";
import { goalWithProgress, requirementWithTests, withCoverage, withProgress } from "../record/standing.ts";
import { ticketContext } from "../record/ticket-context.ts";
import { pageOfTickets } from "../record/ticket-queries.ts";
import { createTicket, setDependency, updateTicket } from "../record/tickets.ts";
import { wholeHandoff } from "../runs/prompts/whole-handoff.ts";
import { submitResult } from "../runs/report.ts";
import type { Db } from "../store/database.ts";
import { historyOf, type Writer } from "../store/history.ts";
import { resolveAmong, resolveId } from "../store/ids.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { endOfPage } from "./end-of-page.ts";
import { compact, withOwnNames } from "./names.ts";
import type { Served } from "./served.ts";
import type { ToolInput, ToolName } from "./tools.ts";

export type Handlers = { [Name in ToolName]: (input: ToolInput<Name>) => Promise<Fields> };

const COMMENTS_SHOWN = 20;

function positionAt(cursor: string | undefined) {
  if (cursor && !/^\d+$/.test(cursor)) throw notACursor();
  return Number(cursor ?? 0);
}

function pageOfHistory(db: Db, id: string | undefined, cursor: string | undefined) {
  if (id === undefined) throw new MusterError("invalid", "Give the id of the item whose history you want.");
  const entries = historyOf(db, resolveAmong(db, KINDS, id).id, PAGE_SIZE + 1, positionAt(cursor));
  return {
    items: entries.slice(0, PAGE_SIZE).map(({ at, actorKind, actorId, before, after }) => ({
      at,
      author: { kind: actorKind, id: actorId },
      before: before && compact(before),
      after: compact(after),
    })),
    nextCursor: entries.length > PAGE_SIZE ? String(entries[PAGE_SIZE - 1]?.seq) : undefined,
  };
}

export function createHandlers(home: string, store: ProjectStore, actor: Actor, served: Served): Handlers {
  const write = <T>(change: (writer: Writer) => T) => store.write(actor, change);
  const read = async <T>(query: (db: Db) => T) => store.read(query);
  const readOwners = <T>(query: (db: Db) => T) => endDeadClaims(store).then(() => read(query));

  const show = <Item extends { id: string }>(item: Item) => compact(served.note(item));

  function showEdited(
    { conflict, proposal, ...item }: Unapplied & { id?: string },
    overtaken: string[] = [],
  ) {
    const notes = [
      conflict &&
        "Someone changed the fields in conflict since you read them. Theirs stand; yours are kept for a person to choose.",
      proposal && "The proposal waits for a person. Until then the record is as it was.",
      overtaken.length > 0 &&
        `Someone changed ${overtaken.join(", ")} since you read it, and your old value did not undo that.`,
    ];
    return {
      ...(item.id && show({ ...item, id: item.id })),
      conflict: conflict && compact(conflict),
      proposal: proposal && compact(proposal),
      note: notes.filter(Boolean).join(" ") || undefined,
    };
  }

  const create =
    <K extends ItemKind>(kind: K) =>
    async ({ reason, ...input }: Fields & { reason?: string }) =>
      showEdited(await write((writer) => createItem(writer, kind, withOwnNames<NewItem<K>>(input), reason)));

  const update =
    (kind: Kind) =>
    ({ id, reason, ...input }: Fields & { id: string; reason?: string }) =>
      write((writer) => {
        const base = served.baseOf(resolveId(writer.db, kind, id));
        const fields = withOwnNames<Fields>(input);
        const item: Fields & Unapplied =
          kind === "ticket"
            ? updateTicket(writer, id, { ...fields, base }, { reason })
            : updateItem(writer, kind, id, { ...fields, base }, reason);
        const isOvertaken = (name: string) =>
          isDeepStrictEqual(fields[name], base?.[name]) && !isDeepStrictEqual(fields[name], item[name]);
        return { item, overtaken: Object.keys(fields).filter(isOvertaken) };
      }).then(({ item, overtaken }) => showEdited(item, overtaken));

  return {
    async list_tickets(filter) {
      const { tickets, nextCursor } = await readOwners((db) => pageOfTickets(db, withOwnNames(filter)));
      return { tickets: tickets.map((ticket) => show(ticket)), nextCursor };
    },
    async get_ticket_context({ ticketId }) {
      const context = await readOwners((db) => ticketContext(db, ticketId, COMMENTS_SHOWN));
      const {
        goals,
        inEpic,
        requirements,
        testCases,
        decisions,
        rejectedApproaches,
        proposals,
        comments,
        ...ticket
      } = context;
      const lists = { goals, requirements, testCases, decisions, rejectedApproaches, proposals, comments };
      return {
        ...Object.fromEntries(Object.entries(lists).map(([name, items]) => [name, items.map(show)])),
        inEpic: inEpic && show(inEpic),
        ...show(ticket),
      };
    },
    create_ticket: async (input) => show(await write((writer) => createTicket(writer, withOwnNames(input)))),
    update_ticket: update("ticket"),
    async claim_ticket({ id }) {
      const ticket = await write((writer) => claimTicket(writer, id));
      return { ticket: ticket && show(ticket) };
    },
    report_result: (report) =>
      submitResult(home, store, actor, report, (writer) => {
        for (const { id } of ticketsInHand(writer)) served.forget(id, "status");
      }),
    async read_handoff({ id, cursor }) {
      const { fields, output } = await wholeHandoff(home, store, actor, id);
      const start = positionAt(cursor);
      const end = endOfPage(fields + output, start);
      const inOutput = (at: number) => Math.max(0, at - fields.length);
      return {
        fields: fields.slice(start, end) || undefined,
        output: output.slice(inOutput(start), inOutput(end)) || undefined,
        nextCursor: fields.length + output.length > end ? String(end) : undefined,
      };
    },
    record_decision: async ({ ticketId, ...input }) =>
      showEdited(
        await write((writer) =>
          createItem(writer, "decision", { ...input, ticket: ticketId ?? ticketsInHand(writer)[0]?.id }),
        ),
      ),
    add_comment: create("comment"),
    async submit_request({ text }) {
      const { receiveFromAgent } = await import("../intake/source/from-agent.ts");
      const receipt = await receiveFromAgent(home, store, actor, text);
      return { ...receipt, note: "A person decides on it. Go on with your own work." };
    },
    async create_dependency({ sourceId, targetId }) {
      const dependency = await write((writer) => setDependency(writer, sourceId, targetId, true));
      served.forget(dependency.source, "dependsOn");
      return dependency;
    },

    async list_epics({ cursor }) {
      const { items, nextCursor } = await read((db) => pageOfItems(db, "epic", undefined, cursor));
      return { epics: items.map(({ id, title }) => show({ id, title })), nextCursor };
    },
    create_epic: ({ id, ...input }) => (id ? update("epic")({ id, ...input }) : create("epic")(input)),

    list_goals: ({ status, parentId, cursor }) =>
      read((db) => {
        const where = matching("goal", { status, parent: parentId && resolveId(db, "goal", parentId) });
        const { items, nextCursor } = pageOfItems(db, "goal", where, cursor);
        const goals = withProgress(
          db,
          items.map(({ id, title, status, parent }) => ({ id, title, status, parent })),
        );
        return { goals: goals.map(show), nextCursor };
      }),
    get_goal: ({ id }) => read((db) => show(goalWithProgress(db, id))),
    create_goal: create("goal"),
    update_goal: update("goal"),

    list_requirements: ({ status, cursor }) =>
      read((db) => {
        const { items, nextCursor } = pageOfItems(
          db,
          "requirement",
          matching("requirement", { status }),
          cursor,
        );
        const requirements = withCoverage(
          db,
          items.map(({ id, key, title, status }) => ({ id, key, title, status })),
        );
        return { requirements: requirements.map(show), nextCursor };
      }),
    async get_requirement({ id }) {
      const { testCases, ...requirement } = await read((db) => requirementWithTests(db, id));
      return { ...show(requirement), testCases: testCases.map(show) };
    },
    create_requirement: create("requirement"),
    update_requirement: update("requirement"),
    create_test_case: create("testCase"),
    update_test_case: update("testCase"),

    list_records: ({ kind, ticketId, id = ticketId, cursor }) =>
      read((db) => {
        if (kind === "history") return pageOfHistory(db, id, cursor);
        const ticket = ticketId && resolveId(db, "ticket", ticketId);
        if (kind !== "epicDependency") {
          const { items, nextCursor } = pageOfItems(db, kind, matching(kind, { ticket }), cursor);
          return { items: items.map(show), nextCursor };
        }
        const all = listEpicDependencies(db).filter(
          (link) => !ticket || Object.values(link).includes(ticket),
        );
        const end = positionAt(cursor) + PAGE_SIZE;
        return {
          items: all.slice(end - PAGE_SIZE, end),
          nextCursor: all.length > end ? String(end) : undefined,
        };
      }),
  };
}
