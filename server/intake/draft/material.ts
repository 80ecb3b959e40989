import { MusterError } from "../../../shared/error.ts";
import { MAX_TEXT_BYTES } from "../../../shared/limits.ts";
import type { Destination } from "../../../shared/request/request-work.ts";
import { quoted } from "../../agents/briefing.ts";
import type { Db } from "../../store/database.ts";
import { draftsOf, partsOf, type StoredRequest } from "../queries.ts";
import { questionsOf } from "../questions.ts";
import { nameFields } from "./versions.ts";
import { writtenByPerson } from "./written-by-person.ts";

// The rest of a prompt's megabyte is for the combo's own words and its schema.
const MAX_MATERIAL_BYTES = MAX_TEXT_BYTES - 8 * 1024;

const kb = (bytes: number) => `${Math.ceil(bytes / 1024).toLocaleString("en")} KB`;

function describeSource(db: Db, { id }: StoredRequest) {
  const parts = partsOf(db, id).map(({ kind, text }) =>
    kind === "answer"
      ? `A later answer, which outweighs what came before it:\n${quoted(kind, text)}`
      : quoted(kind, text),
  );
  return parts.join("\n\n");
}

function describeEarlier(db: Db, { id }: StoredRequest) {
  const drafts = draftsOf(db, id);
  const latest = drafts.at(-1);
  const kept = [...writtenByPerson(drafts).keys()];
  const questions = (heading: string, states: string[]) => {
    const texts = questionsOf(db, id).flatMap(({ state, text }) =>
      states.includes(state) ? `- ${text}` : [],
    );
    return texts.length > 0 && `${heading}\n${quoted("questions", texts.join("\n"))}`;
  };
  return [
    latest &&
      `The present draft. Report it whole again, with its citations, changing only what the request now calls for:\n${quoted("draft", JSON.stringify({ title: latest.title, ...latest.fields }, null, 1))}`,
    kept.length > 0 &&
      `A person wrote these fields: ${nameFields(kept)}. Change one only for an answer, and then cite that answer.`,
    questions("The requester has been asked:", ["sending", "sent", "copied", "answered"]),
    questions("A person rejected these questions. Do not ask them again:", ["rejected"]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The inputs of an extraction. All that came from outside is fenced, and no variable in it is filled in. */
export function materialFor(db: Db, request: StoredRequest, destinations: Destination[]) {
  const inputs = {
    source: describeSource(db, request),
    earlier: describeEarlier(db, request),
    destinations: JSON.stringify(destinations.map(({ to, name }) => ({ to, name }))),
  };
  const bytes = Buffer.byteLength(Object.values(inputs).join(""));
  if (bytes <= MAX_MATERIAL_BYTES) return inputs;
  throw new MusterError(
    "invalid",
    `With its answers and draft, this request has ${kb(bytes)}, and a model can be given ${kb(MAX_MATERIAL_BYTES)}. Fill in the draft yourself, or add a shorter request.`,
  );
}
