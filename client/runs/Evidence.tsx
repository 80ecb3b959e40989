import { For, Show } from "solid-js";
import { ACTIONS, RIGHTS_WORDS } from "../../shared/action.ts";
import { describeExit } from "../../shared/agent.ts";
import { reviewOf } from "../../shared/agent-review.ts";
import { type CheckResult, checkWord, type Ruling, type Tail } from "../../shared/handoff.ts";
import type { Result } from "../../shared/result.ts";
import type { Attempt, Run } from "../../shared/run.ts";
import { capitalized } from "../../shared/text.ts";
import { Listing } from "../ui/Listing.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { State } from "../ui/State.tsx";
import { ChangedFiles } from "./Changes.tsx";
import { Fact } from "./Fact.tsx";
import { Findings } from "./Findings.tsx";
import { Fold } from "./Fold.tsx";
import { RunReview } from "./RunReview.tsx";

/** What an attempt left, with what Muster saw for itself kept apart from what the agent says. */
export function Evidence(props: { run: Run; attempt: Attempt; isWhole?: boolean }) {
  const handoff = () => props.attempt.handoff;
  const claim = () => handoff()?.claim ?? props.attempt.result;
  // The latest stands at the top of the run.
  const earlierReview = () => {
    const { id, action } = props.attempt;
    return action === "merge-findings" && id !== props.run.review?.attempt && handoff()?.data
      ? reviewOf(props.run.attempts, id)
      : undefined;
  };
  // Its output is the one line that says what was committed, pushed or merged.
  const lands = () => props.attempt.action && ACTIONS[props.attempt.action].lands;
  const isTailNews = () =>
    props.isWhole ||
    Boolean(lands()) ||
    props.attempt.state !== "succeeded" ||
    !(claim() || handoff()?.check || handoff()?.data);
  return (
    <>
      <Show when={handoff()?.ruling}>
        {(ruling) => <RulingView ruling={ruling()} isApproval={props.attempt.kind === "approval"} />}
      </Show>
      <Show when={claim()}>{(claim) => <Claim claim={claim()} />}</Show>
      <Show when={handoff()?.check}>{(check) => <Check check={check()} />}</Show>
      <Show when={props.attempt.rerun?.rights}>
        {(rights) => <Fact name="Rights">{RIGHTS_WORDS[rights()]}</Fact>}
      </Show>
      <Show when={earlierReview()}>{(review) => <RunReview run={props.run} review={review()} />}</Show>
      <Findings run={props.run} attempt={props.attempt} />
      <Show when={Boolean(handoff()?.changed?.total) && handoff()?.changed}>
        {(changed) => (
          <Fact name="Changed files">
            <ChangedFiles changed={changed()} />
            <Show when={props.attempt.tree === "copy"}>
              <p class="dim">In a copy that is thrown away. The run's files do not have these changes.</p>
            </Show>
          </Fact>
        )}
      </Show>
      <Show when={Boolean(handoff()?.tail?.text) && handoff()?.tail}>
        {(tail) => (
          <Fact name="Output">
            <Fold summary={describeTail(tail())} isOpen={isTailNews()}>
              <Listing label="Tail" text={tail().text} fromEnd />
            </Fold>
          </Fact>
        )}
      </Show>
    </>
  );
}

function describeTail({ text, label, total }: Tail) {
  if (label !== "truncated")
    return label === "complete" ? "Complete" : "Filtered: without the CLI's frame and the prompt";
  return `Truncated: the last ${text.length.toLocaleString("en")} of ${total.toLocaleString("en")} characters`;
}

export const Claim = (props: { claim: Result }) => (
  <>
    <Fact name="Agent's claim">
      <div class="claim">
        <span class="tag">{props.claim.status}</span>
        <Markdown text={props.claim.summary} />
      </div>
      <Show when={props.claim.data !== undefined && props.claim.data !== null}>
        <Fold summary="Its data">
          <Listing label="Data" text={JSON.stringify(props.claim.data, null, 2)} />
        </Fold>
      </Show>
    </Fact>
    <Show when={props.claim.questions.length > 0}>
      <Fact name="Open questions">
        <ol class="questions">
          <For each={props.claim.questions}>{(question) => <li>{question}</li>}</For>
        </ol>
      </Fact>
    </Show>
  </>
);

function Check(props: { check: CheckResult }) {
  const exit = () => describeExit({ exitCode: props.check.exitCode, signal: props.check.signal ?? null });
  return (
    <Fact name="Check">
      <div class="line check">
        <State
          look={{ tone: props.check.passed ? "ok" : "error", word: capitalized(checkWord(props.check)) }}
        />
        <code>{props.check.command}</code>
        <Show when={exit()}>
          <span class="tag">{exit()}</span>
        </Show>
      </div>
    </Fact>
  );
}

function RulingView(props: { ruling: Ruling; isApproval: boolean }) {
  const isDone = () => props.ruling.status === "done";
  const word = () =>
    props.isApproval ? (isDone() ? "Approved" : "Rejected") : `Ruled ${props.ruling.status}`;
  return (
    <Fact name="Your word">
      <State look={{ tone: isDone() ? "ok" : "error", word: word() }} />
      <Show when={props.ruling.note}>
        <p class="words">{props.ruling.note}</p>
      </Show>
    </Fact>
  );
}
