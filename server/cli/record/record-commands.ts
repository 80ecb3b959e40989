import type { Command } from "commander";
import { MusterError, parse } from "../../../shared/error.ts";
import { isIssueAddress } from "../../../shared/forge.ts";
import { Fields, KIND_NAMES, type Kind, type Unapplied } from "../../../shared/record.ts";
import { counted } from "../../../shared/text.ts";
import { NewTicket } from "../../../shared/ticket.ts";
import type { Db } from "../../store/database.ts";
import type { Writer } from "../../store/history.ts";
import { callOf } from "../call.ts";
import { asKeyword, textOrStdin } from "../input.ts";
import { accessOf } from "../place.ts";
import { addFieldOptions, FIELD_OPTIONS } from "./field-options.ts";
import type * as Actions from "./record-actions.ts";
import {
  dependencyList,
  historyList,
  itemDetails,
  itemList,
  proposalDetails,
  proposalList,
} from "./record-format.ts";

/** Loaded late, so that other commands start without it. */
type RecordActions = typeof Actions;
const loadRecord = () => import("./record-actions.ts");

export const RECORD_GROUPS = {
  ticket: ["ticket", "work on the board"],
  goal: ["goal", "set goals and follow their progress"],
  epic: ["epic", "group tickets"],
  requirement: ["requirement", "keep what must hold, and see what no test proves"],
  testCase: ["test-case", "keep test cases and their results"],
  decision: ["decision", "keep decisions and rejected approaches"],
  comment: ["comment", "comment on tickets"],
  proposal: ["proposal", "accept or reject what agents propose, and settle conflicts"],
} as const;

async function read<T>(
  command: Command,
  query: (record: RecordActions, db: Db) => T,
  forPeople: (value: T) => string,
) {
  const [call, record] = [callOf(command), await loadRecord()];
  const value = await call.withStore(async (store) => {
    await record.endDeadClaims(store);
    return store.read((db) => query(record, db));
  });
  call.print(value, forPeople);
}

async function write<T>(
  command: Command,
  change: (record: RecordActions, writer: Writer) => T,
  forPeople: (value: T) => string,
) {
  const [call, record] = [callOf(command), await loadRecord()];
  const value = await call.withStore((store) => store.write(call.actor, (writer) => change(record, writer)));
  call.print(value, forPeople);
  return value;
}

function failOnConflict({ conflict }: Unapplied) {
  if (!conflict) return;
  throw new MusterError(
    "refused",
    `Someone changed the ${Object.keys(conflict.fields).join(" and ")} first. Yours is kept: see "muster proposal show ${conflict.id}".`,
  );
}

const WHY = ["--why <text>", "inside an agent: the reason for what becomes a proposal"] as const;

async function addIssue(command: Command, fields: Fields) {
  const [call, { addTicket }] = [callOf(command), await import("../../record/issue-tickets.ts")];
  const given = parse(NewTicket, fields, "The ticket");
  call.print(await call.withStore((store) => addTicket(accessOf(call), store, given)), itemDetails);
}

function addCreation(group: Command, kind: Kind) {
  const create = (command: Command, fields: Fields) =>
    write(command, (record, writer) => record.create(writer, kind, fields, command.opts().why), itemDetails);
  if (kind === "comment") {
    group
      .command("add <ticket> <text>")
      .description('comment on a ticket; "-" reads standard input')
      .action(async (ticket: string, text: string, _options, command: Command) => {
        await create(command, { ticket, text: await textOrStdin(text) });
      });
    return;
  }
  const { title: _title, ...options } = FIELD_OPTIONS[kind];
  const add = group
    .command("add <title>")
    .description(
      `add a new ${KIND_NAMES[kind]}${kind === "ticket" ? "; a GitHub or GitLab issue's address makes a linked one" : ""}`,
    );
  const given = addFieldOptions(add, options);
  if (kind !== "ticket") add.option(...WHY);
  add.action(async (title: string) => {
    const fields = { ...(await given()), title };
    // Reading an issue takes the user's login, which is not an agent's to use.
    const isOfIssue = kind === "ticket" && isIssueAddress(title) && callOf(add).actor.kind === "person";
    await (isOfIssue ? addIssue(add, fields) : create(add, fields));
  });
}

function addEditing(group: Command, kind: Kind) {
  const edit = group.command("edit <id>").description("change the fields that are given; a list is replaced");
  const given = addFieldOptions(edit, FIELD_OPTIONS[kind]);
  edit
    .option(
      "--base <file>",
      'the output of an earlier "show --json"; a field changed since then is not overwritten',
    )
    .option(...WHY)
    .action(async (id: string, options: { base?: string; why?: string }) => {
      const { readJson } = await import("../../config/json-file.ts");
      const base = options.base && parse(Fields, readJson(options.base), options.base);
      const fields = { ...(await given()), base };
      failOnConflict(
        await write(
          edit,
          (record, writer) => record.update(writer, kind, id, fields, options.why),
          itemDetails,
        ),
      );
    });

  for (const [verb, deleted] of [
    ["delete", true],
    ["restore", false],
  ] as const) {
    group
      .command(`${verb} <id...>`)
      .description(
        deleted ? 'hide, until "restore" brings it back' : "bring back what was deleted, with its links",
      )
      .action(async (ids: string[], _options, command: Command) => {
        await write(
          command,
          ({ setDeleted }, writer) =>
            ids.map((id) => ({ id: setDeleted(writer, kind, id, deleted), deleted })),
          ({ length }) => `${deleted ? "Deleted" : "Restored"} ${counted(length, KIND_NAMES[kind])}.`,
        );
      });
  }
}

