import type { IntakeRequest, RequestSummary } from "../../../shared/request/request.ts";
import { type Draft, FIELD_NAMES, FIELDS, isSupported } from "../../../shared/request/request-draft.ts";
import {
  CHANNEL_NAMES,
  type IntakeSettings,
  type SourcePart,
} from "../../../shared/request/request-source.ts";
import { headline } from "../../../shared/text.ts";
import { brief, columns, fields, table } from "../format.ts";
import { messageLine } from "./intake-ask-format.ts";

const TITLE_CHARS = 70;

const indented = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => `  ${line}`.trimEnd())
    .join("\n");

const section = (title: string, text: string) => text && `${title}\n${indented(text)}`;

const sections = (all: (string | undefined | false)[]) => all.filter(Boolean).join("\n\n");

const utc = (at: number) => `${new Date(at).toISOString().slice(0, 19)}Z`;

export const requestList = (requests: RequestSummary[], empty: string) =>
  table(
    ["ID", "STATE", "WAITS FOR", "DRAFT", "TITLE"],
    requests.map(({ id, state, waitsFor, draft, title }) => [
      brief(id),
      state,
      waitsFor,
      draft || "",
      headline(title, TITLE_CHARS),
    ]),
    empty,
  );

const draftFields = (draft: Draft) =>
  FIELDS.map((name) => {
    const value = draft.fields[name];
    const text = typeof value === "string" ? value : value.map((line) => `- ${line}`).join("\n");
    const mark = text && !isSupported(draft, name) ? " (not supported by the source)" : "";
    return section(FIELD_NAMES[name] + mark, text || "(missing)");
  });

export function requestDetails(request: IntakeRequest) {
  const { id, title, state, waitsFor, reason, origin, provider, destination, created, failure } = request;
  const draft = request.drafts.at(-1);
  return sections([
    fields({
      id,
      title,
      state: request.deletedAt === null ? state : `${state}, discarded`,
      "waits for": waitsFor && `the ${waitsFor}`,
      reason,
      from: origin.from
        ? `${origin.from}, through ${CHANNEL_NAMES[origin.channel]}`
        : CHANNEL_NAMES[origin.channel],
      ticket: origin.ticket,
      provider,
      draft: draft && `${draft.version}, by ${draft.writer === "model" ? "the model" : "a person"}`,
      proposed: draft?.proposal && `${draft.proposal.to}: ${draft.proposal.reason}`,
      destination: destination && `${destination.name} (${destination.to})`,
      created: created && `${created.name}, ${created.url ?? created.ticket}`,
    }),
    section("Errors", request.errors.join("\n")),
    failure !== null &&
      section(
        `Failure${failure.status === null ? "" : `, status ${failure.status}`}`,
        `${failure.message}\n${failure.response}`,
      ),
    ...(draft ? draftFields(draft) : []),
    section("Questions", columns(request.questions.map(({ id, state, text }) => [brief(id), state, text]))),
    request.messages.map(messageLine).join("\n"),
  ]);
}

const partDetails = ({ kind, name, text, attachments }: SourcePart) =>
  sections([
    section(`${kind === "request" ? "Source" : "Answer"}${name ? ` (${name})` : ""}`, text),
    section("Attachments, not read", attachments.join("\n")),
  ]);

/** With the source and the audit log. */
export const wholeRequest = (request: IntakeRequest) =>
  sections([
    requestDetails(request),
    ...request.parts.map(partDetails),
    section(
      "Log",
      columns(
        request.events.map(({ at, author, via, text }) => [
          utc(at),
          via ?? `${author.kind} ${brief(author.id) ?? ""}`,
          text,
        ]),
      ),
    ),
  ]);

export const intakeSettingsDetails = ({ provider, webhook }: IntakeSettings) =>
  fields({
    provider: provider ?? "none: you fill in each draft",
    webhook: webhook.since === null ? "off" : `on, with a token from ${utc(webhook.since)}`,
  });
