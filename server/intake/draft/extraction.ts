import { MusterError, messageOf, parse } from "../../../shared/error.ts";
import { MUSTER } from "../../../shared/history.ts";
import { isActive, type Need } from "../../../shared/run.ts";
import { headline, oneLine } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { hasModes } from "../../providers/roles.ts";
import { workingOn } from "../../runs/engine/position.ts";
import { runRow, standingAttempts } from "../../runs/queries.ts";
import { NOT_TAKEN } from "../../runs/report.ts";
import { recordRun } from "../../runs/start.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { audit, moveTo } from "../audit.ts";
import { partsOf, type StoredRequest, storedRequest } from "../queries.ts";
import { isSameDestination, listDestinations, resolveDestination } from "../work/destinations.ts";
import { extractionCombo } from "./extraction-combo.ts";
import { findExtractor } from "./extractor.ts";
import { materialFor } from "./material.ts";
import { inPlainWords, Reported } from "./reported.ts";
import { takeReport } from "./take-report.ts";

// A person can settle these in the agent's terminal. Any other wait means that no draft will come.
const WORTH_WAITING: Need[] = ["terminal", "hand-back"];
const ERROR_CHARS = 500;
const QUESTIONS_TOLD = 5;

function failExtraction(writer: Writer, request: StoredRequest, all: string[], run = request.run) {
  const errors = all.map((error) => headline(oneLine(error), ERROR_CHARS));
  moveTo(writer, request, { state: "validation_failed", errors, reason: errors[0], run });
  audit(writer, request.id, "extraction-failed", `The extraction failed. ${errors.join(" ")}`);
}

/** The run and the request's state are written together, so a crash neither repeats nor skips an extraction. */
export async function startExtraction(project: Project, request: StoredRequest) {
  const { store } = project;
  const { id, title } = request;
  const partCount = (db: Db) => partsOf(db, id).length;
  const parts = store.read(partCount);

  /** What has changed meanwhile is looked at afresh. */
  function ifAsSeen(db: Db) {
    const now = storedRequest(db, id, true);
    const isDue = now.state === "received" && now.deletedAt === null && now.provider === request.provider;
    return isDue && now.draft === request.draft && partCount(db) === parts ? now : undefined;
  }

  try {
    const provider = findExtractor(
      project,
      await project.environment(),
      present(request.provider ?? undefined),
    );
    const combo = extractionCombo(project);
    const destinations = await listDestinations(project);
    const inputs = store.read((db) => materialFor(db, request, destinations));
    const alongside = (writer: Writer, run: string) => {
      const now = ifAsSeen(writer.db);
      if (!now) throw new MusterError("refused", "The request has changed.");
      moveTo(writer, now, { state: "extracting", run, errors: [] });
      const unheld = hasModes(provider) ? "" : " It declares no modes, so nothing holds it to read-only.";
      audit(writer, id, "extracting", `${provider.name} began a draft.${unheld}`);
    };
    const columns = { request: id, subject: headline(title, 60) };
    await recordRun(
      project,
      { combo, inputs },
      { worker: { provider: provider.id }, checks: [], columns, alongside },
    );
  } catch (error) {
    await store.write(MUSTER, (writer) => {
      const now = ifAsSeen(writer.db);
      if (now) failExtraction(writer, now, messageOf(error).split("\n"), null);
    });
  }
}

type Standing =
  | { kind: "going"; reason: string | null }
  | { kind: "failed"; errors: string[] }
  | { kind: "reported"; agent: string; reported: Reported };

function standingOf(db: Db, request: StoredRequest): Standing {
  const run = runRow(db, present(request.run ?? undefined));
  const attempt = standingAttempts(db, run.id).at(-1);
  const isHopeless = attempt?.need && !WORTH_WAITING.includes(attempt.need);
  if (isActive(run) && !isHopeless) return { kind: "going", reason: attempt?.reason ?? null };

  const { agent, result } = attempt ? workingOn(db, attempt) : { agent: undefined, result: undefined };
  if (run.state === "succeeded" && agent && result?.status === "done") {
    try {
      const reported = parse(Reported, result.data, "The model's data");
      return { kind: "reported", agent: agent.id, reported };
    } catch (error) {
      return { kind: "failed", errors: [messageOf(error)] };
    }
  }
  const faults = attempt?.dataErrors && result?.status !== "done" ? inPlainWords(attempt.dataErrors) : [];
  // The engine's reason repeats the faults in the schema's words.
  const [why] = (attempt?.reason ?? run.reason ?? "It gave no data").split(". Its data was refused", 1);
  const asked = (result?.questions ?? []).slice(0, QUESTIONS_TOLD).map((text) => `The model asked: ${text}`);
  const ending = `No draft came from its agent. ${why?.replace(/[.?!]?$/, (end) => end || ".")}`;
  // Without a later result, the refused data is the whole story, also where a plain program ended on that refusal.
  const isTold = faults.length > 0 && !result && (agent?.state === "finished" || why?.includes(NOT_TAKEN));
  return { kind: "failed", errors: isTold ? faults : [...faults, ending, ...asked] };
}

/** A source must not get a stranger's repository in front of the approver. */
async function ifOnOffer(project: Project, { destination }: Reported) {
  const meant = destination && (await resolveDestination(project, destination.to).catch(() => undefined));
  return meant ? (await listDestinations(project)).find((one) => isSameDestination(one, meant)) : undefined;
}

/** Brings a request that is `extracting` into step with its run. */
export async function followExtraction(project: Project, request: StoredRequest) {
  const { store } = project;
  const standing = store.read((db) => standingOf(db, request));
  if (standing.kind === "going" && standing.reason === request.reason) return;
  const known = standing.kind === "reported" ? await ifOnOffer(project, standing.reported) : undefined;
  const actor = standing.kind === "reported" ? ({ kind: "agent", id: standing.agent } as const) : MUSTER;
  await store.write(actor, (writer) => {
    const now = storedRequest(writer.db, request.id, true);
    // A person has edited, answered or discarded it meanwhile.
    if (now.state !== "extracting" || now.run !== request.run || now.deletedAt !== null) return;
    if (standing.kind === "reported") takeReport(writer, now, standing.reported, known);
    else if (standing.kind === "failed") failExtraction(writer, now, standing.errors);
    else moveTo(writer, now, { state: "extracting", reason: standing.reason });
  });
}
