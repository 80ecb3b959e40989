import { cycleThrough, type Steps } from "../../shared/cycle.ts";
import { MusterError } from "../../shared/error.ts";
import { headline, shortId } from "../../shared/text.ts";
import type { Db } from "../store/database.ts";
import { candidatesFor } from "../store/ids.ts";

const NAMES_SHOWN = 20;

function titleOf(db: Db, id: string) {
  const [found] = (["ticket", "epic", "goal"] as const).flatMap((kind) => candidatesFor(db, kind, id));
  return `"${headline(found?.label ?? "", 40)}"${found?.deletedAt ? ", which is deleted" : ""}`;
}

/** The steps include those through deleted items, so that restoring one can never close a cycle. */
export function refuseCycle(db: Db, id: string, firstSteps: string[], stepsFrom: Steps, advice: string) {
  const cycle = cycleThrough(id, firstSteps, stepsFrom);
  if (!cycle) return;
  const titles = cycle
    .slice(0, -1)
    .slice(0, NAMES_SHOWN)
    .map((member) => titleOf(db, member));
  throw new MusterError(
    "refused",
    `That would make a cycle: ${cycle.map(shortId).join(" → ")} (${titles.join("; ")}). ${advice}`,
  );
}
