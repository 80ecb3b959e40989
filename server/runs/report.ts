import type { ReviewReport } from "../../shared/agent-review.ts";
import { MusterError } from "../../shared/error.ts";
import type { Actor } from "../../shared/history.ts";
import type { Report } from "../../shared/result.ts";
import { reportResult } from "../record/results.ts";
import type { Writer } from "../store/history.ts";
import type { ProjectStore } from "../store/project-store.ts";
import { dataFaults } from "./data-schema.ts";
import { withEvent } from "./engine/log.ts";
import { grills, questionFaults } from "./prompts/questions.ts";
import { type AttemptRow, attemptOfAgent, attemptRow, runRow } from "./queries.ts";
import { isReviewer, underReview } from "./reviewers/reviewer.ts";

export const NOT_TAKEN = "The result was not taken";

/** Models often send an object as its JSON text where a tool's input has no type. */
function unwrapped(data: unknown) {
  try {
    return typeof data === "string" ? JSON.parse(data) : data;
  } catch {
    return data;
  }
}

async function faultsOfReview(home: string, store: ProjectStore, attempt: AttemptRow, data: unknown) {
  if (!isReviewer(attempt)) return undefined;
  const { gathered } = store.read((db) => underReview(db, attempt.run));
  const { driver } = store.read((db) => runRow(db, attempt.run));
  const { reviewFaults } = await import("./reviewers/review-faults.ts");
  return (
    gathered && reviewFaults({ home, store, root: store.root, id: driver }, gathered, data as ReviewReport)
  );
}

/** Takes an agent's result, unless its step asks for data or a kind of question that it does not have. */
export async function submitResult(
  home: string,
  store: ProjectStore,
  actor: Actor,
  report: Report,
  before?: (writer: Writer) => void,
) {
  const attempt = actor.kind === "agent" ? store.read((db) => attemptOfAgent(db, actor.id)) : undefined;
  const schema =
    report.status === "done" && attempt?.definition.kind === "agent" && attempt.definition.schema;
  const asks = report.status === "blocked" && attempt && grills(attempt);
  const data = asks || (schema && schema.type !== "string") ? unwrapped(report.data) : report.data;
  const faults = asks
    ? questionFaults(attempt, { ...report, data })
    : schema && ((await dataFaults(schema, data)) ?? (await faultsOfReview(home, store, attempt, data)));
  if (attempt && faults) {
    await store.write(actor, (writer) => {
      const row = attemptRow(writer.db, attempt.id);
      writer.update("attempt", row, {
        dataErrors: faults,
        ...withEvent(writer, row, `Its data was refused: ${faults}`),
      });
    });
    throw new MusterError(
      "invalid",
      `${NOT_TAKEN}: ${faults}. ${asks ? "Report again" : "Correct the data, and report again"}.`,
    );
  }
  return store.write(actor, (writer) => {
    before?.(writer);
    return reportResult(writer, { ...report, data }, attempt && (attempt.isBlind || isReviewer(attempt)));
  });
}
