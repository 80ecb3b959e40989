import { A } from "@solidjs/router";
import { createSignal, For, Match, Show, Switch } from "solid-js";
import { type Attempt, DESIGN_PROBLEM, type Need as NeedKind, type Run } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { Markdown } from "../ui/Markdown.tsx";
import { Mark, State, stepLook } from "../ui/State.tsx";
import { tilePath } from "../wall/tile-path.ts";
import { Diff } from "./Changes.tsx";
import { Claim, Evidence } from "./Evidence.tsx";
import { Fact } from "./Fact.tsx";
import { Fold } from "./Fold.tsx";
import { needOf } from "./need-of.ts";
import { Reply } from "./Reply.tsx";
import { HeldCommand } from "./ReviewFinding.tsx";
import { RunReview } from "./RunReview.tsx";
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
          <A class="button primary" href={project.href(tilePath(props.attempt.agent))}>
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
