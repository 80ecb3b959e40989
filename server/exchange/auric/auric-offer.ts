import { eq } from "drizzle-orm";
import type { Db } from "../../store/database.ts";
import { tickets } from "../../store/tables/project-tables.ts";

export const AURIC = "AuricIDE";

export const hasImportedAuric = (db: Db) =>
  db
    .select({ id: tickets.id })
    .from(tickets)
    .where(eq(tickets.author, { kind: "import", id: AURIC }))
    .get() !== undefined;
