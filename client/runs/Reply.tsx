import { A } from "@solidjs/router";
import { onMount, Show } from "solid-js";
import { describeOffer } from "../../shared/action.ts";
import type { Ruling } from "../../shared/handoff.ts";
import { type Attempt, DESIGN_PROBLEM, type Run } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { drafts } from "../ui/drafts.ts";
import { TextArea } from "../ui/Field.tsx";
import { tilePath } from "../wall/tile-path.ts";
import { controlsOf } from "./controls.ts";
import { needOf } from "./need-of.ts";
import { diffHref } from "./RunReview.tsx";

type Props = { run: Run; attempt: Attempt; takesFocus?: boolean; isAtDiff?: boolean };

/** The ways to reply to what an attempt asks. What is typed is kept until it has been sent. */
export function Reply(props: Props) {
  const project = useProject();
  const action = createAction();
  const { id } = props.attempt;
  const controls = controlsOf(project, props.run.id);
  const draft = `attempt.${id}`;
  const text = () => drafts.text(draft);
  const note = () => text().trim() || undefined;
  const need = () => needOf(props.attempt);
  const isDesignProblem = () => props.attempt.label === DESIGN_PROBLEM;
  const takesAnswer = () =>
    need() === "answers" || (need() === "ruling" && props.attempt.agent !== undefined);
  const messageDraft = `${draft}.message`;
  const message = () => drafts.get(messageDraft)?.text ?? props.attempt.offer?.message;
  async function send(work: () => unknown) {
    if (await action.run(work)) for (const key of [draft, messageDraft]) drafts.remove(key);
  }
  const rule = (status: Ruling["status"]) => controls.rule(id, { status, note: note() });

  const Button = (button: { act(): unknown; isPrimary?: boolean; disabled?: boolean; children: string }) => (
    <button
      type="button"
      class="button"
      classList={{ primary: button.isPrimary }}
      disabled={button.disabled}
      aria-busy={action.isBusy()}
      // The second half of a double click could land on the next step's button.
      onClick={({ detail }) => detail < 2 && send(button.act)}
    >
      {button.children}
    </button>
  );

  return (
    <div class="reply stack">
      <Show when={props.attempt.offer}>
        {(offer) => (
          <div class="line">
            <Show when={!props.isAtDiff}>
              <A
                class="button"
                href={diffHref(project, { work: props.run.id, baseBranch: offer().baseBranch })}
              >
                Open the diff
              </A>
            </Show>
            <p class="grow words">{describeOffer(offer())}</p>
          </div>
        )}
      </Show>
      <Show when={message() !== undefined}>
        <div class="field typed">
          <TextArea
            label="Commit message"
            rows={3}
            value={message() ?? ""}
            onChange={(text) => drafts.set(messageDraft, { text, base: "" })}
          />
        </div>
      </Show>
      <TextArea
        label={takesAnswer() ? "Answer" : "Note"}
        placeholder={
          takesAnswer()
            ? "Goes to the same agent. With a ruling, it is your note."
            : need() === "approval"
              ? "Optional. The steps that follow are given it."
              : "Optional, and only for a ruling. The steps that follow are given it."
        }
        rows={1}
        ref={(area) => props.takesFocus && onMount(() => area.focus())}
        value={text()}
        onChange={(text) => drafts.keep(draft, text)}
        onEnter={takesAnswer() ? () => note() && send(() => controls.answer(id, text())) : undefined}
      />
      <Problem>{action.error()}</Problem>
      <div class="line wrap">
        <Show
          when={need() !== "approval"}
          fallback={
            <>
              <Button
                act={() => controls.approve({ attempt: id, note: note(), message: message() })}
                isPrimary={!isDesignProblem()}
              >
                {isDesignProblem() ? "Go on as it is" : "Approve"}
              </Button>
              <Button act={() => controls.reject({ attempt: id, note: note() })}>
                {isDesignProblem() ? "End the run" : "Reject"}
              </Button>
            </>
          }
        >
          <Show when={takesAnswer()}>
            <Button act={() => controls.answer(id, text())} disabled={!note()} isPrimary>
              Send the answer
            </Button>
          </Show>
          <Show when={need() === "command"}>
            <Button act={() => controls.allow(id)} isPrimary>
              Run it
            </Button>
          </Show>
          <Show when={need() === "hand-back"}>
            <Button act={() => controls.handBack(id)} isPrimary>
              Hand back
            </Button>
          </Show>
          <Button act={() => rule("done")}>
            {need() === "command" ? "Don't run, count as passed" : "Rule it done"}
          </Button>
          <Button act={() => rule("failed")}>
            {need() === "command" ? "Don't run, fail the step" : "Rule it failed"}
          </Button>
          <Show when={props.attempt.agent}>
            <span class="grow" />
            <A class="button quiet dim" href={project.href(tilePath(props.attempt.agent))}>
              Go to its tile
            </A>
          </Show>
        </Show>
      </div>
    </div>
  );
}
