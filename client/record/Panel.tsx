import Trash from "lucide-solid/icons/trash";
import Workflow from "lucide-solid/icons/workflow";
import X from "lucide-solid/icons/x";
import { type Component, createEffect, createMemo, Match, on, onMount, Show, Switch } from "solid-js";
import { Dynamic } from "solid-js/web";
import { KIND_NAMES } from "../../shared/record.ts";
import { capitalized, shortId } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { hintOf } from "../commands/keymap.ts";
import { isFocusFree } from "../ui/focus.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import { useAddress } from "./address.ts";
import { change, deleteWithUndo, setDeleted } from "./changes.ts";
import {
  DecisionDetails,
  EpicDetails,
  GoalDetails,
  RequirementDetails,
  TestCaseDetails,
} from "./details.tsx";
import type { Subject } from "./fields.tsx";
import { History } from "./History.tsx";
import { type Kind, kindOf, rowsOf, type Titled, titleOf } from "./kinds.ts";
import { ProposalCard } from "./Proposals.tsx";
import { TicketDetails } from "./TicketDetails.tsx";

const DETAILS = {
  ticket: TicketDetails,
  goal: GoalDetails,
  epic: EpicDetails,
  requirement: RequirementDetails,
  testCase: TestCaseDetails,
  decision: DecisionDetails,
} satisfies Record<Kind, unknown>;

/** The side panel for any item of the record. */
export function Panel(props: { id: string }) {
  let panel!: HTMLElement;
  const project = useProject();
  const address = useAddress();
  const id = createMemo(() => props.id);
  const kind = createMemo(() => kindOf(project, id()));
  const noun = () => {
    const known = kind();
    return known ? capitalized(KIND_NAMES[known]) : project.proposals.get(id()) ? "Proposal" : "Item";
  };

  nameView(() => titleOf(project, id()));
  onMount(() => panel.focus());
  createEffect(
    on(id, () => {
      panel.scrollTo(0, 0);
      if (isFocusFree()) panel.focus();
    }),
  );

  function remove(known: Kind) {
    deleteWithUndo(project, known, [id()]).catch(showError);
    address.open(undefined);
  }

  return (
    <aside ref={panel} class="panel stack" aria-label={noun()} tabindex={-1}>
      <header class="line">
        <span class="dim">{noun()}</span>
        <span class="id grow" title={id()}>
          {shortId(id())}
        </span>
        <Show when={kind() === "ticket" && address.view() !== "graph"}>
          <IconButton label="Show in the graph" onClick={() => address.set({ view: "graph" })}>
            <Workflow />
          </IconButton>
        </Show>
        <Show when={kind()}>
          {(known) => (
            <IconButton label="Delete" onClick={() => remove(known())}>
              <Trash />
            </IconButton>
          )}
        </Show>
        <IconButton label="Close" keys={hintOf("page.back")} onClick={() => address.open(undefined)}>
          <X />
        </IconButton>
      </header>
      <Show when={id()} keyed>
        {(id) => (
          <Switch
            fallback={
              <p class="dim">
                Nothing in this project has this id. If it was deleted, it is under{" "}
                <a class="link" href={address.hrefOfView("deleted")}>
                  Deleted
                </a>
                .
              </p>
            }
          >
            <Match when={kindOf(project, id)}>{(known) => <Item kind={known()} id={id} />}</Match>
            <Match when={project.proposals.get(id)} keyed>
              {(proposal) => <ProposalCard proposal={proposal} />}
            </Match>
          </Switch>
        )}
      </Show>
    </aside>
  );
}

function Item(props: { kind: Kind; id: string }) {
  const project = useProject();
  const { kind, id } = props;
  const of: Subject = { id, save: (fields, base) => change(project, kind, id, fields, base) };
  const details = DETAILS[kind] as unknown as Component<{ of: Subject; item: Titled }>;
  return (
    <Show
      when={rowsOf(project, kind).get(id)}
      fallback={
        <div class="line">
          <span class="grow">This {KIND_NAMES[kind]} is deleted.</span>
          <button
            type="button"
            class="button"
            onClick={() => setDeleted(project, kind, [id], false).catch(showError)}
          >
            Restore
          </button>
        </div>
      }
    >
      {(item) => (
        <>
          <Dynamic component={details} of={of} item={item()} />
          <History kind={kind} id={id} />
        </>
      )}
    </Show>
  );
}
