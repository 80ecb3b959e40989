import Ban from "lucide-solid/icons/ban";
import Signpost from "lucide-solid/icons/signpost";
import { Show } from "solid-js";
import { createStore } from "solid-js/store";
import type { Decision } from "../../shared/record.ts";
import { useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Select, TextArea, TextField } from "../ui/Field.tsx";
import { showError } from "../ui/toasts.tsx";
import { useAddress } from "./address.ts";
import { createItem, makeRequirement } from "./changes.ts";
import { nameOf } from "./kinds.ts";

export const KINDS: [Decision["kind"], string][] = [
  ["decided", "Decided"],
  ["rejected", "Rejected approach"],
];
const SCOPES: [Decision["scope"], string][] = [
  ["ticket", "This ticket"],
  ["project", "Whole project"],
];

const NO_TICKET = "No ticket yet";

/** An answer in a run has no ticket until a wave gives it one. */
export const scopesOf = ({ ticket, scope }: Decision): typeof SCOPES =>
  ticket || scope === "project" ? SCOPES : SCOPES.with(0, ["ticket", NO_TICKET]);

/** One click makes a requirement of a decision; after that, this leads to it. */
export function Require(props: { decision: Decision }) {
  const project = useProject();
  const address = useAddress();
  return (
    <Show
      when={project.requirements.get(props.decision.requirement)}
      fallback={
        <button
          type="button"
          class="button small"
          onClick={() => makeRequirement(project, props.decision.id).catch(showError)}
        >
          Make a requirement
        </button>
      }
    >
      {(requirement) => (
        <a class="link" href={address.href(requirement().id)}>
          Required by {requirement().key}
        </a>
      )}
    </Show>
  );
}

export function DecisionEntry(props: { decision: Decision }) {
  const project = useProject();
  const address = useAddress();
  const isRejected = () => props.decision.kind === "rejected";
  const scope = () => {
    if (props.decision.scope === "project") return "Whole project";
    if (!props.decision.ticket) return NO_TICKET;
    return props.decision.ticket === address.opened()
      ? "This ticket"
      : project.tickets.get(props.decision.ticket)?.title;
  };
  return (
    <div class="decision">
      <Show when={isRejected()} fallback={<Signpost class="dim" />}>
        <Ban class="dim" />
      </Show>
      <a href={address.href(props.decision.id)} data-item={props.decision.id}>
        <span class="dim">{isRejected() ? "Rejected" : "Decided"}: </span>
        {props.decision.title}
      </a>
      <p class="dim">{props.decision.reason}</p>
      <div class="line">
        <span class="tag clip">{scope()}</span>
        <span class="grow clip dim">{nameOf(project, props.decision.author)}</span>
        <Require decision={props.decision} />
      </div>
    </div>
  );
}

const BLANK = { title: "", reason: "", kind: "decided", scope: "ticket" } as const;
// It outlives the dialog, so that a stray Esc loses nothing.
const [draft, setDraft] = createStore<Pick<Decision, keyof typeof BLANK>>({ ...BLANK });

export const openNewDecision = (ticket?: string) =>
  openDialog((close) => <NewDecision ticket={ticket} onClose={close} />);

function NewDecision(props: { ticket?: string; onClose(): void }) {
  const project = useProject();
  const options = <Id,>(pairs: [Id, string][]) => pairs.map(([id, label]) => ({ id, label }));

  async function add() {
    await createItem(project, "decision", {
      ...draft,
      ticket: props.ticket,
      scope: props.ticket ? draft.scope : "project",
    });
    setDraft(BLANK);
  }

  return (
    <Dialog title="New decision" submit="Add" onSubmit={add} onClose={props.onClose}>
      <TextField
        label="Title"
        placeholder="What was decided, or tried and rejected"
        value={draft.title}
        onChange={(title) => setDraft({ title })}
        required
        autofocus
      />
      <TextArea
        label="Reason"
        placeholder="Why. The next agent reads this before it starts."
        rows={4}
        value={draft.reason}
        onChange={(reason) => setDraft({ reason })}
        required
      />
      <div class="fields">
        <Select
          label="Kind"
          options={options(KINDS)}
          value={draft.kind}
          onChange={(kind) => setDraft({ kind })}
        />
        <Select
          label="Scope"
          options={options(SCOPES)}
          value={props.ticket ? draft.scope : "project"}
          disabled={!props.ticket}
          onChange={(scope) => setDraft({ scope })}
        />
      </div>
    </Dialog>
  );
}
