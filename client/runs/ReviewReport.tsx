import "./attempt.css";
import "./review-report.css";
import { For, Index, Show } from "solid-js";
import { describeReviewer, type Review, tallyFindings, tallyMutations } from "../../shared/agent-review.ts";
import { shortSha } from "../../shared/text.ts";
import { type Look, State } from "../ui/State.tsx";
import { Fold } from "./Fold.tsx";
import { type Place, PlaceLink, ReviewFinding } from "./ReviewFinding.tsx";

export const verdictLook = ({ verdict }: Review): Look | undefined =>
  verdict && (verdict === "approve" ? { tone: "ok", word: "Approved" } : { tone: "error", word: "Rejected" });

/** A review's findings and mutations, each of which opens at its line. A card has the tally, and its verdict the SHAs. */
export function ReviewReport(props: {
  run: string;
  review: Review;
  isInCard?: boolean;
  hrefAt(place: Place): string;
}) {
  const code = () => props.review.gathered.code;
  return (
    <div class="stack review-report">
      <Show when={!props.isInCard}>
        <div class="dim about">
          <span>{tallyFindings(props.review)}</span>
          <For each={["base", "head", "tree"] as const}>
            {(part) => (
              <span title={code()[part]}>
                {part === "tree" ? "files" : part} <code>{shortSha(code()[part])}</code>
              </span>
            )}
          </For>
        </div>
      </Show>
      <div class="dim about">
        <Index each={props.review.reviewers}>
          {(reviewer) => <span>{describeReviewer(reviewer())}</span>}
        </Index>
      </div>
      <Index each={props.review.findings}>
        {(finding) => <ReviewFinding run={props.run} finding={finding()} href={props.hrefAt(finding())} />}
      </Index>
      <Show when={props.review.mutations.length > 0}>
        <Fold
          summary={`Mutations: ${tallyMutations(props.review.mutations)}`}
          isOpen={props.review.mutations.some(({ outcome }) => outcome === "survived")}
        >
          <ul class="stack mutations" aria-label="Mutations">
            <Index each={props.review.mutations}>
              {(mutation) => (
                <li>
                  <div class="line">
                    <State
                      look={
                        mutation().outcome === "killed"
                          ? { tone: "ok", word: "Killed" }
                          : { tone: "stalled", word: "Survived" }
                      }
                    />
                    <PlaceLink at={mutation()} href={props.hrefAt(mutation())} />
                  </div>
                  <p class="words">{mutation().change}</p>
                </li>
              )}
            </Index>
            <li class="dim">As their reviewer reports them.</li>
          </ul>
        </Fold>
      </Show>
    </div>
  );
}
