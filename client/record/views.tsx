import CornerDownRight from "lucide-solid/icons/corner-down-right";
import { createMemo, type JSX, Show } from "solid-js";
import { capitalized, counted, headline } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { Keys } from "../commands/Keys.tsx";
import { hintOf, pressedBy } from "../commands/keymap.ts";
import { AddField } from "../ui/AddField.tsx";
import { Checkbox } from "../ui/Field.tsx";
import { useAddress } from "./address.ts";
import { createItem } from "./changes.ts";
import { DecisionEntry, openNewDecision } from "./Decision.tsx";
import { goalTree } from "./goals.ts";
import { ItemList } from "./ItemList.tsx";
import { PriorityMark } from "./icons.tsx";
import { idsOf } from "./links.tsx";
import { Coverage, EpicProgress, GoalProgress, lacksProof, Verified } from "./Progress.tsx";
import { ToDecide } from "./Standing.tsx";

function Toolbar(props: { kind: "goal" | "epic" | "requirement"; children?: JSX.Element }) {
  const project = useProject();
  const label = () => `Add ${props.kind === "epic" ? "an" : "a"} ${props.kind}`;
  return (
    <div class="toolbar">
      <AddField
        label={label()}
        placeholder={`${label()}  ${hintOf("board.add") ?? ""}`}
        shortcut="board.add"
        draft={`${project.id}/new/${props.kind}`}
        onAdd={(title) => createItem(project, props.kind, { title })}
      />
      {props.children}
    </div>
  );
}

function Name(props: { item: { id: string; title: string }; detail: string }) {
  const address = useAddress();
  return (
    <>
      <a class="grow clip cover" href={address.href(props.item.id)} data-item={props.item.id}>
        {props.item.title} <span class="dim">{headline(props.detail)}</span>
      </a>
      <ToDecide on={props.item.id} />
    </>
  );
}

const Unless = (props: { usual: string; status: string }) => (
  <Show when={props.status !== props.usual}>
    <span class="tag">{capitalized(props.status)}</span>
  </Show>
);

export function Goals() {
  const project = useProject();
  const depths = createMemo(
    () => new Map(goalTree(project.goals.all()).map(({ goal, depth }) => [goal.id, depth])),
  );
  const empty = {
    title: "No goals yet",
    text: "A goal says what the work is for, and how to tell that it is reached. Agents get it with each of its tickets.",
  };
  return (
    <>
      <Toolbar kind="goal" />
      <ItemList label="Goals" ids={[...depths().keys()]} get={project.goals.get} empty={empty}>
        {(goal) => (
          <>
            <Show when={depths().get(goal().id)}>
              {(depth) => (
                <CornerDownRight class="dim" style={{ "margin-left": `${(depth() - 1) * 22}px` }} />
              )}
            </Show>
            <Name item={goal()} detail={goal().criteria.join(" · ")} />
            <PriorityMark priority={goal().priority} />
            <Unless usual="active" status={goal().status} />
            <GoalProgress goal={goal().id} />
          </>
        )}
      </ItemList>
    </>
  );
}

export function Epics() {
  const project = useProject();
  const empty = {
    title: "No epics yet",
    text: "An epic groups tickets, and can be a swimlane on the board.",
  };
  return (
    <>
      <Toolbar kind="epic" />
      <ItemList label="Epics" ids={idsOf(project.epics.all())} get={project.epics.get} empty={empty}>
        {(epic) => (
          <>
            <Name item={epic()} detail={epic().description} />
            <EpicProgress epic={epic().id} />
          </>
        )}
      </ItemList>
    </>
  );
}

export function Requirements() {
  const project = useProject();
  const address = useAddress();
  const isNarrowed = () => address.query().has("unproven");
  const shown = () =>
    project.requirements.all().filter((requirement) => !isNarrowed() || lacksProof(project, requirement));
  const empty = () =>
    project.requirements.all().length > 0
      ? { title: "Nothing lacks proof", text: "Every requirement has a passing test case." }
      : {
          title: "No requirements yet",
          text: "A requirement is something that must stay true. Agents get the ones that apply to their ticket, and test cases prove them.",
        };
  return (
    <>
      <Toolbar kind="requirement">
        <output class="grow clip dim summary">
          <Verified />
        </output>
        <Checkbox
          value={isNarrowed()}
          onChange={(only) => address.set({ unproven: only ? "yes" : undefined })}
        >
          <span class="dim">Only those with no passing test case</span>
        </Checkbox>
      </Toolbar>
      <ItemList label="Requirements" ids={idsOf(shown())} get={project.requirements.get} empty={empty()}>
        {(requirement) => (
          <>
            <span class="id key clip">{requirement().key}</span>
            <Name item={requirement()} detail={requirement().paths.join(", ")} />
            <PriorityMark priority={requirement().priority} />
            <Unless usual="active" status={requirement().status} />
            <Coverage requirement={requirement()} />
          </>
        )}
      </ItemList>
    </>
  );
}

export function Decisions() {
  const project = useProject();
  const address = useAddress();
  const showsAll = () => address.query().has("all");
  const shown = () => project.decisions.all().filter(({ scope }) => showsAll() || scope === "project");
  const hidden = () => project.decisions.all().length - shown().length;
  const empty = () => ({
    title: "No decisions for the whole project",
    text:
      hidden() > 0
        ? `Tick "Also those of single tickets" to see ${counted(hidden(), "other decision")}.`
        : "Write down what was decided, and what was tried and rejected. Every agent that starts from a ticket gets them.",
  });
  return (
    <>
      <div class="toolbar">
        <button type="button" class="button" {...pressedBy("board.add")} onClick={() => openNewDecision()}>
          New decision <Keys of="board.add" />
        </button>
        <span class="grow" />
        <Checkbox value={showsAll()} onChange={(all) => address.set({ all: all ? "yes" : undefined })}>
          <span class="dim">Also those of single tickets</span>
        </Checkbox>
      </div>
      <ItemList label="Decisions" ids={idsOf(shown()).reverse()} get={project.decisions.get} empty={empty()}>
        {(decision) => <DecisionEntry decision={decision()} />}
      </ItemList>
    </>
  );
}
