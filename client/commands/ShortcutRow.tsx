import Plus from "lucide-solid/icons/plus";
import RotateCcw from "lucide-solid/icons/rotate-ccw";
import X from "lucide-solid/icons/x";
import { batch, createSignal, For, Show } from "solid-js";
import { IconButton } from "../ui/IconButton.tsx";
import type { Chord } from "./chord.ts";
import { defaultKeysOf, describe, isChanged, keysOf, pressed, setKeys, system } from "./keymap.ts";
import { conflictsOf, refusalOf } from "./rules.ts";
import { SCOPES, type ShortcutId, scopeOf, titleOf } from "./shortcuts.ts";

const nameOf = (id: ShortcutId) => `“${titleOf(id)}” (${SCOPES[scopeOf(id)]})`;

type Note = { text: string; offer?: { label: string; take(): void } };

/** One command with its keys, and the ways to change them. */
export function ShortcutRow({ id }: { id: ShortcutId }) {
  let row!: HTMLLIElement;
  /** The place among its keys that the next press fills. */
  const [slot, setSlot] = createSignal<number>();
  const [note, setNote] = createSignal<Note>();
  const focusOn = (selector: string) => row.querySelector<HTMLElement>(selector)?.focus();
  const focusOnAdd = () => focusOn("[aria-label^=Add]");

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
    focusOnAdd();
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
    if (chord === "Esc") return focusOnAdd();
    const refusal = refusalOf(id, chord, system);
    if (refusal) setNote({ text: `${describe(chord)} ${refusal}` });
    else propose(keysOf(id).toSpliced(at, 1, chord));
  }

  function cancel() {
    focusOnAdd();
    setNote();
  }

  /** Esc declines the offer, and leaves the dialog open. */
  function onKeyAtOffer(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    cancel();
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
          <div class="line notice" role="alert" on:keydown={onKeyAtOffer}>
            <span class="grow">{shown().text}</span>
            <Show when={shown().offer}>
              <button type="button" class="button small" onClick={() => shown().offer?.take()}>
                {shown().offer?.label}
              </button>
              <button type="button" class="button small" onClick={cancel}>
                Cancel
              </button>
            </Show>
          </div>
        )}
      </Show>
    </li>
  );
}
