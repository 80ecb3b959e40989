import "./grill.css";
import { createEffect, createUniqueId, For, Show } from "solid-js";
import type { Choice, Question } from "../../shared/grill.ts";
import type { Answer } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { controlsOf } from "../runs/controls.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { drafts } from "../ui/drafts.ts";
import { TextArea } from "../ui/Field.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { createSeen } from "./seen.ts";

type Props = {
  run: string;
  question: Question;
  /** What the agent has found that bears on it. */
  facts?: string;
  leadsToPlan: boolean;
  takesFocus: boolean;
};

/** One question, for as long as it is open. */
export function Asking(props: Props) {
  const controls = controlsOf(useProject(), props.run);
  const action = createAction();
  const isSeen = createSeen();
  const { id } = props.question;
  const headingId = createUniqueId();
  const draft = `question.${props.run}.${id}`;
  const text = () => drafts.text(draft);
  const isTyped = () => text().trim() !== "";
  let section!: HTMLElement;
  let area!: HTMLTextAreaElement;

  createEffect(() => {
    // Enter must not reach a question that the person has turned away from.
    if (!props.takesFocus) return area.blur();
    area.focus({ preventScroll: true });
    section.scrollIntoView({ block: "nearest" });
  });

  async function send(answer: Answer) {
    if (!isSeen()) return;
    if (await action.run(() => controls.answerQuestion({ ...answer, question: id }))) drafts.remove(draft);
  }

  const Offered = (offered: { choice: Choice; isRecommended?: boolean }) => (
    <button
      type="button"
      class="choice"
      classList={{ recommended: offered.isRecommended }}
      disabled={!isSeen()}
      aria-busy={action.isBusy()}
      onClick={() => send(offered.isRecommended ? { accept: true } : { text: offered.choice.answer })}
    >
      <span class="dim">{offered.isRecommended ? "Recommended" : "Or"}</span>
      <span class="words">{offered.choice.answer}</span>
      <Show when={offered.isRecommended && !isTyped()}>
        <kbd>Enter</kbd>
      </Show>
      <span class="cost dim words">Cost: {offered.choice.cost}</span>
    </button>
  );

  return (
    <section ref={section} class="asking stack" aria-labelledby={headingId}>
      <h3 id={headingId} class="words">
        {props.question.text}
      </h3>
      <Show when={props.facts}>
        {(facts) => (
          <div class="facts dim">
            <Markdown text={facts()} />
          </div>
        )}
      </Show>
      <div class="choices">
        <Offered choice={props.question.recommended} isRecommended />
        <For each={props.question.others}>{(choice) => <Offered choice={choice} />}</For>
      </div>
      <div class="line own">
        <TextArea
          label="Your own answer"
          placeholder="Or press Enter to accept"
          rows={1}
          ref={(element) => {
            area = element;
          }}
          value={text()}
          onChange={(text) => drafts.keep(draft, text)}
          onEnter={() => send(isTyped() ? { text: text() } : { accept: true })}
        />
        <button
          type="button"
          class="button"
          classList={{ primary: isTyped() }}
          disabled={!isTyped() || !isSeen()}
          onClick={() => send({ text: text() })}
        >
          Send
        </button>
        <button
          type="button"
          class="button"
          title="The agent asks no more, and assumes what it would recommend"
          disabled={!isSeen()}
          onClick={() => send({ enough: true })}
        >
          {props.leadsToPlan ? "Enough, draft the plan" : "Enough, go on"}
        </button>
      </div>
      <Problem>{action.error()}</Problem>
    </section>
  );
}
