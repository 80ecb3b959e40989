import * as v from "valibot";
import {
  DecisionKind,
  DecisionScope,
  NewComment,
  NewDecision,
  NewEpic,
  NewGoal,
  NewRequirement,
  NewTestCase,
} from "../../shared/record.ts";
import { Report } from "../../shared/result.ts";
import { IdPrefix, Text, Title } from "../../shared/text.ts";
import { NewTicket, TicketStatus } from "../../shared/ticket.ts";

// Every agent pays for this list in context, so it stays within 24 tools and 12 KB. It loads nothing of the
// record, so that it can be served before the database is open.

const optional = <Entries extends v.ObjectEntries>(entries: Entries) => v.partial(v.object(entries)).entries;

const tool = <Entries extends v.ObjectEntries>(description: string, entries: Entries) => ({
  description,
  input: v.strictObject(entries),
});

const id = IdPrefix;
const cursor = v.optional(v.string());
const reason = v.optional(Text);
/** AuricIDE's tools take one text here. */
const criteria = v.optional(
  v.union([
    v.array(Text),
    v.pipe(
      Text,
      v.transform((text) => [text]),
    ),
  ]),
);

// The names of AuricIDE's parameters are kept, so that agents' habits carry over.
const { title: _title, epic, goal, supervised, ...plainTicket } = NewTicket.entries;
const ticket = { ...plainTicket, epicId: epic, goalId: goal, needsHumanSupervision: supervised };

const { description, priority, status: goalStatus, parent, requirements } = NewGoal.entries;
const goalFields = {
  description,
  successCriteria: criteria,
  status: goalStatus,
  priority,
  parentId: parent,
  requirementIds: requirements,
};

const { key, rationale, status: requirementStatus, paths } = NewRequirement.entries;
const requirement = {
  reqId: key,
  description,
  rationale,
  acceptanceCriteria: criteria,
  status: requirementStatus,
  priority,
  appliesTo: paths,
  reason,
};

const testCase = {
  ticketId: v.optional(id),
  body: description,
  requirementIds: requirements,
  result: NewTestCase.entries.result,
  reason,
};

const End = v.picklist(["ticket", "epic"]);

export const INSTRUCTIONS =
  "The project's shared record. An id may be cut to 4 characters. Lists give 50 at a time: pass nextCursor as cursor. Updates change only the fields given. A part that needs a person comes back as `proposal`, or as `conflict` if someone changed it since you read it; do not retry those.";

export const TOOLS = {
  list_tickets: tool("Lists tickets in board order. query searches their text and comments.", {
    ...optional({ status: TicketStatus, epicId: id, goalId: id, label: Title, query: Title }),
    cursor,
  }),
  get_ticket_context: tool(
    "Gets a ticket with its goals, requirements, test cases, dependencies, decisions, rejected approaches, comments and last handoff. Read it before you work.",
    { ticketId: id },
  ),
  create_ticket: tool(
    "Adds a ticket, by default to the backlog. description is Markdown; paths are the files, folders and globs it owns.",
    { name: Title, ...ticket },
  ),
  update_ticket: tool(
    "Changes the fields given. Set status in_review when your work is ready; only a person sets done. Changed criteria become a proposal: give a reason.",
    { id, ...optional({ name: Title, title: Title }), ...ticket, reason },
  ),
  claim_ticket: tool(
    "Makes you a ticket's only owner and sets it in_progress. Without id: the one you were started on, else the best ready one that nothing blocks, else null.",
    { id: v.optional(id) },
  ),
  report_result: tool(
    "Ends your work as done, blocked (give questions for a person) or failed. The next step and the ticket receive your summary.",
    Report.entries,
  ),
  record_decision: tool(
    "Records a decision, or with kind rejected an approach that failed, for later agents. ticketId defaults to yours. Scope project is a proposal.",
    {
      ...v.pick(NewDecision, ["title", "reason"]).entries,
      ...optional({ kind: DecisionKind, scope: DecisionScope, ticketId: id }),
    },
  ),
  add_comment: tool("Comments on a ticket.", { ticketId: id, text: NewComment.entries.text }),
  submit_request: tool(
    "Hands work that you found outside your ticket to a person, who decides whether and where it is done. Say the problem, the outcome wanted and the evidence.",
    { text: Text },
  ),
  create_dependency: tool("Makes source wait for target. Only a ticket waiting for a ticket is blocked.", {
    sourceId: id,
    targetId: id,
    ...optional({ sourceType: End, targetType: End }),
  }),
  list_epics: tool("Lists epics.", { cursor }),
  create_epic: tool("Adds an epic, which groups tickets. With id, changes that one.", {
    id: v.optional(id),
    name: Title,
    description: NewEpic.entries.description,
  }),
  list_goals: tool("Lists goals with their progress.", {
    status: goalStatus,
    parentId: v.optional(id),
    cursor,
  }),
  create_goal: tool("Adds a goal.", { name: Title, ...goalFields }),
  update_goal: tool("Changes a goal. All but name, description and priority is a proposal.", {
    id,
    name: v.optional(Title),
    ...goalFields,
    reason,
  }),
  get_goal: tool("Gets a goal with its progress.", { id }),
  list_requirements: tool("Lists requirements with counts of their test cases.", {
    status: requirementStatus,
    cursor,
  }),
  get_requirement: tool("Gets a requirement, by id or reqId, with its test cases.", { id: Title }),
  create_requirement: tool(
    "Proposes a requirement. appliesTo are paths; without any it applies to every ticket.",
    {
      title: Title,
      ...requirement,
    },
  ),
  update_requirement: tool("Proposes a change to a requirement.", {
    id: Title,
    title: v.optional(Title),
    ...requirement,
  }),
  create_test_case: tool("Proposes a test case.", { title: Title, ...testCase }),
  update_test_case: tool("Proposes a change to a test case, such as its result.", {
    id,
    title: v.optional(Title),
    ...testCase,
  }),
  list_records: tool(
    "Lists one kind of item in full, for the project or one ticket. history: who changed what on the item id.",
    {
      kind: v.picklist(["decision", "comment", "testCase", "proposal", "epic", "epicDependency", "history"]),
      ticketId: v.optional(id),
      id: v.optional(Title),
      cursor,
    },
  ),
  read_handoff: tool("Reads all of a handoff that you were given: its result, then its whole output.", {
    id,
    cursor,
  }),
};

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = v.InferOutput<(typeof TOOLS)[Name]["input"]>;
