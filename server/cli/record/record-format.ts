import type { Author, HistoryEntry } from "../../../shared/history.ts";
import type { Coverage, Progress } from "../../../shared/progress.ts";
import {
  describeProposal,
  type EpicDependency,
  type Fields,
  KIND_NAMES,
  type Kind,
  type Proposal,
  type TestCase,
} from "../../../shared/record.ts";
import { headline } from "../../../shared/text.ts";
import type { TicketVerdict } from "../../../shared/ticket.ts";
import { brief, fields, table } from "../format.ts";

const when = (at: number) => new Date(at).toLocaleString("sv");
const who = ({ kind, id }: Author) => [kind, kind === "import" ? id : brief(id)].filter(Boolean).join(" ");
const briefs = (ids: string | string[]) => [ids].flat().map(brief).join(", ");
const bullets = (entries: string[]) => entries.map((entry) => `- ${entry}`).join("\n");

const SHOWN_AS: Record<string, (value: never) => string> = {
  ...Object.fromEntries(
    ["owner", "dependsOn", "epic", "goal", "parent", "ticket", "requirement", "requirements"].map((name) => [
      name,
      briefs,
    ]),
  ),
  author: who,
  createdAt: when,
  deletedAt: when,
  criteria: bullets,
  verdict: ({ by, passed, at }: TicketVerdict) => `${passed ? "passed" : "sent back"} by ${by}, ${when(at)}`,
  progress: ({ done, total }: Progress) => `${done} of ${total} done`,
  tests: ({ passed, failed, total }: Coverage) =>
    total === 0 ? "none" : `${passed} of ${total} pass${failed > 0 ? `, ${failed} fail` : ""}`,
  testCases: (all: TestCase[]) =>
    bullets(all.map(({ id, title, result }) => `${brief(id)} ${title} (${result ?? "not run"})`)),
  proposal: (proposal: Proposal) =>
    `${brief(proposal.id)} waits for a person: ${Object.keys(proposal.fields).join(", ")}`,
};

function shown(name: string, value: unknown): string {
  if (value == null || value === false) return "";
  if (SHOWN_AS[name]) return SHOWN_AS[name](value as never);
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "object") return Object.keys(value).length > 0 ? JSON.stringify(value) : "";
  return value === true ? "yes" : String(value);
}

const labelOf = (name: string) =>
  name.replace(/At$/, "").replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

const LONG = ["description", "text", "reason", "rationale", "criteria", "testCases"];

export function itemDetails({
  id,
  title,
  author,
  createdAt,
  rank: _rank,
  conflict: _conflict,
  ...rest
}: Fields) {
  const all = Object.entries({ id, title, ...rest, author, createdAt }).map(([name, value]) => ({
    name,
    text: shown(name, value),
  }));
  const short = all.filter(({ name }) => !LONG.includes(name)).map(({ name, text }) => [labelOf(name), text]);
  const long = LONG.flatMap((name) => all.filter((field) => field.name === name && field.text)).map(
    ({ name, text }) => (name === "description" || name === "text" ? text : `${labelOf(name)}:\n${text}`),
  );
  return [fields(Object.fromEntries(short)), ...long].join("\n\n");
}

const COLUMNS: Record<Kind, string[]> = {
  ticket: ["status", "priority", "owner", "title"],
  goal: ["status", "progress", "parent", "title"],
  epic: ["title"],
  requirement: ["key", "status", "tests", "title"],
  testCase: ["result", "ticket", "title"],
  decision: ["kind", "scope", "ticket", "title"],
  comment: ["ticket", "author", "text"],
};

export const itemList = (kind: Kind, isFiltered: boolean) => (items: Fields[]) =>
  table(
    ["id", ...COLUMNS[kind]].map((name) => name.toUpperCase()),
    items.map((item) => [
      brief(String(item.id)),
      ...COLUMNS[kind].map((name) => headline(shown(name, item[name]), 500)),
    ]),
    isFiltered
      ? `No ${KIND_NAMES[kind]} matches.`
      : `No ${KIND_NAMES[kind]}s. Add one with "muster ${KIND_NAMES[kind].replace(" ", "-")} add".`,
  );

export const dependencyList = (links: EpicDependency[]) =>
  table(
    ["ID", "WAITS FOR"],
    links.map(({ source, target }) => [brief(source), brief(target)]),
    "No epic has a dependency.",
  );

function describeChange({ before, after }: HistoryEntry) {
  if (!before) return "created";
  if ("deletedAt" in after) return after.deletedAt ? "deleted" : "restored";
  const value = (name: string, of: Fields) => headline(shown(name, of[name]), 40) || "none";
  const names = Object.keys(after).filter((name) => name !== "rank" && name !== "ownerPid");
  return (
    names.map((name) => `${labelOf(name)}: ${value(name, before)} → ${value(name, after)}`).join("; ") ||
    "reordered"
  );
}

export const historyList = (entries: HistoryEntry[]) =>
  table(
    ["WHEN", "WHO", "CHANGE"],
    entries.map((entry) => [
      when(entry.at),
      who({ kind: entry.actorKind, id: entry.actorId }),
      describeChange(entry),
    ]),
    "No changes.",
  );

export const proposalList = (proposals: Proposal[]) =>
  table(
    ["ID", "STATE", "ITEM", "WHAT"],
    proposals.map((proposal) => [
      brief(proposal.id),
      proposal.state,
      brief(proposal.item),
      describeProposal(proposal),
    ]),
    "No proposal waits for you.",
  );

export function proposalDetails(proposal: Proposal & { now: Fields }) {
  const { id, state, item, ticket, author, createdAt, reason, now } = proposal;
  const sides = Object.entries(proposal.fields).flatMap(([name, value]) => [
    ...(item ? [`${labelOf(name)}, now:\n${shown(name, now[name]) || "none"}`] : []),
    `${labelOf(name)}, proposed:\n${shown(name, value) || "none"}`,
  ]);
  const head = itemDetails({
    id,
    title: describeProposal(proposal),
    state,
    item,
    ticket,
    author,
    createdAt,
    reason,
  });
  return [head, ...sides].join("\n\n");
}
