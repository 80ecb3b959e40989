import "./shortcuts.css";
import Plus from "lucide-solid/icons/plus";
import RotateCcw from "lucide-solid/icons/rotate-ccw";
import X from "lucide-solid/icons/x";
import { batch, createMemo, createSignal, For, Show, untrack } from "solid-js";
import { Dialog } from "../ui/Dialog.tsx";
import { confirmThen } from "../ui/dialogs.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import type { Chord } from "./chord.ts";
import { shortcutsAtHand } from "./dispatch.ts";
import { defaultKeysOf, describe, isChanged, keysOf, pressed, setKeys, system } from "./keymap.ts";
import { conflictsOf, refusalOf } from "./rules.ts";
import { SCOPES, type Scope, SHORTCUT_IDS, type ShortcutId, scopeOf, titleOf } from "./shortcuts.ts";

const nameOf = (id: ShortcutId) => `“${titleOf(id)}” (${SCOPES[scopeOf(id)]})`;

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
                <For each={found().filter((id) => scopeOf(id) === scope)}>{(id) => <Shortcut id={id} />}</For>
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

type Note = { text: string; offer?: { label: string; take(): void } };

function Shortcut({ id }: { id: ShortcutId }) {
  let row!: HTMLLIElement;
  /** The place among its keys that the next press fills. */
  const [slot, setSlot] = createSignal<number>();
  const [note, setNote] = createSignal<Note>();
  const focusOn = (selector: string) => row.querySelector<HTMLElement>(selector)?.focus();

  function save(keys: Chord[]) {
    batch(() => {
      for (const chord of keys)
        for (const other of conflictsOf(id, chord, keysOf))
          setKeys(
            other,
            keysOf(other).filter((one) => one !== chord),
          );
      setKeys(id, [...new Set(keys)]);
      setNote();
    });
    focusOn("[aria-label^=Add]");
  }

  /** Asks before it takes a key from another shortcut. */
  function propose(keys: Chord[]) {
    const taken = keys.flatMap((chord) =>
      conflictsOf(id, chord, keysOf).map((other) => `${describe(chord)} is the key of ${nameOf(other)}.`),
    );
    if (taken.length === 0) return save(keys);
    setNote({ text: taken.join(" "), offer: { label: "Use it here instead", take: () => save(keys) } });
    focusOn("[role=alert] button");
  }

  function record(at: number) {
    setNote();
    setSlot(at);
    focusOn("input");
  }

  function onKey(event: KeyboardEvent) {
    const chord = pressed(event);
    const at = slot();
    if (chord === "Tab" || chord === "Shift+Tab") return;
    event.preventDefault();
    event.stopPropagation();
    // The Enter that began this may still be held.
    if (!chord || at === undefined || event.repeat) return;
    if (chord === "Esc") return focusOn("[aria-label^=Add]");
    const refusal = refusalOf(id, chord, system);
    if (refusal) setNote({ text: `${describe(chord)} ${refusal}` });
    else propose(keysOf(id).toSpliced(at, 1, chord));
  }

  function stop() {
    setSlot();
    if (!note()?.offer) setNote();
  }

  return (
    <li ref={row} aria-label={titleOf(id)}>
      <div class="line">
        <span class="grow">{titleOf(id)}</span>
        <For each={keysOf(id)}>
          {(chord, index) => (
            <span class="keycap line" classList={{ replaced: slot() === index() }}>
              <button type="button" aria-label={`Change ${describe(chord)}`} onClick={() => record(index())}>
                <kbd>{describe(chord)}</kbd>
              </button>
              <button
                type="button"
                aria-label={`Remove ${describe(chord)}`}
                title="Remove"
                onClick={() => save(keysOf(id).toSpliced(index(), 1))}
              >
                <X />
              </button>
            </span>
          )}
        </For>
        <Show when={slot() !== undefined}>
          <input
            class="control recorder"
            aria-label="Press the new keys, or Esc to cancel"
            placeholder="Press keys…"
            readOnly
            on:keydown={onKey}
            onBlur={stop}
          />
        </Show>
        <Show when={isChanged(id)}>
          <IconButton label="Reset" onClick={() => propose(defaultKeysOf(id))}>
            <RotateCcw />
          </IconButton>
        </Show>
        <IconButton label="Add a key" onClick={() => record(keysOf(id).length)}>
          <Plus />
        </IconButton>
      </div>
      <Show when={note()}>
        {(shown) => (
          <div class="line notice" role="alert">
            <span class="grow">{shown().text}</span>
            <Show when={shown().offer}>
              <button type="button" class="button small" onClick={() => shown().offer?.take()}>
                {shown().offer?.label}
              </button>
              <button
                type="button"
                class="button small"
                onClick={() => [focusOn("[aria-label^=Add]"), setNote()]}
              >
                Cancel
              </button>
            </Show>
          </div>
        )}
      </Show>
    </li>
  );
}
