import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import type { RequestState } from "../../../shared/request/request.ts";
import { NO_FIELDS } from "../../../shared/request/request-draft.ts";
import {
  type Approve,
  type Destination,
  type RetryWork,
  type WorkAction,
  whyUnready,
} from "../../../shared/request/request-work.ts";
import type { Project } from "../../agents/project.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { audit, moveTo } from "../audit.ts";
import { draftOf, openRequest, type StoredRequest, storedRequest } from "../queries.ts";
import { getRequest } from "../view.ts";
import { actionFor } from "./action.ts";
import { attemptsOf } from "./attempts.ts";
import { isSameDestination, resolveDestination } from "./destinations.ts";

const APPROVABLE: RequestState[] = ["review_ready", "awaiting_approval", "integration_failed"];

/** A person's choice. Another place voids the approval. */
export async function chooseDestination(project: Project, person: Actor, prefix: string, to: string) {
  const destination = await resolveDestination(project, to);
  return project.store.write(person, (writer) => {
    const request = openRequest(writer.db, prefix);
    if (!request.destination || !isSameDestination(request.destination, destination)) {
      const fields = { destination, approval: null, failure: null };
      if (APPROVABLE.includes(request.state))
        moveTo(writer, request, { ...fields, state: "awaiting_approval" });
      else writer.update("request", request, fields);
      const before = request.destination ? `, in place of ${request.destination.name}` : "";
      const voided = request.approval ? " That voids the approval." : "";
      audit(
        writer,
        request.id,
        "destination",
        `Chose ${destination.name} as the destination${before}.${voided}`,
      );
    }
    return getRequest(writer.db, request.id);
  });
}

/** Nothing here carries on what another copy of the record began, until a person takes it up. */
const isStranded = (project: Project, { state, driver }: StoredRequest) =>
  state === "creating_issue" && driver !== project.id;

/** The same approval has been given, and its work exists or is on its way. */
const isRepeat = (project: Project, request: StoredRequest, draft: number, destination: Destination) =>
  (request.state === "completed" || request.state === "creating_issue") &&
  !isStranded(project, request) &&
  request.approval?.draft === draft &&
  isSameDestination(request.approval.destination, destination);

function refuseUnready(project: Project, db: Db, request: StoredRequest, draft: number) {
  if (!isStranded(project, request)) openRequest(db, request.id);
  const fields = draftOf(db, request.id, request.draft)?.fields ?? NO_FIELDS;
  const why = whyUnready({ ...request, fields }, draft);
  if (why) throw new MusterError("refused", why);
}

function begin(project: Project, writer: Writer, request: StoredRequest, action: WorkAction) {
  const isRetry = request.approval?.digest === action.digest;
  moveTo(writer, request, {
    state: "creating_issue",
    driver: project.id,
    destination: action.destination,
    failure: null,
    approval: isRetry ? undefined : { ...action, at: writer.now },
  });
  const what = `version ${action.draft} for ${action.destination.name}`;
  audit(writer, request.id, isRetry ? "retried" : "approved", `${isRetry ? "Retried" : "Approved"} ${what}.`);
}

function denyAttempts(writer: Writer, request: StoredRequest) {
  const place = request.failure?.unchecked;
  if (!place)
    throw new MusterError(
      "refused",
      "Muster can look for this request's work by itself. Retry without saying that it is absent.",
    );
  for (const attempt of attemptsOf(writer.db, request.id)) {
    const isInDoubt = attempt.outcome === "unknown" || attempt.outcome === "absent";
    if (isInDoubt && attempt.approval.destination.name === place)
      writer.update("requestAttempt", attempt, { outcome: "denied" });
  }
  audit(writer, request.id, "denied", `Said that ${place} does not hold this request's work.`);
}

async function accept(project: Project, person: Actor, id: string, asked: Approve & RetryWork) {
  const { store } = project;
  const destination = await resolveDestination(project, asked.to);
  const seen = store.read((db) => storedRequest(db, id));
  if (!isRepeat(project, seen, asked.draft, destination))
    store.read((db) => refuseUnready(project, db, seen, asked.draft));
  const action = await actionFor(project, seen, asked.draft, destination);
  function decide(writer: Writer) {
    const request = storedRequest(writer.db, id);
    if (isRepeat(project, request, asked.draft, destination))
      return audit(
        writer,
        id,
        "repeated",
        `Repeated the approval of version ${asked.draft}, which adds nothing.`,
      );
    refuseUnready(project, writer.db, request, asked.draft);
    if (asked.digest !== undefined && asked.digest !== action.digest)
      throw new MusterError(
        "refused",
        "The action is no longer the one that was shown. Read it again, and approve that.",
      );
    if (asked.isAbsent) denyAttempts(writer, request);
    begin(project, writer, request, action);
  }
  await store.write(person, decide, { durable: true });
  return store.read((db) => getRequest(db, id));
}

/** Approves one version for one place. The watcher then creates the work. A refusal is audited too. */
export async function approveWork(
  project: Project,
  person: Actor,
  prefix: string,
  asked: Approve & RetryWork,
) {
  const { id } = project.store.read((db) => storedRequest(db, prefix));
  return accept(project, person, id, asked).catch(async (error) => {
    if (error instanceof MusterError) {
      const text = `Was refused the approval of version ${asked.draft}: ${error.message}`;
      await project.store.write(person, (writer) => audit(writer, id, "refused", text));
    }
    throw error;
  });
}

/** Tries the approved action again, and no other. */
export function retryWork(project: Project, person: Actor, prefix: string, { isAbsent }: RetryWork) {
  const { approval } = project.store.read((db) => storedRequest(db, prefix));
  if (!approval)
    throw new MusterError(
      "refused",
      "This request has no approval that could be retried. Approve its latest version.",
    );
  const { draft, destination, digest } = approval;
  return approveWork(project, person, prefix, { draft, to: destination.to, digest, isAbsent });
}
