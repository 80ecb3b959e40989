import { addTo } from "../../shared/collections.ts";
import { goalProgress } from "../../shared/progress.ts";
import type { Decision, TestCase } from "../../shared/record.ts";
import { shortId, utcDayOf, withoutControls } from "../../shared/text.ts";
import { PRIORITY_LABELS, STATUS_LABELS, TicketStatus } from "../../shared/ticket.ts";
import type { Db } from "../store/database.ts";
import { asList } from "./incoming.ts";
import type { Item } from "./items.ts";
import { epicDependenciesOf, inBoardOrder, liveItemsOf } from "./queries.ts";

type Block = string | false | null | undefined;

/** A title or name is plain text, whatever marks it holds. */
const plain = (text: string) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~&]/g, "\\$&");
/** In a quote, a description's own headings and open code fences cannot swallow what follows. */
const quote = (text: string) => (text.trim() ? text.trim().replace(/^/gm, "> ").replace(/^> $/gm, ">") : "");

const blocks = (...all: (Block | Block[])[]) => all.flat().filter(Boolean).join("\n\n");
const section = (heading: string, parts: string[]) => parts.length > 0 && blocks(heading, parts);
const list = (heading: string, entries: string[]) =>
  entries.length > 0 && blocks(`**${heading}**`, asList(entries));
const facts = (all: Record<string, Block>) =>
  asList(Object.entries(all).flatMap(([name, value]) => (value ? `${plain(name)}: ${plain(value)}` : [])));

const describeDecision = ({ kind, title, reason }: Decision) =>
  `${kind === "rejected" ? "Rejected" : "Decided"}: ${plain(title)}\n\n${quote(reason)}`;
const describeTest = ({ title, result, description }: TestCase) =>
  blocks(`${plain(title)} (${result ?? "not run"})`, quote(description));

function groupsOf<Row>(rows: Row[], keysOf: (row: Row) => string[] | string | null) {
  const groups = new Map<string | null, Row[]>();
  for (const row of rows) for (const key of [keysOf(row)].flat()) addTo(groups, key, row);
  return (key: string | null) => groups.get(key) ?? [];
}

/** For reading: the record as it stands, without its history and what is deleted. */
export function writeMarkdown(db: Db, project: string) {
  const oldestFirst = <Kind extends keyof Item>(kind: Kind) =>
    liveItemsOf(db, kind).sort((a, b) => a.createdAt - b.createdAt);
  const [goals, epics, tickets] = [oldestFirst("goal"), oldestFirst("epic"), oldestFirst("ticket")];
  const [requirements, testCases, decisions] = [
    oldestFirst("requirement"),
    oldestFirst("testCase"),
    oldestFirst("decision"),
  ];
  const titles = new Map(
    [...goals, ...epics, ...tickets, ...requirements].map(({ id, title }) => [id, title]),
  );
  const titleOf = (id: string | null) => id && titles.get(id);
  const titlesOf = (ids: string[]) => ids.flatMap((id) => titles.get(id) ?? []).join("; ");
  const progress = goalProgress(goals, tickets);
  const testsOf = groupsOf(testCases, (test) => [test.ticket ?? "", ...test.requirements]);
  const decisionsOf = groupsOf(decisions, ({ scope, ticket }) => (scope === "project" ? null : ticket));
  const commentsOf = groupsOf(oldestFirst("comment"), ({ ticket }) => ticket);
  const linksOf = groupsOf(epicDependenciesOf(db), ({ source }) => source);
  const awaitedBy = (id: string) => linksOf(id).map(({ target }) => target);

  const goalText = (goal: Item["goal"]) =>
    blocks(
      `### ${plain(goal.title)}`,
      facts({
        Status: goal.status,
        Progress: `${progress.get(goal.id)?.done} of ${progress.get(goal.id)?.total} tickets done`,
        "Part of": titleOf(goal.parent),
        Requirements: titlesOf(goal.requirements),
      }),
      quote(goal.description),
      list("Success criteria", goal.criteria),
    );
  const epicText = ({ id, title, description }: Item["epic"]) =>
    blocks(`### ${plain(title)}`, facts({ "Depends on": titlesOf(awaitedBy(id)) }), quote(description));
  const requirementText = (requirement: Item["requirement"]) =>
    blocks(
      `### ${plain(`${requirement.key}: ${requirement.title}`)}`,
      facts({
        Status: requirement.status,
        Priority: PRIORITY_LABELS[requirement.priority],
        Paths: requirement.paths.join(", "),
        Why: requirement.rationale,
      }),
      quote(requirement.description),
      list("Criteria", requirement.criteria),
      list(
        "Test cases",
        testsOf(requirement.id).map((test) => describeTest({ ...test, description: "" })),
      ),
    );
  const ticketText = (ticket: Item["ticket"]) =>
    blocks(
      `### ${plain(ticket.title)} (${shortId(ticket.id)})`,
      facts({
        Priority: PRIORITY_LABELS[ticket.priority],
        Labels: ticket.labels.join(", "),
        Assignee: ticket.assignee,
        Due: ticket.dueDate,
        Issue: ticket.issue,
        Epic: titleOf(ticket.epic),
        Goal: titleOf(ticket.goal),
        "Depends on": titlesOf([...ticket.dependsOn, ...awaitedBy(ticket.id)]),
        Paths: ticket.paths.join(", "),
        Verdict:
          ticket.verdict && `${ticket.verdict.passed ? "passed" : "sent back"} by ${ticket.verdict.by}`,
      }),
      quote(ticket.description),
      list("Criteria", ticket.criteria),
      list("Test cases", testsOf(ticket.id).map(describeTest)),
      list("Decisions", decisionsOf(ticket.id).map(describeDecision)),
      list(
        "Comments",
        commentsOf(ticket.id).map(
          ({ author, createdAt, text }) => `${utcDayOf(createdAt)}, ${author.kind}\n\n${quote(text)}`,
        ),
      ),
    );

  const text = blocks(
    `# ${plain(project)}`,
    section("## Goals", goals.map(goalText)),
    section("## Epics", epics.map(epicText)),
    TicketStatus.options.map((status) =>
      section(`## ${STATUS_LABELS[status]}`, inBoardOrder(tickets, [status]).map(ticketText)),
    ),
    section("## Requirements", requirements.map(requirementText)),
    section(
      "## Other test cases",
      testsOf("").map((test) => asList([describeTest(test)])),
    ),
    section(
      "## Project decisions",
      decisionsOf(null).map((decision) => asList([describeDecision(decision)])),
    ),
  );
  return `${withoutControls(text)}\n`;
}
