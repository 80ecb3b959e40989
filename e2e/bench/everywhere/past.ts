import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { present } from "../../../server/store/ids.ts";
import { openProjectStore } from "../../../server/store/project-store.ts";
import { agents, attempts, runs, usage } from "../../../server/store/tables/project-tables.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Muster } from "../../fixtures/muster.ts";
import type { Size } from "./sizes.ts";

const HALF_A_YEAR_MS = 180 * 24 * 3600 * 1000;

/** Spreads copies of a run and of an agent that have really ended over the last half year. */
export async function addPast(muster: Muster, size: Size, ended: { run: string; agent: string }) {
  const store = await openProjectStore(muster.home, muster.project);
  await store.write(PERSON, ({ db, now }) => {
    const run = present(db.select().from(runs).where(eq(runs.id, ended.run)).get());
    const steps = db.select().from(attempts).where(eq(attempts.run, ended.run)).all();
    const agent = present(db.select().from(agents).where(eq(agents.id, ended.agent)).get());

    const dates = (count: number) =>
      Array.from({ length: count }, (_, at) => {
        const startedAt = Math.round(now - HALF_A_YEAR_MS * (1 - at / count));
        return { startedAt, since: startedAt + 1000, dismissedAt: startedAt + 2000 };
      });

    function addAgent(fields: { startedAt: number; run?: string }) {
      const id = randomUUID();
      const day = new Date(fields.startedAt).toISOString().slice(0, 10);
      db.insert(agents)
        .values({ ...agent, ...fields, id, isCounted: true })
        .run();
      db.insert(usage)
        .values({ agent: id, day, tokens: 90_000, dollars: 0.4, isEstimate: false, workMs: 1000 })
        .run();
      return id;
    }

    for (const date of dates(size.pastAgents)) addAgent(date);
    for (const date of dates(size.pastRuns)) {
      const id = randomUUID();
      db.insert(runs)
        .values({ ...run, ...date, id })
        .run();
      for (const step of steps) {
        const own = { id: randomUUID(), run: id, agent: addAgent({ ...date, run: id }) };
        db.insert(attempts)
          .values({ ...step, ...own })
          .run();
      }
    }
  });
  store.close();
}
