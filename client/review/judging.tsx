import { createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { counted, shortSha } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { drafts } from "../ui/drafts.ts";
import { Checkbox, TextArea, TextField } from "../ui/Field.tsx";
import type { Reading } from "./reading.ts";
import { openVerdict } from "./WaitingRuns.tsx";

/** A dialog's text, which is kept until it has been used. */
function createNote({ work }: Reading, purpose: string) {
  const name = `review ${purpose} ${work().key}`;
  return {
    text: () => drafts.text(name),
    set: (text: string) => drafts.keep(name, text),
    clear: () => drafts.remove(name),
  };
}

function Unsaved(props: { reading: Reading }) {
  const count = () => props.reading.remarks.drafts().filter(({ text }) => text.trim()).length;
  return (
    <Show when={count()}>
      <p class="notice">{counted(count(), "comment")} that you have typed but not saved will be left out.</p>
    </Show>
  );
}

export const openSending = (reading: Reading) =>
  openDialog((close) => {
    const { param, agents } = useProject();
    const note = createNote(reading, "note");
    const count = () => reading.remarks.unsent().length;
    const agent = () => agents.get(reading.work().agent);
    async function send() {
      await answerOf(routes.review.send.$post({ param, json: { ...reading.on, note: note.text() } }));
      note.clear();
      void reading.refresh();
    }
    return (
      <Dialog
        title="Send to the agent"
        submit="Send"
        cannotSubmit={!count() && !note.text().trim()}
        onSubmit={send}
        onClose={close}
      >
        <p class="dim">
          {agent() ? `"${agent()?.name}"` : "The agent"} gets one message
          {count() > 0 && ` with ${counted(count(), "comment")}, each with its file, lines and code`}.
        </p>
        <Unsaved reading={reading} />
        <TextArea
          label="Note"
          placeholder="Anything about the change as a whole"
          rows={4}
          value={note.text()}
          onChange={note.set}
          autofocus
        />
      </Dialog>
    );
  });

export const openApproval = (reading: Reading) =>
  openVerdict(reading.work(), (close) => {
    const { param } = useProject();
    const note = createNote(reading, "approval");
    // What was on the screen at this moment, whatever the files do while the dialog is open.
    const shown = reading.code();
    const { problem } = reading.diff();
    const all = reading.files.all();
    const unviewed = all.filter((file) => !file.isViewed()).length;
    async function approve() {
      const json = { ...reading.on, shown, note: note.text() };
      await answerOf(routes.review.approve.$post({ param, json })).finally(() => void reading.refresh());
      note.clear();
    }
    return (
      <Dialog title="Approve this code" submit="Approve" onSubmit={approve} onClose={close}>
        <p class="dim">
          Your verdict holds for <code>{shortSha(shown.head)}</code>
          {shown.isDirty && " with its uncommitted changes"}, against {reading.work().baseBranch} at{" "}
          <code>{shortSha(shown.base)}</code>. It goes stale when either moves, and merges nothing.
        </p>
        <Show when={problem || unviewed > 0}>
          <p class="notice">
            {problem
              ? "The diff was not shown."
              : `Not marked as viewed: ${unviewed} of ${counted(all.length, "file")}.`}
          </p>
        </Show>
        <TextArea label="Note" rows={2} value={note.text()} onChange={note.set} autofocus />
      </Dialog>
    );
  });

export const openRejection = (reading: Reading) =>
  openVerdict(reading.work(), (close) => {
    const { param } = useProject();
    const reason = createNote(reading, "reason");
    const [approach, setApproach] = createSignal("");
    const [send, setSend] = createSignal(reading.work().agent !== undefined);
    const code = reading.code();
    const count = () => reading.remarks.unsent().length;
    async function reject() {
      const json = {
        ...reading.on,
        code,
        reason: reason.text(),
        approach: approach().trim() || undefined,
        send: send(),
      };
      await answerOf(routes.review.reject.$post({ param, json })).finally(() => void reading.refresh());
      reason.clear();
    }
    return (
      <Dialog
        title="Reject this change"
        submit="Reject"
        cannotSubmit={!reason.text().trim()}
        onSubmit={reject}
        onClose={close}
      >
        <TextArea label="Why?" rows={4} value={reason.text()} onChange={reason.set} required autofocus />
        <Show when={reading.work().ticket}>
          <TextField
            label="The approach, in a few words"
            hint="The ticket keeps it with your reason, so that no agent tries it again, and goes back from review."
            value={approach()}
            onChange={setApproach}
          />
        </Show>
        <Checkbox value={send()} onChange={setSend}>
          Send the reason{count() > 0 && ` and ${counted(count(), "comment")}`} to the agent
        </Checkbox>
        <Unsaved reading={reading} />
      </Dialog>
    );
  });
