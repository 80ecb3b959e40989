import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { MusterError } from "../../shared/error.ts";
import { PERSON } from "../../shared/history.ts";
import type { PlanChange } from "../../shared/wave.ts";
import type { WavePlan } from "../../shared/wave-plan.ts";
import type { Project } from "../agents/project.ts";
import type { Writer } from "../store/history.ts";
import { openWave, rowsOfWaves, type StoredWave } from "./queries.ts";

/** A draft may have problems. Nothing comes of it until it is confirmed. */
export function insertDraft(
  writer: Writer,
  plan: WavePlan,
  origin: Partial<Pick<StoredWave, "source" | "from">> = {},
) {
  const [id, { now }] = [randomUUID(), writer];
  writer.insert("wave", {
    id,
    name: plan.name,
    plan,
    version: 1,
    state: "draft",
    since: now,
    createdAt: now,
    ...origin,
  });
  return id;
}

export const draftWave = ({ store }: Project, plan: WavePlan) =>
  store.write(PERSON, (writer) => insertDraft(writer, plan));

export const changePlan = ({ store }: Project, prefix: string, { plan, version }: PlanChange) =>
  store.write(PERSON, (writer) => {
    const wave = openWave(writer.db, prefix, version);
    const rowIn = ({ rows }: WavePlan, key: string) => JSON.stringify(rows.find(({ id }) => id === key));
    const fixed = rowsOfWaves(writer.db, [wave.id]).find(
      ({ key, state }) => ["working", "landed"].includes(state) && rowIn(plan, key) !== rowIn(wave.plan, key),
    );
    if (fixed) {
      const why = fixed.state === "landed" ? "has landed" : "is at work. Stop its run first";
      throw new MusterError("refused", `Row ${fixed.key} cannot be changed: it ${why}.`);
    }
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(plan)), wave.plan))
      writer.update("wave", wave, { plan, name: plan.name, version: wave.version + 1 });
    return wave.id;
  });
