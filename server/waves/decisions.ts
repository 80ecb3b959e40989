import { decisionsOf } from "../../shared/wave/wave-goal.ts";
import { itemsById } from "../record/item-queries.ts";
import type { Writer } from "../store/history.ts";
import { rowsOfWaves, type StoredWave } from "./queries.ts";

/** A decision of the plan that was made before there was a ticket goes to that of the first row that it holds for. */
export function attachDecisions(writer: Writer, { id, plan }: StoredWave) {
  const tickets = new Map(rowsOfWaves(writer.db, [id]).map(({ key, ticket }) => [key, ticket]));
  for (const planned of plan.rows) {
    const ids = decisionsOf(plan, planned).flatMap((decision) => decision.id ?? []);
    for (const decision of itemsById(writer.db, "decision", ids).filter(({ ticket }) => !ticket))
      writer.update("decision", decision, { ticket: tickets.get(planned.id) });
  }
}
