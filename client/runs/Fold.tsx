import { createSignal, type JSX, Show } from "solid-js";

/** Its content is made only while it is open, so a long text or a request costs nothing until then. */
export function Fold(props: { summary: JSX.Element; isOpen?: boolean; children: JSX.Element }) {
  const [isOpen, setOpen] = createSignal(props.isOpen ?? false);
  return (
    <details class="folded-text" open={isOpen()} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      <Show when={isOpen()}>{props.children}</Show>
    </details>
  );
}
