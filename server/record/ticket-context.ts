import { and, count, desc, eq, isNotNull, isNull, or, sql } from "drizzle-orm";
import { overlapping } from "../../shared/paths.ts";
import { isInForce, lineOf } from "../../shared/progress.ts";
import type { TicketContext } from "../../shared/record.ts";
import type { Db } from "../store/database.ts";
import { comments, decisions, testCases } from "../store/tables/project-tables.ts";
import { itemsById, listItems, openProposals } from "./item-queries.ts";
import { getTicket, ticketCards } from "./ticket-queries.ts";

/** The newest first. */
const newestComments = (db: Db, ticket: string, limit: number, onlyHandoffs = false) =>
  db
    .select()
    .from(comments)
    .where(
      and(
        eq(comments.ticket, ticket),
        isNull(comments.deletedAt),
        onlyHandoffs ? isNotNull(comments.handoff) : undefined,
      ),
    )
    .orderBy(desc(comments.createdAt), desc(sql`rowid`))
    .limit(limit)
    .all();

function lastHandoff(db: Db, ticket: string): TicketContext["lastHandoff"] {
  const [comment] = newestComments(db, ticket, 1, true);
  if (!comment?.handoff) return null;
  return { ...comment.handoff, summary: comment.text, author: comment.author, at: comment.createdAt };
}

/** What the next agent needs to pick a ticket up. With `commentLimit`, only that many of the newest comments. */
export function ticketContext(db: Db, prefix: string, commentLimit = -1): TicketContext {
  const ticket = getTicket(db, prefix);
  const { id } = ticket;
  const goals = lineOf(ticket.goal, (goal) => itemsById(db, "goal", [goal])[0]);
  const tests = listItems(db, "testCase", eq(testCases.ticket, id));
  const linked = new Set([...goals, ...tests].flatMap(({ requirements }) => requirements));
  const applying = listItems(db, "decision", or(eq(decisions.ticket, id), eq(decisions.scope, "project")));
  const allComments = and(eq(comments.ticket, id), isNull(comments.deletedAt));
  return {
    ...ticket,
    goals,
    inEpic: itemsById(db, "epic", ticket.epic ? [ticket.epic] : [])[0] ?? null,
    requirements: listItems(db, "requirement").filter(
      (requirement) =>
        isInForce(requirement) &&
        (linked.has(requirement.id) ||
          requirement.paths.length === 0 ||
          overlapping(requirement.paths, ticket.paths).length > 0),
    ),
    testCases: tests,
    dependencies: ticketCards(db, ticket.dependsOn).map(({ id, title, status }) => ({ id, title, status })),
    decisions: applying.filter(({ kind }) => kind === "decided"),
    rejectedApproaches: applying.filter(({ kind }) => kind === "rejected"),
    proposals: openProposals(db, id),
    comments: newestComments(db, id, commentLimit).reverse(),
    commentCount: db.select({ all: count() }).from(comments).where(allComments).get()?.all ?? 0,
    lastHandoff: lastHandoff(db, id),
  };
}
