import { MusterError } from "../../../shared/error.ts";
import { FORGE_NAMES, type ForgeKind } from "../../../shared/forge.ts";
import { MAX_TEXT_BYTES, MAX_TITLE_CHARS } from "../../../shared/limits.ts";
import { type Draft, FIELD_NAMES, FIELDS } from "../../../shared/request/request-draft.ts";
import type { Destination, WorkAction } from "../../../shared/request/request-work.ts";
import { asPattern, headline, oneLine, shortId, withoutControls } from "../../../shared/text.ts";
import type { Project } from "../../agents/project.ts";
import { knownSecrets, withoutPaths, withoutSecrets } from "../../review/outgoing.ts";
import { sha256 } from "../../store/digest.ts";
import { draftsOf, type StoredRequest, storedRequest } from "../queries.ts";
import { resolveDestination } from "./destinations.ts";
import { inertText, inertTitle } from "./inert.ts";

// GitLab's limit. GitHub takes one more.
const ISSUE_TITLE_CHARS = 255;
const GITHUB_BODY_CHARS = 65_536;

type Written = Pick<Draft, "version" | "writer" | "title" | "fields">;

/** A line of the issue by which it is found again. No request's text can become one, since "<" is escaped. */
export const markerOf = (request: string) => `<!-- muster-request: ${request} -->`;

const sections = (texts: Partial<Record<keyof typeof FIELD_NAMES, string>>) =>
  FIELDS.flatMap((name) => (texts[name] ? `## ${FIELD_NAMES[name]}\n\n${texts[name]}` : []));

function ticketText(project: Project, request: StoredRequest, { version, title, fields }: Written) {
  const { problem, outcome, scope, owner, criteria } = fields;
  const isName = owner.length <= MAX_TITLE_CHARS && !owner.includes("\n");
  const link = `From [request ${shortId(request.id)}](${project.origin}/p/${project.id}/intake/${request.id}), version ${version}.`;
  const text = sections({ problem, outcome, scope, owner: isName ? "" : owner });
  // A code fence that is left open would swallow a link below it.
  const parts = text.some((section) => /```|~~~/.test(section)) ? [link, ...text] : [...text, link];
  return {
    title: headline(oneLine(title), MAX_TITLE_CHARS),
    body: withoutControls(parts.join("\n\n")),
    criteria: criteria.map(withoutControls),
    assignee: (isName && oneLine(owner)) || undefined,
  };
}

/** The requester's address leaves only if it was a person who put it into the draft. */
function addressToHide({ origin: { address } }: StoredRequest, drafts: Written[]) {
  if (!address) return undefined;
  const pattern = new RegExp(asPattern(address), "gi");
  const first = drafts.find(({ title, fields }) => JSON.stringify([title, fields]).search(pattern) >= 0);
  return first?.writer === "person" ? undefined : pattern;
}

async function issueText(project: Project, request: StoredRequest, draft: Written, address?: RegExp) {
  const secrets = await knownSecrets(project);
  function fitToLeave(text: string) {
    const cleaned = withoutPaths(withoutSecrets(withoutControls(text), secrets), project).trim();
    return address ? cleaned.replace(address, "[the requester]") : cleaned;
  }
  const prose = (text: string) => inertText(fitToLeave(text));
  const { problem, outcome, scope, owner, criteria } = draft.fields;
  const parts = sections({
    problem: prose(problem),
    outcome: prose(outcome),
    scope: prose(scope),
    owner: prose(owner),
    criteria: criteria.map((criterion) => `- [ ] ${prose(oneLine(criterion))}`).join("\n"),
  });
  const origin = `From Muster request \`${request.id}\`, version ${draft.version}.`;
  return {
    title: headline(inertTitle(oneLine(fitToLeave(draft.title))), ISSUE_TITLE_CHARS),
    body: [...parts, "---", origin, markerOf(request.id)].join("\n\n"),
  };
}

function refuseTooLong(kind: "board" | ForgeKind, body: string) {
  const isOver =
    kind === "github" ? [...body].length > GITHUB_BODY_CHARS : Buffer.byteLength(body) > MAX_TEXT_BYTES;
  if (!isOver) return;
  const limit = kind === "github" ? "65,536 characters" : "1 MB";
  const whose = kind === "board" ? "a ticket's" : `${FORGE_NAMES[kind]}'s`;
  throw new MusterError("invalid", `The text is over ${whose} limit of ${limit}. Shorten the draft.`);
}

export async function actionFor(
  project: Project,
  request: StoredRequest,
  version: number,
  destination: Destination,
): Promise<WorkAction> {
  const drafts = project.store.read((db) => draftsOf(db, request.id));
  const found = drafts.find((draft) => draft.version === version);
  if (!found) {
    const next = request.draft ? `The latest is ${request.draft}.` : "Fill in its draft first.";
    throw new MusterError("not-found", `This request has no version ${version}. ${next}`);
  }
  const draft = { ...found, title: found.title || request.title };
  const { kind, name } = destination;
  const text =
    kind === "board"
      ? ticketText(project, request, draft)
      : await issueText(
          project,
          request,
          draft,
          addressToHide(
            request,
            drafts.filter((one) => one.version <= version),
          ),
        );
  refuseTooLong(kind, text.body);
  const summary =
    kind === "board"
      ? `Add a ticket to Backlog on ${name}`
      : `Create a ${FORGE_NAMES[kind]} issue in ${name}`;
  const action = { draft: version, destination, summary, ...text };
  return { ...action, digest: sha256(JSON.stringify(action)) };
}

/** What approving would do. By default, the latest version for the destination that a person chose. */
export async function previewAction(
  project: Project,
  prefix: string,
  asked: { draft?: string; to?: string },
) {
  const request = project.store.read((db) => storedRequest(db, prefix));
  const to = asked.to ?? request.destination?.to;
  if (!to) throw new MusterError("invalid", "This request has no destination yet. Name one with --to.");
  return actionFor(
    project,
    request,
    Number(asked.draft ?? request.draft),
    await resolveDestination(project, to),
  );
}
