import { createSignal, Show } from "solid-js";
import { createStore } from "solid-js/store";
import { answerOf } from "../../../shared/answer.ts";
import { parse } from "../../../shared/error.ts";
import { Address } from "../../../shared/mail.ts";
import type { MessageApproval, MessageOffer } from "../../../shared/request/request-question.ts";
import { createFetched } from "../../api/fetched.ts";
import { routes } from "../../api/project.ts";
import { MailDialog } from "../../settings/Mail.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { openDialog } from "../../ui/dialogs.tsx";
import { TextArea, TextField } from "../../ui/Field.tsx";
import type { OnRequest } from "./param.ts";

type Typed = Partial<Record<"to" | "subject" | "text", string>>;

/** The message never changes under the person's eyes. One that is out of date is refused, and they ask for the new one. */
export function SendDialog(props: OnRequest & { onClose(): void }) {
  const { param } = props;
  const route = routes.requests[":id"];
  const offer = createFetched(
    () => param,
    () => answerOf(route.message.$get({ param, query: {} })),
  );
  const [typed, setTyped] = createStore<Typed>({});
  const [newer, setNewer] = createSignal<MessageOffer>();
  const copying = createAction();
  const shown = (field: keyof Typed) => typed[field] ?? offer.value()?.[field] ?? "";
  const sender = () => offer.value()?.from;

  async function approve(by: MessageApproval["by"]) {
    const code = offer.value()?.code ?? "";
    const to = shown("to").trim() ? parse(Address, shown("to"), "The recipient") : null;
    const edits = { to, subject: shown("subject"), text: shown("text") };
    try {
      await answerOf(route.messages.$post({ param, json: { code, by, edits } }));
    } catch (error) {
      // The refusal is what the person must read, whether or not there is a newer message.
      const latest = await answerOf(route.message.$get({ param, query: {} })).catch(() => undefined);
      setNewer(latest?.code === code ? undefined : latest);
      throw error;
    }
  }

  async function copy() {
    await navigator.clipboard.writeText(shown("text"));
    await approve("copy");
  }

  function showNewer() {
    const latest = newer();
    if (!latest) return;
    if (latest.text !== offer.value()?.text) setTyped({ text: undefined });
    offer.amend(latest);
    setNewer(undefined);
  }

  const setUpMail = () => openDialog((close) => <MailDialog onDone={offer.refresh} onClose={close} />);

  return (
    <Dialog
      title="Ask the requester"
      submit={sender() ? "Send the mail" : "Copy to send myself"}
      cannotSubmit={!offer.value() || newer() !== undefined}
      needsButton
      onSubmit={() => (sender() ? approve("mail") : copy())}
      onClose={props.onClose}
      aside={
        <Show when={offer.value()}>
          <Show
            when={!newer()}
            fallback={
              <button type="button" class="button primary" onClick={showNewer}>
                Show the new message
              </button>
            }
          >
            <button
              type="button"
              class="button"
              onClick={async () => (sender() ? (await copying.run(copy)) && props.onClose() : setUpMail())}
            >
              {sender() ? "Copy to send myself" : "Add a mail server…"}
            </button>
          </Show>
        </Show>
      }
    >
      <TextField
        label="To"
        placeholder={sender() ? "name@example.com" : "Optional"}
        hint={sender() ? `From ${sender()}` : undefined}
        value={shown("to")}
        onChange={(to) => setTyped({ to })}
        autofocus
      />
      <TextField
        label="Subject"
        value={shown("subject")}
        onChange={(subject) => setTyped({ subject })}
        required
      />
      <TextArea
        label="Text"
        rows={11}
        value={shown("text")}
        onChange={(text) => setTyped({ text })}
        required
      />
      <Problem>{offer.error() ?? copying.error()}</Problem>
    </Dialog>
  );
}
