import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { MusterError } from "../../../shared/error.ts";
import { PERSON } from "../../../shared/history.ts";
import type { PlanChange } from "../../../shared/wave/wave.ts";
import type { WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { UNCONFIRMED } from "../pilot/schedule.ts";
import { openWave, rowsOfWaves, type StoredWave, storedWave, wavesById } from "../queries.ts";
import { endOpinion } from "./opinion.ts";

const withoutAuthorization = (plan: WavePlan): WavePlan => ({
  ...plan,
  rows: plan.rows.map(({ goal: { authorization: _words, ...goal }, ...row }) => ({ ...row, goal })),
});

/** A draft may have problems. Nothing comes of it until it is confirmed. */
export function insertDraft(
  writer: Writer,
  plan: WavePlan,
  origin: Partial<Pick<StoredWave, "id" | "source" | "from">> = {},
) {
  const [id, { now }] = [origin.id ?? randomUUID(), writer];
  writer.insert("wave", {
    ...origin,
    id,
    name: plan.name,
    // Only a person authorizes, and a run's plan is a model's.
    plan: origin.source ? withoutAuthorization(plan) : plan,
    version: 1,
    state: "draft",
    since: now,
    createdAt: now,
  });
  return id;
}

export const draftWave = ({ store }: Project, plan: WavePlan) =>
  store.write(PERSON, (writer) => insertDraft(writer, plan));

/** What has landed, what is at work and the base that they started from stay as they are. */
function refuseToUnsettle(db: Db, wave: StoredWave, plan: WavePlan) {
  if (wave.base && plan.base !== wave.plan.base && (plan.base ?? wave.base) !== wave.base)
    throw new MusterError("refused", `This wave lands on ${wave.base}. For another base, make another wave.`);
  const rowIn = ({ rows }: WavePlan, key: string) => JSON.stringify(rows.find(({ id }) => id === key));
  for (const { key, state, cause, run } of rowsOfWaves(db, [wave.id])) {
    const isAtWork = state === "working" || (state === "waiting" && run !== null && cause !== "forge");
    const why = state === "landed" ? "has landed" : isAtWork && "is at work. Stop its run first";
    if (why && rowIn(plan, key) !== rowIn(wave.plan, key))
      throw new MusterError("refused", `Row ${key} cannot be changed: it ${why}.`);
  }
}

export const changePlan = ({ store }: Project, prefix: string, { plan, version }: PlanChange) =>
  store.write(PERSON, (writer) => {
    const wave = openWave(writer.db, prefix, version);
    refuseToUnsettle(writer.db, wave, plan);
    if (isDeepStrictEqual(JSON.parse(JSON.stringify(plan)), wave.plan)) return wave.id;
    const isAtRest = wave.state === "succeeded" || wave.state === "waiting";
    writer.update("wave", wave, {
      plan,
      name: plan.name,
      version: wave.version + 1,
      ...(isAtRest && { state: "waiting", reason: UNCONFIRMED, since: writer.now }),
    });
    return wave.id;
  });

/** The carry-over that it was made from waits again. */
export async function deleteDraft(project: Project, prefix: string) {
  const draft = await project.store.write(PERSON, (writer) => {
    const wave = storedWave(writer.db, prefix);
    if (wave.state !== "draft")
      throw new MusterError("refused", `"${wave.name}" has started, so its record stays. Close it instead.`);
    writer.update("wave", wave, { deletedAt: writer.now });
    for (const earlier of wavesById(writer.db, wave.from ? [wave.from] : []))
      writer.update("wave", earlier, { next: null });
    return wave;
  });
  await endOpinion(project, draft);
  return { id: draft.id, name: draft.name };
}
