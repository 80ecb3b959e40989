import * as v from "valibot";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { Project } from "../../agents/project.ts";
import { historyOf, type Writer } from "../../store/history.ts";
import { standDown } from "../pilot/steer.ts";
import { endOpinion } from "../plan/opinion.ts";
import { rowsOfWaves, storedWave } from "../queries.ts";
import { writeCarryOver } from "./carry-over.ts";
import { settleOpenedDiffs } from "./opened-diffs.ts";

const ENTRIES_SEARCHED = 20;

const Asked = v.object({ cause: v.picklist(["asked", "quiet", "design-problem"]), reason: v.string() });

/** Stopping a run writes over what its row had asked. The history has that, even if the server died in between. */
function restoreQuestions(writer: Writer, wave: string) {
  const entriesOf = (id: string) => historyOf(writer.db, id, ENTRIES_SEARCHED);
  for (const row of rowsOfWaves(writer.db, [wave])) {
    if (row.cause !== "interrupted" || !row.run) continue;
    const stop = entriesOf(row.run).find(({ after }) => after?.stopRequested);
    const first = stop && entriesOf(row.id).findLast(({ seq, after }) => seq > stop.seq && after?.state);
    if (v.is(Asked, first?.before)) writer.update("waveRow", row, v.parse(Asked, first.before));
  }
}

/** Closing and the carry-over are one write, after steps that are safe to repeat. */
export async function closeWave(project: Project, prefix: string) {
  const { id, name, state, opinion } = project.store.read((db) => storedWave(db, prefix));
  if (state === "closed") return id;
  if (state === "draft")
    throw new MusterError(
      "refused",
      `"${name}" is a draft, so it has nothing to carry over. Start or delete it.`,
    );
  await standDown(project, id);
  await endOpinion(project, { opinion });
  await settleOpenedDiffs(project, id);
  await project.store.write(
    PERSON,
    (writer) => {
      const wave = storedWave(writer.db, id);
      if (wave.state === "closed") return;
      writer.update("wave", wave, {
        state: "closed",
        reason: null,
        isPaused: false,
        dismissedAt: null,
        since: writer.now,
      });
      restoreQuestions(writer, id);
      writeCarryOver(writer, id);
    },
    { durable: true },
  );
  return id;
}
