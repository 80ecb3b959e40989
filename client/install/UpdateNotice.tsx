import { createEffect, createMemo, For, Show } from "solid-js";
import { trouble } from "../api/contact.ts";
import { Copyable } from "../ui/Copyable.tsx";
import { Mark } from "../ui/State.tsx";
import { forgetClosedFields, forgetKeptTexts, keptTexts, needsReload } from "./kept-texts.ts";

const KeptTexts = () => (
  <section class="toast kept stack" aria-label="What you had typed">
    <div class="line">
      <h2 class="grow">What you had typed before the reload</h2>
      <button type="button" class="button small" onClick={forgetKeptTexts}>
        Dismiss
      </button>
    </div>
    <For each={keptTexts()}>
      {({ label, text }) => (
        <div class="field">
          <small>{label}</small>
          <Copyable>{text}</Copyable>
        </div>
      )}
    </For>
  </section>
);

/** The reload waits for a click, in each tab, so that it never happens under the user's hands. */
export function UpdateNotice() {
  const isDue = createMemo(needsReload);
  createEffect(() => isDue() && forgetClosedFields());
  return (
    <>
      <Show when={isDue()}>
        <output class="toast lasting line">
          <Mark tone="input" />
          <span class="grow">
            {trouble() === "old-page"
              ? "Muster has been updated, so this page has stopped."
              : "A part of this page could not be loaded, as happens after an update."}{" "}
            <span class="dim">A reload keeps your agents and what you have typed.</span>
          </span>
          <button type="button" class="button primary" onClick={() => location.reload()}>
            Reload
          </button>
        </output>
      </Show>
      <Show when={keptTexts().length > 0}>
        <KeptTexts />
      </Show>
    </>
  );
}

export const MissingScreen = () => (
  <div class="screen empty">
    <h1>This screen could not be loaded</h1>
    <p>An update has replaced its files, or the server is away. Reload the page.</p>
  </div>
);
