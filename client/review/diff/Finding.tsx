import { Show } from "solid-js";
import { findingLook } from "../../runs/ReviewFinding.tsx";
import { State } from "../../ui/State.tsx";
import { useReading } from "../reading.ts";

/** An agent review's finding, below its line. */
export function Finding(props: { id: string }) {
  const { findings, code } = useReading();
  return (
    <Show when={findings().find(({ id }) => id === props.id)}>
      {(placed) => (
        <div class="diff-remark">
          <article class="card stack" aria-label={placed().finding.title}>
            <header class="line">
              <State look={findingLook(placed().finding)} />
              <span class="dim grow clip">
                {placed().review}, line {placed().finding.line}
              </span>
              <Show when={placed().tree !== code().tree}>
                <span class="tag" title="The files have changed since, so its line may have moved">
                  Earlier code
                </span>
              </Show>
            </header>
            <b class="words">{placed().finding.title}</b>
            <p class="words">{placed().finding.detail}</p>
          </article>
        </div>
      )}
    </Show>
  );
}
