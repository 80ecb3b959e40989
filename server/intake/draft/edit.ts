import { isDeepStrictEqual } from "node:util";
import { MusterError } from "../../../shared/error.ts";
import { byField, type DraftEdit, FIELDS } from "../../../shared/request/request-draft.ts";
import type { Writer } from "../../store/history.ts";
import { audit } from "../audit.ts";
import { draftsOf, openRequest, partsOf } from "../queries.ts";
import { proposeQuestions } from "../questions.ts";
import { citingFrom } from "./citations.ts";
import {
  addVersion,
  changedFields,
  latestContent,
  nameFields,
  plainQuestions,
  settle,
  tidyTitle,
  withFields,
} from "./versions.ts";

/** A person's edit. It takes the place of an extraction that is under way. Returns the request's id. */
export function editDraft(writer: Writer, prefix: string, edit: DraftEdit) {
  const request = openRequest(writer.db, prefix);
  const { id, draft, state } = request;
  if (edit.base !== undefined && edit.base !== draft) {
    throw new MusterError(
      "refused",
      `This edit began from version ${edit.base}, but the latest is version ${draft}. Look at that one, and edit again.`,
    );
  }
  const drafts = draftsOf(writer.db, id);
  const old = latestContent(request, drafts);
  const title = tidyTitle(edit.title) || old.title;
  const fields = withFields(old.fields, edit);
  const changed = changedFields(old.fields, fields);
  const cite = citingFrom(partsOf(writer.db, id));
  const citations = byField((name) => {
    const quotes = fields[name].length > 0 ? edit.citations?.[name] : [];
    return quotes ? cite(quotes) : changed.includes(name) ? [] : old.citations[name];
  });
  const recited = FIELDS.filter(
    (name) => !changed.includes(name) && !isDeepStrictEqual(citations[name], old.citations[name]),
  );
  const changes = [
    title !== old.title && "title",
    nameFields(changed),
    recited.length > 0 && `the citations of ${nameFields(recited)}`,
  ].filter(Boolean);

  if (changes.length > 0) {
    addVersion(writer, request, { ...old, title, fields, citations }, `, changing ${changes.join(", ")}.`);
    const hasModelDrafted = drafts.some((one) => one.writer === "model");
    if (!hasModelDrafted) proposeQuestions(writer, request, plainQuestions(fields));
  } else if (state === "validation_failed" && draft > 0) {
    settle(writer, request, fields);
    audit(writer, id, "kept", `Went on with version ${draft}, in place of a new draft.`);
  }
  return id;
}
