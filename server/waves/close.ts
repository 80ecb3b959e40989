import * as v from "valibot";
import { MusterError } from "../../shared/error.ts";
import { PERSON } from "../../shared/history.ts";
import type { Project } from "../agents/project.ts";
import { historyOf, type Writer } from "../store/history.ts";
import { writeCarryOver } from "./carry-over.ts";
import { settleOpenedDiffs } from "./opened-diffs.ts";
import { rowsOfWaves, storedWave } from "./queries.ts";
import { standDown } from "./steer.ts";

const ENTRIES_SEARCHED = 20;

const Asked = v.object({ cause: v.picklist(["asked", "design-problem"]), reason: v.string() });

/** Stopping a run writes over what its row had asked. The history has that, even if the server died in between. */
function restoreQuestions(writer: Writer, wave: string) {
  for (const row of rowsOfWaves(writer.db, [wave]).filter(({ cause }) => cause === "interrupted")) {
    const before = historyOf(writer.db, row.id, ENTRIES_SEARCHED).find(
      ({ after }) => after?.cause === "interrupted",
    )?.before;
    if (v.is(Asked, before)) writer.update("waveRow", row, { cause: before.cause, reason: before.reason });
  }
}

/** Closing and the carry-over are one write, after steps that are safe to repeat. */
export async function closeWave(project: Project, prefix: string) {
  const { id, name, state } = project.store.read((db) => storedWave(db, prefix));
  if (state === "closed") return id;
  if (state === "draft")
    throw new MusterError(
      "refused",
      `"${name}" is a draft, so it has nothing to carry over. Start or delete it.`,
    );
  await standDown(project, id);
  await settleOpenedDiffs(project, id);
  await project.store.write(
    PERSON,
    (writer) => {
      const wave = storedWave(writer.db, id);
      if (wave.state === "closed") return;
      writer.update("wave", wave, { state: "closed", reason: null, isPaused: false, since: writer.now });
      restoreQuestions(writer, id);
      writeCarryOver(writer, id);
    },
    { durable: true },
  );
  return id;
}
