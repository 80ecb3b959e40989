import type { JSX } from "solid-js";
import type { ShortcutId } from "../shortcuts.ts";

/** A line of the palette. */
export type Item = {
  /** The same at every opening, so that it can be remembered as recent. */
  id: string;
  label: string;
  /** What it acts on, or where it stands. */
  hint?: string;
  /** Further words that find it. */
  words?: string;
  /** For what is not an action: "Ticket", "Agent". */
  kind?: string;
  icon?(): JSX.Element;
  shortcut?: ShortcutId;
  isChosen?: boolean;
  /** Among like matches, a heavier one comes first. 1 unless set. */
  weight?: number;
  act(): unknown;
};

export const actionItem = (action: Omit<Item, "id">): Item => ({
  ...action,
  id: `${action.label}/${action.hint ?? ""}`,
});
