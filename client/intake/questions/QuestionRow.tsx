import Undo from "lucide-solid/icons/undo-2";
import X from "lucide-solid/icons/x";
import { Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import {
  isOpen,
  type QuestionChange,
  type RequestQuestion,
} from "../../../shared/request/request-question.ts";
import { routes } from "../../api/project.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { InlineText } from "../../ui/InlineText.tsx";
import { showError } from "../../ui/toasts.tsx";
import type { OnRequest } from "./param.ts";

export function QuestionRow(props: OnRequest & { question: RequestQuestion }) {
  const open = () => isOpen(props.question);
  const change = (json: QuestionChange) =>
    answerOf(
      routes.requests[":id"].questions[":question"].$patch({
        param: { ...props.param, question: props.question.id },
        json,
      }),
    );
  const writer = () => (props.question.writer === "model" ? "Proposed" : "Yours");

  return (
    <li class="intake-question">
      <Show when={open()} fallback={<s class="grow dim words">{props.question.text}</s>}>
        <InlineText
          label="Question"
          draft={`question:${props.question.id}`}
          value={props.question.text}
          onSave={(text, base) => change({ text, base })}
        />
      </Show>
      <span class="tag">{open() ? writer() : "Rejected"}</span>
      <IconButton
        label={open() ? "Reject" : "Restore"}
        onClick={() => change({ state: open() ? "rejected" : "proposed" }).catch(showError)}
      >
        <Show when={open()} fallback={<Undo />}>
          <X />
        </Show>
      </IconButton>
    </li>
  );
}
