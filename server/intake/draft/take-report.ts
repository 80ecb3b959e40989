import { byField, type Citation, type FieldName } from "../../../shared/request/request-draft.ts";
import type { Destination } from "../../../shared/request/request-work.ts";
import { headline, oneLine } from "../../../shared/text.ts";
import type { Writer } from "../../store/history.ts";
import { draftsOf, partsOf, type StoredRequest } from "../queries.ts";
import { proposeQuestions } from "../questions.ts";
import { citingFrom } from "./citations.ts";
import type { Reported } from "./reported.ts";
import {
  addVersion,
  changedFields,
  latestContent,
  nameFields,
  plainQuestions,
  tidyTitle,
  withFields,
} from "./versions.ts";
import { writtenByPerson } from "./written-by-person.ts";

const REASON_CHARS = 1000;

/**
 * Makes a version of a model's data. What a person wrote gives way only to a later answer that the model cites.
 * `known` is the destination that it proposes, if that is on offer.
 */
export function takeReport(
  writer: Writer,
  request: StoredRequest,
  reported: Reported,
  known: Destination | undefined,
) {
  const { db } = writer;
  const [drafts, parts] = [draftsOf(db, request.id), partsOf(db, request.id)];
  const old = latestContent(request, drafts);
  const cite = citingFrom(parts);
  const cited = byField((name) => cite([reported.citations?.[name] ?? []].flat()));
  const proposed = withFields(old.fields, reported);

  const written = writtenByPerson(drafts);
  const isLater = (name: FieldName) => (citation: Citation) =>
    parts.some(({ id, at }) => id === citation.found?.part && at > (written.get(name) ?? 0));
  const disputed = changedFields(old.fields, proposed).filter((name) => written.has(name));
  const replaced = disputed.filter((name) => proposed[name].length > 0 && cited[name].some(isLater(name)));
  const kept = disputed.filter((name) => !replaced.includes(name));
  const fields = { ...proposed, ...Object.fromEntries(kept.map((name) => [name, old.fields[name]])) };
  const changed = changedFields(old.fields, fields);
  const citations = byField((name) => {
    if (fields[name].length === 0) return [];
    const isCitedAnew = changed.includes(name) || (cited[name].length > 0 && !kept.includes(name));
    return isCitedAnew ? cited[name] : old.citations[name];
  });

  // A person's first version has the source's title unless they gave one, and either way they have seen it.
  const titled = drafts.findLast(({ title }, at) => title !== drafts[at - 1]?.title);
  const title = (titled?.writer !== "person" && tidyTitle(reported.title)) || old.title;

  const aim = reported.destination;
  const reason = headline(oneLine(aim?.reason), REASON_CHARS);
  const proposal = known ? { to: known.to, reason } : aim === undefined ? old.proposal : null;

  const notes = [
    replaced.length > 0 && `An answer changed what a person wrote in: ${nameFields(replaced)}.`,
    kept.length > 0 && `A person's words were kept over the model's in: ${nameFields(kept)}.`,
    aim?.to && !known && `It proposed "${headline(aim.to)}", which is not a known destination.`,
  ];
  addVersion(
    writer,
    request,
    { title, fields, citations, proposal },
    [".", ...notes].filter(Boolean).join(" "),
  );
  const questions = reported.questions.filter((text) => text.trim());
  proposeQuestions(writer, request, questions.length > 0 ? questions : plainQuestions(fields));
}
