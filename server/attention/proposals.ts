import { and, eq, isNull } from "drizzle-orm";
import type { Attention } from "../../shared/attention.ts";
import { describeProposal } from "../../shared/record.ts";
import { headline } from "../../shared/text.ts";
import { listItems } from "../record/item-queries.ts";
import type { Db } from "../store/database.ts";
import { candidatesFor } from "../store/ids.ts";
import { proposals } from "../store/tables/project-tables.ts";

/** The proposals and conflicts that wait for a person. */
export const proposalsIn = (db: Db): Omit<Attention, "project">[] =>
  listItems(db, "proposal", and(eq(proposals.state, "open"), isNull(proposals.dismissedAt))).map(
    (proposal) => {
      const { id, kind, item, ticket, fields, createdAt } = proposal;
      const title = item ? candidatesFor(db, kind, item)[0]?.label : fields.title;
      return {
        kind: "input",
        proposal: id,
        ticket: ticket ?? undefined,
        since: createdAt,
        name: headline(String(title ?? "")),
        reason: describeProposal(proposal),
      };
    },
  );
