import * as v from "valibot";
import { createStored } from "../ui/stored.ts";
import { ariaOf, type Chord, chordOf, describeChord } from "./chord.ts";
import { defaultKeys, type System } from "./rules.ts";
import { SHORTCUT_IDS, type ShortcutId } from "./shortcuts.ts";

export const system: System = {
  isMac: /^(Mac|iP)/.test(navigator.platform),
  isFirefox: navigator.userAgent.includes("Firefox/"),
};

const DEFAULTS = new Map(SHORTCUT_IDS.map((id) => [id, defaultKeys(id, system)]));

// Only what differs is stored, so that later defaults reach the rest.
const changes = createStored("shortcuts", v.record(v.string(), v.array(v.string())), {});
changes.followOtherTabs();

export const defaultKeysOf = (id: ShortcutId) => DEFAULTS.get(id) ?? [];
export const keysOf = (id: ShortcutId): Chord[] => changes.value()[id] ?? defaultKeysOf(id);
export const isChanged = (id: ShortcutId) => id in changes.value();

export function setKeys(id: ShortcutId, keys: Chord[]) {
  const isDefault = keys.toSorted().join(" ") === defaultKeysOf(id).toSorted().join(" ");
  changes.update(({ [id]: _before, ...others }) => (isDefault ? others : { ...others, [id]: keys }));
}

export const pressed = (event: KeyboardEvent) => chordOf(event, system.isMac);
export const describe = (chord: Chord) => describeChord(chord, system.isMac);

/** Its first key, to show. */
export function hintOf(id: ShortcutId | undefined) {
  const [chord] = id ? keysOf(id) : [];
  return chord && describe(chord);
}

/** For a tooltip: "Zoom (Ctrl+Shift+Enter)". */
export const withKeys = (text: string, id: ShortcutId | undefined) =>
  hintOf(id) ? `${text} (${hintOf(id)})` : text;

/** Attributes for a button, link or field, by which these shortcuts press it. In a `data-row`, that row must have the focus. */
export function pressedBy(...named: (ShortcutId | false | undefined)[]) {
  const ids = named.flatMap((id) => id || []);
  return {
    "data-shortcut": ids.join(" ") || undefined,
    "aria-keyshortcuts": ids.flatMap(keysOf).map(ariaOf).join(" ") || undefined,
  };
}
