import X from "lucide-solid/icons/x";
import { createSignal, For, onCleanup, Show } from "solid-js";
import { messageOf } from "../../shared/error.ts";
import { Mark } from "./State.tsx";

type Offer = { label: string; take(): Promise<unknown> };
type Toast = { message: string; offer?: Offer; about?: string };

const UNDO = "Undo";
const SHOWN_MS = 12_000;
const [toasts, setToasts] = createSignal<Toast[]>([]);
const remove = (toast: Toast) => setToasts((all) => all.filter((other) => other !== toast));

function show(toast: Toast) {
  setToasts((all) => [...all.filter((other) => other.offer || other.message !== toast.message), toast]);
  setTimeout(() => remove(toast), SHOWN_MS);
}

/** For the failure of an action that has no form to show it in. */
export const showError = (error: unknown) => show({ message: messageOf(error) });

export const showOffer = (message: string, offer: Offer) => show({ message, offer });

/** `about` names it for `withdrawUndo`, where there is another way to undo the same. */
export const offerUndo = (message: string, take: Offer["take"], about?: string) =>
  show({ message, offer: { label: UNDO, take }, about });

export const withdrawUndo = (about: string) =>
  setToasts((all) => all.filter((toast) => toast.about !== about));

function takeOffer(toast: Toast | undefined) {
  if (!toast) return;
  remove(toast);
  toast.offer?.take().catch(showError);
}

/** Takes the latest one that is in sight. */
export const takeUndo = () => takeOffer(toasts().findLast(({ offer }) => offer?.label === UNDO));

/** Tells the frame how much room to leave. */
function publishHeight(element: HTMLElement) {
  const { style } = document.documentElement;
  const observer = new ResizeObserver(() =>
    style.setProperty("--toasts-height", `${element.offsetHeight}px`),
  );
  observer.observe(element);
  onCleanup(() => observer.disconnect());
}

export const Toasts = () => (
  <div ref={publishHeight} class="toasts stack">
    <For each={toasts()}>
      {(toast) => (
        <div class="toast line" role={toast.offer ? "status" : "alert"}>
          <Show when={!toast.offer}>
            <Mark tone="error" />
          </Show>
          <span class="grow">{toast.message}</span>
          <Show when={toast.offer}>
            <button type="button" class="button small" onClick={() => takeOffer(toast)}>
              {toast.offer?.label}
            </button>
          </Show>
          <button type="button" class="icon-button" aria-label="Close" onClick={() => remove(toast)}>
            <X />
          </button>
        </div>
      )}
    </For>
  </div>
);
