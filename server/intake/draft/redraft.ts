import { MusterError } from "../../../shared/error.ts";
import type { Actor } from "../../../shared/history.ts";
import type { NewExtraction } from "../../../shared/request/request-draft.ts";
import type { Project } from "../../agents/project.ts";
import { userSettings } from "../../config/settings.ts";
import type { Writer } from "../../store/history.ts";
import { audit, moveTo } from "../audit.ts";
import { openRequest, type StoredRequest } from "../queries.ts";
import { findExtractor } from "./extractor.ts";

/** Has the request's provider draft it again, in place of an extraction that is under way. Without one, a person does. */
export function redraft(writer: Writer, request: StoredRequest, fields: Partial<StoredRequest> = {}) {
  if (fields.provider ?? request.provider)
    moveTo(writer, request, { ...fields, state: "received", errors: [] });
}

/** A retry, or a first extraction of a request that came without a provider. Returns the request's id. */
export async function extractAgain(project: Project, person: Actor, prefix: string, asked: NewExtraction) {
  const env = await project.environment();
  const ask = (writer: Writer) => {
    const request = openRequest(writer.db, prefix);
    const named = asked.provider ?? request.provider ?? userSettings(project.home).intakeProvider;
    if (!named)
      throw new MusterError(
        "invalid",
        "This request has no provider. Name one (--provider ID), or fill in the draft yourself.",
      );
    const { id: provider, name } = findExtractor(project, env, named);
    const isUnderWay = ["received", "extracting"].includes(request.state);
    // A second click starts nothing.
    if (isUnderWay && request.provider === provider && request.driver === project.id) return request.id;
    redraft(writer, request, { provider, driver: project.id });
    audit(writer, request.id, "extraction-asked", `Asked ${name} for a new draft.`);
    return request.id;
  };
  return project.store.write(person, ask, { durable: true });
}
