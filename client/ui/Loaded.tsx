import { type Accessor, type JSX, Show } from "solid-js";
import { Problem } from "./action.tsx";

type Source<Value> = {
  value: Accessor<Value | undefined>;
  error: Accessor<string | undefined>;
  refresh(): unknown;
};

/** A fetched value, or why it is not there. A value that could not be renewed stays, below the error. */
export function Loaded<Value>(props: {
  from: Source<Value>;
  children(value: Accessor<NonNullable<Value>>): JSX.Element;
}) {
  return (
    <>
      <Show when={props.from.error()}>
        <div class="line">
          <Problem>{props.from.error()}</Problem>
          <button type="button" class="button" onClick={() => props.from.refresh()}>
            Try again
          </button>
        </div>
      </Show>
      <Show when={props.from.value()} fallback={!props.from.error() && <output class="dim">Loading…</output>}>
        {(value) => props.children(value)}
      </Show>
    </>
  );
}
