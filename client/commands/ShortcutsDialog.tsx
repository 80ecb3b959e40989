import "./shortcuts.css";
import { createMemo, createSignal, For, untrack } from "solid-js";
import { Dialog } from "../ui/Dialog.tsx";
import { confirmThen } from "../ui/dialogs.tsx";
import { shortcutsAtHand } from "./dispatch.ts";
import { defaultKeysOf, isChanged, keysOf, setKeys } from "./keymap.ts";
import { ShortcutRow } from "./ShortcutRow.tsx";
import { SCOPES, type Scope, SHORTCUT_IDS, type ShortcutId, scopeOf, titleOf } from "./shortcuts.ts";

/** Every shortcut, with those of the screen behind it first. */
export function ShortcutsDialog(props: { onClose(): void }) {
  const [text, setText] = createSignal("");
  const near = new Set(shortcutsAtHand().map(scopeOf));
  const rank = (scope: Scope) => (scope === "app" || scope === "page" ? 1 : near.has(scope) ? 0 : 2);
  const scopes = (Object.keys(SCOPES) as Scope[]).sort((a, b) => rank(a) - rank(b));

  // It does not follow a change of keys, which would take a row from under the person's hands.
  const found = createMemo(() => {
    const words = text().toLowerCase().split(/\s+/).filter(Boolean);
    return untrack(() => SHORTCUT_IDS.filter((id) => words.every((word) => matches(id, word))));
  });
  const changed = () => SHORTCUT_IDS.filter(isChanged);

  const resetAll = () =>
    confirmThen(
      {
        title: "Reset every shortcut?",
        text: "Your own keys in this browser are forgotten.",
        submit: "Reset",
      },
      () => changed().map((id) => setKeys(id, defaultKeysOf(id))),
    );

  return (
    <Dialog title="Keyboard shortcuts" class="shortcuts" needsButton onClose={props.onClose}>
      <div class="line">
        <input
          class="control"
          aria-label="Search the shortcuts"
          placeholder="Search by name or key"
          autocomplete="off"
          autofocus
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="button" class="button" disabled={changed().length === 0} onClick={resetAll}>
          Reset all
        </button>
      </div>
      <p class="dim">Click a key to change it. Changes are kept in this browser.</p>
      <div class="shortcut-list">
        <For
          each={scopes.filter((scope) => found().some((id) => scopeOf(id) === scope))}
          fallback={<p class="dim">No shortcut matches. The command palette reaches every other action.</p>}
        >
          {(scope) => (
            <section aria-label={SCOPES[scope]}>
              <h2 class="heading">{SCOPES[scope]}</h2>
              <ul>
                <For each={found().filter((id) => scopeOf(id) === scope)}>
                  {(id) => <ShortcutRow id={id} />}
                </For>
              </ul>
            </section>
          )}
        </For>
      </div>
    </Dialog>
  );
}

function matches(id: ShortcutId, word: string) {
  const keys = keysOf(id).map((chord) => chord.toLowerCase());
  // One letter is in most titles, so it means the key.
  if (word.length === 1) return keys.some((chord) => chord === word || chord.endsWith(`+${word}`));
  return [titleOf(id), SCOPES[scopeOf(id)], ...keys].join(" ").toLowerCase().includes(word);
}
