import { type Draft, type FieldName, NO_FIELDS } from "../../../shared/request/request-draft.ts";
import { changedFields } from "./versions.ts";

/** The fields whose present words are a person's, and when each was written. `drafts` are oldest first. */
export function writtenByPerson(drafts: Pick<Draft, "writer" | "fields" | "at">[]) {
  const written = new Map<FieldName, number>();
  for (const [index, { writer, fields, at }] of drafts.entries()) {
    for (const name of changedFields(drafts[index - 1]?.fields ?? NO_FIELDS, fields)) {
      if (writer === "person" && fields[name].length > 0) written.set(name, at);
      else written.delete(name);
    }
  }
  return written;
}
