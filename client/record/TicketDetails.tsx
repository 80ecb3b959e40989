import Play from "lucide-solid/icons/play";
import { createMemo, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { TicketCard } from "../../shared/ticket.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { isClosed } from "../board/filters.ts";
import { openRun } from "../combos/RunDialog.tsx";
import { Keys } from "../commands/Keys.tsx";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { Problem } from "../ui/action.tsx";
import { Comments } from "./Comments.tsx";
import { DecisionEntry, openNewDecision } from "./Decision.tsx";
import { Dependencies } from "./Dependencies.tsx";
import { Description, Extra, Lines, Section, type Subject, Title } from "./fields.tsx";
import { idsOf, Links, requirementLine } from "./links.tsx";
import { Proposals } from "./Proposals.tsx";
import { Standing } from "./Standing.tsx";
import { TestCases } from "./sections.tsx";
import { TicketProperties } from "./TicketProperties.tsx";
import { Work } from "./Work.tsx";

export function TicketDetails(props: { of: Subject; item: TicketCard }) {
  const project = useProject();
  const { id } = props.of;
  const context = createFetched(
    () => [project.tickets.revision(id), project.requirements.all()],
    () => answerOf(routes.tickets[":id"].context.$get({ param: project.at(id) })),
  );
  // The live row is newer than the answer, and also has the edits that are on their way.
  const ticket = createMemo(() => {
    const whole = context.value();
    return whole && { ...whole, ...props.item };
  });
  const of: Subject = {
    id,
    async save(fields, base) {
      const saved = (await props.of.save(fields, base)) as typeof fields;
      const kept = Object.fromEntries(Object.keys(fields).map((field) => [field, saved[field]]));
      context.amend(kept);
    },
  };
  const decisions = createMemo(() => {
    const all = project.decisions.all();
    return idsOf([
      ...all.filter(({ ticket }) => ticket === id),
      ...all.filter(({ ticket, scope }) => ticket !== id && scope === "project"),
    ]);
  });

  return (
    <>
      <Title of={of} value={props.item.title} />
      <Standing ticket={props.item} />
      <Show when={!props.item.owner && !isClosed(props.item)}>
        <div class="line">
          <button type="button" class="button" onClick={() => openLaunch({ ticket: id })}>
            <Play /> Start an agent… <Keys of="board.launch" />
          </button>
          <button type="button" class="button" onClick={() => openRun({ ticket: id })}>
            Run a combo… <Keys of="board.run" />
          </button>
        </div>
      </Show>
      <Proposals on={id} current={ticket()} />
      <TicketProperties of={of} ticket={props.item} />
      <Problem>{context.error()}</Problem>
      <Show when={ticket()}>
        {(ticket) => (
          <>
            <Description of={of} value={ticket().description} />
            <Lines
              of={of}
              name="Acceptance criteria"
              field="criteria"
              noun="criterion"
              value={ticket().criteria}
            />
            <Lines
              of={of}
              name="Paths it owns"
              field="paths"
              noun="path"
              hint="Add a file, folder or glob"
              value={ticket().paths}
            />
            <Dependencies id={id} />
            <TestCases of="ticket" id={id} />
            <Show when={ticket().requirements.length > 0}>
              <Section name="Requirements that apply">
                <Links ids={idsOf(ticket().requirements)} from={project.requirements}>
                  {requirementLine}
                </Links>
              </Section>
            </Show>
            <Section
              name="Decisions and rejected approaches"
              add={{ label: "Add a decision", act: () => openNewDecision(id) }}
            >
              <Links ids={decisions()} from={project.decisions}>
                {(decision) => <DecisionEntry decision={decision()} />}
              </Links>
            </Section>
            <Work ticket={id} />
            <Comments ticket={id} comments={ticket().comments} />
            <Extra fields={ticket().extra} />
          </>
        )}
      </Show>
    </>
  );
}