const FILTERS: { [K in Kind]?: string[] } = {
  ticket: ["status", "epic", "goal", "label"],
  goal: ["status"],
  requirement: ["status"],
  testCase: ["ticket"],
  decision: ["ticket", "kind", "scope"],
  comment: ["ticket"],
};

function addReading(group: Command, kind: Kind) {
  const list = group.command("list").description(`list the ${KIND_NAMES[kind]}s`);
  for (const name of FILTERS[kind] ?? []) list.option(`--${name} <${name}>`, `only those with this ${name}`);
  if (kind === "requirement") list.option("--unproven", "only those in force with no passing test case");
  list
    .option("--deleted", "list the deleted ones instead")
    .action((filter: Actions.Filter) =>
      read(
        list,
        (record, db) => record.list(db, kind, filter),
        itemList(kind, Object.keys(filter).length > 0),
      ),
    );

  group
    .command("show <id>")
    .description(`show one ${KIND_NAMES[kind]}`)
    .action((id: string, _options, command: Command) =>
      read(command, (record, db) => record.show(db, kind, id), itemDetails),
    );

  group
    .command("history <id>")
    .description("list who changed what, newest first")
    .action((id: string, _options, command: Command) =>
      read(command, (record, db) => record.historyOfItem(db, kind, id, -1), historyList),
    );
}

function addWaiting(group: Command) {
  group
    .command("depend <id> <on>")
    .description("make it wait for a ticket or an epic; only a ticket that waits for a ticket is blocked")
    .option("--remove", "stop waiting")
    .action(async (id: string, on: string, { remove }: { remove?: boolean }, command: Command) => {
      await write(command, (record, writer) => record.setDependency(writer, id, on, !remove), itemDetails);
    });
}

function addTicketsOwn(ticket: Command) {
  ticket
    .command("move <id> <status>")
    .description("move a ticket to another column")
    .action(async (id: string, status: string, _options, command: Command) => {
      await write(
        command,
        (record, writer) => record.update(writer, "ticket", id, { status: asKeyword(status) }),
        itemDetails,
      );
    });

  ticket
    .command("search <words...>")
    .description("list the tickets whose text or comments hold the start of every word")
    .action((words: string[], _options, command: Command) =>
      read(
        command,
        (record, db) => record.list(db, "ticket", { query: words.join(" ") }),
        itemList("ticket", true),
      ),
    );

  ticket
    .command("context <id>")
    .description("show a ticket with all of the record that applies to it")
    .action(async (id: string, _options, command: Command) => {
      const { contextAsText } = await import("../../agents/briefing.ts");
      await read(command, (record, db) => record.ticketContext(db, id), contextAsText);
    });

  ticket
    .command("claim [id]")
    .description("inside an agent: claim this ticket, or the best ready one")
    .action(async (id: string | undefined, _options, command: Command) => {
      await write(
        command,
        (record, writer) => ({ ticket: record.claimTicket(writer, id) }),
        (claim) => (claim.ticket ? itemDetails(claim.ticket) : "No ticket is ready."),
      );
    });
}

function addProposalCommands(proposal: Command) {
  proposal
    .command("list")
    .description("list the open proposals and conflicts")
    .option("--all", "also the accepted and rejected")
    .action(({ all }: { all?: boolean }, command: Command) =>
      read(
        command,
        (record, db) => (all ? record.listItems(db, "proposal") : record.openProposals(db)),
        proposalList,
      ),
    );

  proposal
    .command("show <id>")
    .description("show what it would change, beside what is there now")
    .action((id: string, _options, command: Command) =>
      read(command, (record, db) => record.showProposal(db, id), proposalDetails),
    );

  proposal
    .command("accept <id>")
    .description("make the change")
    .action(async (id: string, _options, command: Command) => {
      const accepted = await write(
        command,
        (record, writer) => record.acceptProposal(writer, id),
        (one) => proposalList([one]),
      );
      if (accepted.state !== "open") return;
      throw new MusterError(
        "refused",
        `What it would change has been edited since. Compare the two with "muster proposal show ${id}"; accept it again to overwrite that.`,
      );
    });

  proposal
    .command("reject <id>")
    .description("leave the record as it is")
    .action(async (id: string, _options, command: Command) => {
      await write(
        command,
        (record, writer) => record.rejectProposal(writer, id),
        (one) => proposalList([one]),
      );
    });
}

export function addRecordCommands(program: Command) {
  function groupOf(kind: keyof typeof RECORD_GROUPS) {
    const [name, description] = RECORD_GROUPS[kind];
    const group = program.command(name).description(description);
    if (kind !== "proposal") for (const add of [addCreation, addReading, addEditing]) add(group, kind);
    return group;
  }
  const ticket = groupOf("ticket");
  addTicketsOwn(ticket);
  addWaiting(ticket);
  groupOf("goal");
  const epic = groupOf("epic");
  addWaiting(epic);
  epic
    .command("dependencies")
    .description("list the dependencies with an epic at either end")
    .action((_options, command: Command) =>
      read(command, (record, db) => record.listEpicDependencies(db), dependencyList),
    );
  groupOf("requirement");
  groupOf("testCase");
  groupOf("decision")
    .command("require <id>")
    .description("make a requirement of it")
    .action(async (id: string, _options, command: Command) => {
      await write(command, (record, writer) => record.requireDecision(writer, id), itemDetails);
    });
  groupOf("comment");
  addProposalCommands(groupOf("proposal"));
}
