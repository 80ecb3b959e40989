import { createMemo, type JSX, Show } from "solid-js";
import {
  type Decision,
  type Epic,
  type Goal,
  GoalStatus,
  type Requirement,
  RequirementStatus,
  type TestCase,
} from "../../shared/record.ts";
import { capitalized } from "../../shared/text.ts";
import { Priority } from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { AddField } from "../ui/AddField.tsx";
import { openPicker } from "../ui/Picker.tsx";
import { useAddress } from "./address.ts";
import { createItem, createTicket } from "./changes.ts";
import { KINDS, Require, scopesOf } from "./Decision.tsx";
import { Dependencies } from "./Dependencies.tsx";
import {
  Description,
  Extra,
  Lines,
  Named,
  OneOf,
  Property,
  Row,
  Section,
  type Subject,
  Text,
  Title,
} from "./fields.tsx";
import { lineageOf } from "./goals.ts";
import { ItemLink, idsOf, Links, RESULTS, ticketLine } from "./links.tsx";
import { Coverage, EpicProgress, GoalProgress } from "./Progress.tsx";
import { Proposals } from "./Proposals.tsx";
import { ticketChoice } from "./pickers.tsx";
import { LinkedRequirements, TestCases } from "./sections.tsx";

type Props<Item> = { of: Subject; item: Item };

const named = (values: readonly string[]) =>
  values.map((value): [string, string] => [value, capitalized(value)]);

const Head = (props: Props<{ title: string }> & { children?: JSX.Element }) => (
  <>
    <Title of={props.of} value={props.item.title} />
    {props.children}
    <Proposals on={props.of.id} />
  </>
);

const StatusAndPriority = (props: Props<Goal | Requirement> & { statuses: readonly string[] }) => (
  <>
    <OneOf
      of={props.of}
      name="Status"
      field="status"
      value={props.item.status}
      options={named(props.statuses)}
    />
    <OneOf
      of={props.of}
      name="Priority"
      field="priority"
      value={props.item.priority}
      options={named(Priority.options.toReversed())}
    />
  </>
);

function Tickets(props: { by: "goal" | "epic"; id: string }) {
  const project = useProject();
  const address = useAddress();
  const ids = createMemo(() =>
    idsOf(project.tickets.all().filter((ticket) => ticket[props.by] === props.id)),
  );
  return (
    <Section
      name="Tickets"
      note={
        <a class="link" href={address.hrefOfBoard({ [props.by]: props.id })}>
          Show on the board
        </a>
      }
    >
      <Links ids={ids()} from={project.tickets}>
        {ticketLine}
      </Links>
      <AddField
        label="Add a ticket"
        draft={`${props.id}/new/ticket`}
        onAdd={(title) => createTicket(project, { title, [props.by]: props.id })}
      />
    </Section>
  );
}

function OnTicket(props: Props<TestCase | Decision>) {
  const project = useProject();
  const set = (ticket: string | null) => () => props.of.save({ ticket });
  const choices = () => [
    { label: "No ticket", act: set(null) },
    ...project.tickets.all().map((ticket) => ticketChoice(ticket, set(ticket.id))),
  ];
  return (
    <Property name="Ticket" onPick={(anchor) => openPicker({ title: "Ticket", choices: choices(), anchor })}>
      <Named>{project.tickets.get(props.item.ticket)?.title}</Named>
    </Property>
  );
}

export function GoalDetails(props: Props<Goal>) {
  const project = useProject();
  const { id } = props.of;
  const parents = () =>
    project.goals
      .all()
      .filter((goal) => !lineageOf(project, goal.id).includes(id))
      .map((goal): [string | null, string] => [goal.id, goal.title]);
  return (
    <>
      <Head {...props}>
        <GoalProgress goal={id} />
      </Head>
      <div class="properties">
        <StatusAndPriority {...props} statuses={GoalStatus.options} />
        <OneOf
          of={props.of}
          name="Part of"
          field="parent"
          value={props.item.parent}
          options={[[null, "None"], ...parents()]}
        />
      </div>
      <Description of={props.of} value={props.item.description} />
      <Lines
        of={props.of}
        name="Success criteria"
        field="criteria"
        noun="criterion"
        value={props.item.criteria}
      />
      <Section name="Sub-goals">
        <Links ids={idsOf(project.goals.all().filter(({ parent }) => parent === id))} from={project.goals}>
          {(goal) => (
            <>
              <ItemLink item={goal()} />
              <GoalProgress goal={goal().id} />
            </>
          )}
        </Links>
        <AddField
          label="Add a sub-goal"
          draft={`${id}/new/goal`}
          onAdd={(title) => createItem(project, "goal", { title, parent: id })}
        />
      </Section>
      <LinkedRequirements of={props.of} ids={props.item.requirements} />
      <Tickets by="goal" id={id} />
      <Extra fields={props.item.extra} />
    </>
  );
}

export const EpicDetails = (props: Props<Epic>) => (
  <>
    <Head {...props}>
      <EpicProgress epic={props.of.id} />
    </Head>
    <Description of={props.of} value={props.item.description} />
    <Dependencies id={props.of.id} />
    <Tickets by="epic" id={props.of.id} />
    <Extra fields={props.item.extra} />
  </>
);

export const RequirementDetails = (props: Props<Requirement>) => (
  <>
    <Head {...props}>
      <Coverage requirement={props.item} />
    </Head>
    <div class="properties">
      <StatusAndPriority {...props} statuses={RequirementStatus.options} />
      <Row name="Key">
        <Text of={props.of} field="key" value={props.item.key} />
      </Row>
    </div>
    <Description of={props.of} value={props.item.description} />
    <Section name="Rationale">
      <Text
        of={props.of}
        field="rationale"
        value={props.item.rationale}
        placeholder="Say why it is needed"
        isLong
      />
    </Section>
    <Lines
      of={props.of}
      name="Acceptance criteria"
      field="criteria"
      noun="criterion"
      value={props.item.criteria}
    />
    <Lines
      of={props.of}
      name="Paths it applies to"
      field="paths"
      noun="path"
      hint="Add a path. With none, it applies to every ticket."
      value={props.item.paths}
    />
    <TestCases of="requirement" id={props.of.id} />
    <Extra fields={props.item.extra} />
  </>
);

function ToTicket(props: { id: string | null }) {
  const project = useProject();
  return (
    <Show when={props.id}>
      {(id) => (
        <Section name="Made on">
          <Links ids={[id()]} from={project.tickets}>
            {ticketLine}
          </Links>
        </Section>
      )}
    </Show>
  );
}

export const TestCaseDetails = (props: Props<TestCase>) => (
  <>
    <Head {...props} />
    <div class="properties">
      <OneOf
        of={props.of}
        name="Result"
        field="result"
        value={props.item.result}
        options={RESULTS.map(([result, { word }]) => [result, word])}
      />
      <OnTicket {...props} />
    </div>
    <Description of={props.of} value={props.item.description} />
    <LinkedRequirements of={props.of} ids={props.item.requirements} />
  </>
);

export const DecisionDetails = (props: Props<Decision>) => (
  <>
    <Head {...props}>
      <div class="line">
        <Require decision={props.item} />
      </div>
    </Head>
    <div class="properties">
      <OneOf of={props.of} name="Kind" field="kind" value={props.item.kind} options={KINDS} />
      <OneOf
        of={props.of}
        name="Scope"
        field="scope"
        value={props.item.scope}
        options={scopesOf(props.item)}
      />
    </div>
    <Section name="Reason">
      <Text of={props.of} field="reason" value={props.item.reason} isLong />
    </Section>
    <ToTicket id={props.item.ticket} />
  </>
);
