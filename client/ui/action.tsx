import { createSignal, Show } from "solid-js";
import { messageOf } from "../../shared/error.ts";

/** Work that a person asks for: one at a time, with its error kept for showing beside the control. */
export function createAction() {
  const [isBusy, setBusy] = createSignal(false);
  const [error, setError] = createSignal<string>();

  /** True if it succeeded. */
  async function run(work: () => unknown) {
    if (isBusy()) return false;
    setBusy(true);
    setError(undefined);
    try {
      await work();
      return true;
    } catch (failure) {
      setError(messageOf(failure));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { run, isBusy, error, forgetError: () => setError(undefined) };
}

export const Problem = (props: { children: string | undefined }) => (
  <Show when={props.children}>
    <p class="problem" role="alert">
      {props.children}
    </p>
  </Show>
);
