import X from "lucide-solid/icons/x";
import { createUniqueId, type JSX, onMount, Show } from "solid-js";
import { createAction, Problem } from "./action.tsx";

type Props = {
  title: string;
  class?: string;
  /** The label of the button that submits. */
  submit?: string;
  cannotSubmit?: boolean;
  /** Enter then submits at once. */
  focusesSubmit?: boolean;
  /** For what cannot be taken back: no key in a field submits. */
  needsButton?: boolean;
  /** The dialog closes when this succeeds, and shows its error when it does not. */
  onSubmit?(): unknown;
  onClose(): void;
  /** Sits at the left of the buttons. */
  aside?: JSX.Element;
  children: JSX.Element;
};

/** A modal form, open for as long as it is rendered. Ctrl+Enter submits from any field. */
export function Dialog(props: Props) {
  let dialog!: HTMLDialogElement;
  let form!: HTMLFormElement;
  const titleId = createUniqueId();
  const action = createAction();
  const close = () => dialog.close();
  onMount(() => dialog.showModal());

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!props.cannotSubmit && (await action.run(() => props.onSubmit?.()))) close();
  }

  function onKey(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    if (props.onSubmit && !props.needsButton && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (props.needsButton && event.target instanceof HTMLInputElement && !event.isComposing)
      event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      class={`dialog ${props.class ?? ""}`}
      aria-labelledby={titleId}
      onClose={() => props.onClose()}
    >
      <form ref={form} class="stack" onSubmit={submit} onKeyDown={onKey}>
        <header class="line">
          <h1 id={titleId} class="grow clip">
            {props.title}
          </h1>
          <button type="button" class="icon-button" aria-label="Close" onClick={close}>
            <X />
          </button>
        </header>
        {props.children}
        <div class="stack dialog-foot">
          <Problem>{action.error()}</Problem>
          <Show when={props.submit}>
            <footer class="line">
              <span class="line grow">{props.aside}</span>
              <button type="button" class="button" onClick={close}>
                Cancel
              </button>
              <button
                type="submit"
                class="button primary"
                aria-busy={action.isBusy()}
                disabled={props.cannotSubmit}
                autofocus={props.focusesSubmit}
                // The key that opened the dialog may still be held.
                onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
              >
                {props.submit}
              </button>
            </footer>
          </Show>
        </div>
      </form>
    </dialog>
  );
}
