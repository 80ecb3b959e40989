import { A } from "@solidjs/router";
import { createSignal, For, Match, onMount, Show, Switch } from "solid-js";
import { describeOffer } from "../../shared/action.ts";
import type { Ruling } from "../../shared/handoff.ts";
import { type Attempt, DESIGN_PROBLEM, type Need as NeedKind, type Run } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { drafts } from "../ui/drafts.ts";
import { TextArea } from "../ui/Field.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { Mark, State, stepLook } from "../ui/State.tsx";
import { Diff } from "./Changes.tsx";
import { controlsOf } from "./controls.ts";
import { Claim, Evidence, Fact } from "./Evidence.tsx";
import { Fold } from "./Fold.tsx";
import { HeldCommand } from "./ReviewFinding.tsx";
import { diffHref, RunReview } from "./RunReview.tsx";
import { attemptIn, nameOf } from "./run.ts";

const TITLES: Record<NeedKind, string> = {
  approval: "waits for your approval",
  answers: "waits for your answers",
  ruling: "needs your word",
  terminal: "needs you in its terminal",
  stalled: "has stalled",
  command: "has a command for you to allow",
  blocker: "has a blocker for you to judge",
  "hand-back": "is in your hands",
};

export const needOf = (attempt: Attempt) => (attempt.isTakenOver ? "hand-back" : attempt.need);

type Props = { run: Run; attempt: Attempt; takesFocus?: boolean; isAtDiff?: boolean };

/** What an attempt asks of a person, with what they need to know and the ways to reply. */
export function Need(props: Props) {
  const review = () => (props.attempt.rerun?.finding ? props.run.review : undefined);
  return (
    <Show when={review()} fallback={<Request {...props} />}>
      {(review) => <RunReview run={props.run} review={review()} />}
    </Show>
  );
}

function Request(props: Props) {
  const project = useProject();
  const [wantsToRule, setWantsToRule] = createSignal(props.takesFocus ?? false);
  // A field here would pass for the way to answer the dialog on its screen.
  const isInTerminal = () => needOf(props.attempt) === "terminal" || needOf(props.attempt) === "stalled";
  const title = () =>
    props.attempt.label === DESIGN_PROBLEM
      ? `${props.attempt.step} needs your decision`
      : props.attempt.offer
        ? `${props.run.name} waits for your approval: ${props.attempt.step}`
        : `${nameOf(props.attempt)} ${TITLES[needOf(props.attempt) ?? "ruling"]}`;
  // A question that was still open would ask for answers, not for a ruling.
  const isAnswered = () => needOf(props.attempt) === "ruling" && props.attempt.result?.status === "blocked";
  const claim = () => needOf(props.attempt) !== "terminal" && !isAnswered() && props.attempt.result;
  return (
    <section class="need notice stack" aria-label={title()}>
      <h2 class="line">
        <Mark tone={stepLook(props.attempt).tone} />
        {title()}
      </h2>
      <Switch>
        <Match when={props.attempt.kind === "approval"}>
          <Approval {...props} />
        </Match>
        <Match when={props.attempt.need === "command" && props.attempt.rerun?.command}>
          {(command) => <HeldCommand command={command()} />}
        </Match>
        <Match when={props.attempt.isTakenOver}>
          <p>Its reminder, its time limit and the next step wait until you hand it back.</p>
        </Match>
        <Match when={!(props.attempt.need === "answers" && claim())}>
          <p class="words">{props.attempt.reason}</p>
        </Match>
      </Switch>
      <Show when={claim()}>{(claim) => <Claim claim={claim()} />}</Show>
      <Show
        when={isInTerminal() && !wantsToRule()}
        fallback={<Reply {...props} takesFocus={wantsToRule()} />}
      >
        <div class="line ways">
          <A class="button primary" href={project.href(`wall?agent=${props.attempt.agent}`)}>
            Go to its tile
          </A>
          <button type="button" class="button" onClick={() => setWantsToRule(true)}>
            Rule…
          </button>
        </div>
      </Show>
    </section>
  );
}

function Approval(props: Props) {
  const givers = () => props.attempt.received.flatMap(({ attempt }) => attemptIn(props.run, attempt) ?? []);
  return (
    <>
      <Show when={props.attempt.prompt}>{(question) => <Markdown text={question()} />}</Show>
      <For each={givers()}>
        {(giver) => (
          <section class="giver stack" aria-label={nameOf(giver)}>
            <h3 class="line">
              {nameOf(giver)} <State look={stepLook(giver)} />
            </h3>
            <Evidence run={props.run} attempt={giver} />
          </section>
        )}
      </For>
      <Show when={props.run.attempts.some(({ handoff }) => handoff?.changed?.total)}>
        <div class="giver">
          <Fact name="Whole run">
            <Fold summary="The diff so far">
              <Diff run={props.run.id} />
            </Fold>
          </Fact>
        </div>
      </Show>
    </>
  );
}

function Reply(props: Props) {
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
            <A class="button quiet dim" href={project.href(`wall?agent=${props.attempt.agent}`)}>
              Go to its tile
            </A>
          </Show>
        </Show>
      </div>
    </div>
  );
}
