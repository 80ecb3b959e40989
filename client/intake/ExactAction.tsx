import { Index, Show } from "solid-js";
import type { WorkAction } from "../../shared/request/request-work.ts";

const WORD_JOINER = "\u2060";

/** Character for character, and so not rendered. */
export const ExactAction = (props: { heading: string; action: WorkAction }) => (
  <section class="intake-decision-part" aria-label="Exact action">
    <h3>{props.heading}</h3>
    <p>{props.action.summary}</p>
    <Show when={(props.action.title + props.action.body).includes(WORD_JOINER)}>
      <small class="dim">
        Its mentions, commands and references do nothing there: an invisible character breaks each.
      </small>
    </Show>
    <div class="intake-decision-text">
      <strong>{props.action.title}</strong>
      <pre>{props.action.body}</pre>
      <Show when={props.action.assignee}>
        <p>
          <span class="dim">Assignee</span> {props.action.assignee}
        </p>
      </Show>
      <Show when={props.action.criteria?.length}>
        <div>
          <span class="dim">Criteria</span>
          <ul>
            <Index each={props.action.criteria}>{(criterion) => <li>{criterion()}</li>}</Index>
          </ul>
        </div>
      </Show>
    </div>
  </section>
);
