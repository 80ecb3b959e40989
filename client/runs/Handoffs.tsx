import { For, Index, Show } from "solid-js";
import { type Attempt, isActive, type Run } from "../../shared/run.ts";
import { counted } from "../../shared/text.ts";
import { Listing } from "../ui/Listing.tsx";
import { Evidence } from "./Evidence.tsx";
import { Fact } from "./Fact.tsx";
import { Fold } from "./Fold.tsx";
import { attemptIn, nameOf } from "./run.ts";

type Props = { run: Run; attempt: Attempt; onChoose(attempt: string): void };

const givenTo = (receiver: Attempt, giver: Attempt) =>
  receiver.received.find(({ attempt }) => attempt === giver.id);

/** What an attempt left, beside the very text that each later one was given of it; and what it was given itself. */
export function Handoffs(props: Props) {
  const receivers = () => props.run.attempts.filter((other) => givenTo(other, props.attempt));
  const Link = (link: { to: Attempt | undefined }) => (
    <button type="button" class="link" onClick={() => props.onChoose(link.to?.id ?? "")}>
      {link.to && nameOf(link.to)}
    </button>
  );
  return (
    <>
      <Show when={props.attempt.handoff}>
        <div class="sides">
          <section class="stack" aria-label="Handed on">
            <h3>Handed on</h3>
            <Show when={props.attempt.handoff?.task}>
              <Fact name="Task">
                <p class="words">{props.attempt.handoff?.task}</p>
              </Fact>
            </Show>
            <Evidence run={props.run} attempt={props.attempt} isWhole />
          </section>
          <section class="stack" aria-label="Received by later steps">
            <For
              each={receivers()}
              fallback={<p class="dim">No step has received this{isActive(props.run) && " yet"}.</p>}
            >
              {(receiver, at) => (
                <>
                  <h3>
                    Received by <Link to={receiver} />
                  </h3>
                  <Fold
                    summary={counted(givenTo(receiver, props.attempt)?.text.length ?? 0, "character")}
                    isOpen={at() === 0}
                  >
                    <Listing
                      label={`What ${nameOf(receiver)} received`}
                      text={givenTo(receiver, props.attempt)?.text}
                    />
                  </Fold>
                </>
              )}
            </For>
          </section>
        </div>
      </Show>
      <Index each={props.attempt.received}>
        {(received) => (
          <section class="stack given">
            <h3>
              Given to it by <Link to={attemptIn(props.run, received().attempt)} />
            </h3>
            <Fold summary={counted(received().text.length, "character")} isOpen={!props.attempt.handoff}>
              <Listing label="What it was given" text={received().text} />
            </Fold>
          </section>
        )}
      </Index>
    </>
  );
}
