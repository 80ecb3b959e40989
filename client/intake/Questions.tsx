import { For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { IntakeRequest } from "../../shared/request/request.ts";
import { isOpen } from "../../shared/request/request-question.ts";
import { counted } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { AddField } from "../ui/AddField.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { AnswerDialog } from "./questions/AnswerDialog.tsx";
import { MessageCard } from "./questions/MessageCard.tsx";
import { QuestionRow } from "./questions/QuestionRow.tsx";
import { SendDialog } from "./questions/SendDialog.tsx";
import "./questions/questions.css";
import { hasFiles } from "../ui/files.ts";

/** Rows are keyed by id, so that a live update leaves the keyboard where it is. */
const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id);

export function Questions(props: { request: IntakeRequest }) {
  const project = useProject();
  const param = () => ({ ...project.param, id: props.request.id });
  const isSettled = () => ["creating_issue", "completed"].includes(props.request.state);
  const unsent = () => (isSettled() ? [] : props.request.questions.filter(({ message }) => !message));
  const open = () => unsent().filter(isOpen);
  const messages = () => props.request.messages.filter(({ state }) => state !== "withdrawn");
  const isFirstDraftDue = () => props.request.waitsFor === "model" && props.request.questions.length === 0;

  const add = (text: string) =>
    answerOf(routes.requests[":id"].questions.$post({ param: param(), json: { text } }));

  const ask = (on = param()) => openDialog((close) => <SendDialog param={on} onClose={close} />);
  const takeAnswer = (file?: File, on = param()) =>
    openDialog((close) => <AnswerDialog param={on} file={file} onClose={close} />);

  function takeDrop(event: DragEvent) {
    const file = event.dataTransfer?.files[0];
    if (!file || isSettled()) return;
    event.preventDefault();
    takeAnswer(file);
  }

  return (
    <Show when={isSettled() ? messages().length > 0 : !isFirstDraftDue()}>
      <section
        class="intake-questions"
        aria-label="Questions"
        data-takes-files={isSettled() ? undefined : ""}
        onDragOver={(event) => hasFiles(event.dataTransfer) && event.preventDefault()}
        onDrop={takeDrop}
      >
        <h2>Questions</h2>
        <For each={idsOf(messages())}>
          {(id) => (
            <Show when={messages().find((message) => message.id === id)}>
              {(message) => (
                <MessageCard
                  param={param()}
                  message={message()}
                  questions={props.request.questions.filter((question) => question.message === id)}
                  isSettled={isSettled()}
                />
              )}
            </Show>
          )}
        </For>
        <Show when={unsent().length > 0}>
          <ul>
            <For each={idsOf(unsent())}>
              {(id) => (
                <Show when={unsent().find((question) => question.id === id)}>
                  {(question) => <QuestionRow param={param()} question={question()} />}
                </Show>
              )}
            </For>
          </ul>
        </Show>
        <Show when={!isSettled() && props.request.id} keyed>
          {(id) => (
            <>
              <AddField
                label="Add a question"
                placeholder="Add a question for the requester"
                draft={`request:${id}:question`}
                onAdd={add}
              />
              <div class="line wrap">
                <Show when={open().length > 0}>
                  <button
                    type="button"
                    class="button"
                    classList={{ primary: props.request.state === "needs_clarification" }}
                    onClick={() => ask()}
                  >
                    Send {counted(open().length, "question")}…
                  </button>
                </Show>
                <button type="button" class="button" onClick={() => takeAnswer()}>
                  Add an answer…
                </button>
              </div>
            </>
          )}
        </Show>
      </section>
    </Show>
  );
}
