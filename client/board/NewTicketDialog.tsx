import { createStore } from "solid-js/store";
import {
  type NewTicket,
  PRIORITY_LABELS,
  Priority,
  STATUS_LABELS,
  TicketStatus,
} from "../../shared/ticket.ts";
import { useProject } from "../api/project.ts";
import { createTicket } from "../record/changes.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { Select, TextArea, TextField } from "../ui/Field.tsx";
import type { BoardState } from "./board.ts";

const STATUS_OPTIONS = TicketStatus.options.map((id) => ({ id, label: STATUS_LABELS[id] }));
const PRIORITY_OPTIONS = Priority.options.map((id) => ({ id, label: PRIORITY_LABELS[id] }));

const BLANK = { title: "", description: "", status: undefined, priority: undefined } as const;
// It outlives the dialog, so that a stray Esc loses nothing.
const [ticket, setTicket] = createStore<Pick<NewTicket, keyof typeof BLANK>>({ ...BLANK });

export const openNewTicket = (board: BoardState) =>
  openDialog((close) => <NewTicketDialog board={board} onClose={close} />);

function NewTicketDialog(props: { board: BoardState; onClose(): void }) {
  const project = useProject();

  const inherited = props.board.inherited();
  let added: string | undefined;

  function close() {
    const { board } = props;
    props.onClose();
    board.goTo(added);
  }

  async function add() {
    added = (await createTicket(project, { ...inherited, ...ticket })).id;
    setTicket(BLANK);
  }

  return (
    <Dialog title="New ticket" submit="Add" onSubmit={add} onClose={close}>
      <TextField
        label="Title"
        placeholder="Or the address of a GitHub or GitLab issue"
        value={ticket.title}
        onChange={(title) => setTicket({ title })}
        required
        autofocus
      />
      <TextArea
        label="Description"
        placeholder="What to do, and how to tell that it is done. Markdown works."
        rows={7}
        value={ticket.description ?? ""}
        onChange={(description) => setTicket({ description })}
      />
      <div class="fields">
        <Select
          label="Status"
          options={STATUS_OPTIONS}
          value={ticket.status ?? "backlog"}
          onChange={(status) => setTicket({ status })}
        />
        <Select
          label="Priority"
          options={PRIORITY_OPTIONS}
          value={ticket.priority ?? inherited.priority ?? "normal"}
          onChange={(priority) => setTicket({ priority })}
        />
      </div>
    </Dialog>
  );
}
