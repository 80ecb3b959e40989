import { onCleanup } from "solid-js";
import { showError } from "../ui/toasts.tsx";
import type { Chord } from "./chord.ts";
import { type ShortcutId, titleOf } from "./shortcuts.ts";

/** Something that a person can do now. A menu, a picker, the palette and the keyboard all take this. */
export type Command = {
  /** The palette lists a command that has one. */
  label?: string;
  /** Whose keys run it. */
  shortcut?: ShortcutId;
  act(): unknown;
  isChosen?: boolean;
  disabled?: boolean;
  /** Narrows where its keys are heard. */
  isFor?(target: Element, chord: Chord): boolean;
  /** Its keys are heard in a text field too, unless they type. */
  inFields?: boolean;
  /** A key that is held runs it only once. */
  once?: boolean;
};

/** In a list, `false` and `undefined` stand for what cannot be done now. */
export type Entry = Command | "separator" | false | undefined;

type Source = {
  entries(): Entry[];
  /** What they act on, which the palette shows beside each. */
  about?(): string | undefined;
  /** The button of the menu that they come from. */
  menu?(): HTMLElement;
  /** They are the same on every screen. */
  isGlobal?: boolean;
};

const sources = new Set<Source>();

/** Offers commands to the keyboard and the palette for as long as the caller lives. They are read when needed. */
export function useCommands(entries: Source["entries"], where: Omit<Source, "entries"> = {}) {
  const source = { entries, ...where };
  sources.add(source);
  onCleanup(() => sources.delete(source));
}

/** The latest first, since a part of a screen knows better than the screen. */
export const allSources = () => [...sources].reverse();

export const commandsOf = ({ entries }: Source) => entries().filter((entry) => typeof entry === "object");

export async function run(command: Pick<Command, "act"> | undefined) {
  try {
    await command?.act();
  } catch (error) {
    showError(error);
  }
}

/** A command that goes by its shortcut's title. */
export const titled = (shortcut: ShortcutId, act: Command["act"]): Command => ({
  label: titleOf(shortcut),
  shortcut,
  act,
});
