import { For, Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import type {
  MessageRuling,
  MessageState,
  RequestMessage,
  RequestQuestion,
} from "../../../shared/request/request-question.ts";
import { routes } from "../../api/project.ts";
import { Age } from "../../ui/Age.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { confirmThen, openDialog } from "../../ui/dialogs.tsx";
import { type Look, State } from "../../ui/State.tsx";
import type { OnRequest } from "./param.ts";

const LOOKS: Record<MessageState | "answered", Look> = {
  sending: { tone: "working", word: "Sending" },
  sent: { tone: "waiting", word: "Sent" },
  copied: { tone: "waiting", word: "Copied" },
  failed: { tone: "error", word: "Not sent" },
  unknown: { tone: "input", word: "Perhaps sent" },
  withdrawn: { tone: "ended", word: "Taken back" },
  answered: { tone: "ok", word: "Answered" },
};

const showMessage = ({ subject, from, to, text }: RequestMessage) =>
  openDialog((close) => (
    <Dialog
      title={subject}
      submit="Copy the text"
      onSubmit={() => navigator.clipboard.writeText(text)}
      onClose={close}
    >
      <p class="dim">
        {from ? `From ${from}` : "Copied to send by hand"}
        {to && ` to ${to}`}
      </p>
      <p class="card words">{text}</p>
    </Dialog>
  ));

const Choice = (props: { when: boolean; onClick(): unknown; children: string }) => (
  <Show when={props.when}>
    <button type="button" class="button small" onClick={props.onClick}>
      {props.children}
    </button>
  </Show>
);

type Props = OnRequest & { message: RequestMessage; questions: RequestQuestion[]; isSettled: boolean };

export function MessageCard(props: Props) {
  const action = createAction();
  const state = () =>
    props.questions.every(({ state }) => state === "answered") ? "answered" : props.message.state;
  const isStuck = () => state() === "failed" || state() === "unknown";

  /** Bound to the attempt that is shown now, however long a confirmation stays open. */
  function ruling(ruling: MessageRuling["ruling"]) {
    const { id: message, attempt } = props.message;
    const param = { ...props.param, message };
    return () =>
      answerOf(routes.requests[":id"].messages[":message"].$post({ param, json: { ruling, attempt } }));
  }

  const sendAgain = () =>
    confirmThen(
      {
        title: "Send it again?",
        text: `If the first mail did go out, ${props.message.to} gets it twice.`,
        submit: "Send again",
      },
      ruling("resend"),
    );

  function takeBack() {
    if (state() !== "unknown") return action.run(ruling("withdraw"));
    const text = "Its questions are open again. If the mail did go out, this does not recall it.";
    confirmThen({ title: "Take it back?", text, submit: "Take back" }, ruling("withdraw"));
  }

  return (
    <article class="card intake-question-message" aria-label="Message">
      <div class="line">
        <State look={LOOKS[state()]} />
        <span class="grow clip dim">{props.message.to}</span>
        <Age at={props.message.at} />
        <button type="button" class="button small quiet" onClick={() => showMessage(props.message)}>
          Show
        </button>
      </div>
      <ul classList={{ dim: state() === "answered" }}>
        <For each={props.questions}>{({ text }) => <li class="words">{text}</li>}</For>
      </ul>
      <Show when={isStuck()}>
        <p class={state() === "failed" ? "problem" : "notice"} role="alert">
          {props.message.failure?.message}
        </p>
      </Show>
      <Show when={!props.isSettled && (isStuck() || state() === "copied")}>
        <div class="line wrap">
          <Choice when={state() === "failed"} onClick={() => action.run(ruling("resend"))}>
            Try again
          </Choice>
          <Choice when={state() === "unknown"} onClick={() => action.run(ruling("arrived"))}>
            It arrived
          </Choice>
          <Choice when={state() === "unknown"} onClick={sendAgain}>
            Send again…
          </Choice>
          <Show when={state() === "copied"}>
            <span class="grow dim">Send it yourself, then add the answer.</span>
          </Show>
          <Choice when onClick={takeBack}>
            Take back
          </Choice>
        </div>
      </Show>
      <Problem>{action.error()}</Problem>
    </article>
  );
}
