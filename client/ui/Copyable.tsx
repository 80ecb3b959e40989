import Check from "lucide-solid/icons/check";
import Copy from "lucide-solid/icons/copy";
import { createSignal, Show } from "solid-js";
import { showError } from "./toasts.tsx";

/** A command, link or token, with a button that copies it. */
export function Copyable(props: { children: string }) {
  const [isCopied, setCopied] = createSignal(false);
  const copy = () => navigator.clipboard.writeText(props.children).then(() => setCopied(true), showError);
  return (
    <div class="command">
      <code class="grow">{props.children}</code>
      <button
        type="button"
        class="icon-button"
        aria-label="Copy"
        onClick={copy}
        onBlur={() => setCopied(false)}
      >
        <Show when={isCopied()} fallback={<Copy />}>
          <Check />
        </Show>
      </button>
    </div>
  );
}
