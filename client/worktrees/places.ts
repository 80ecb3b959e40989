import type { MenuEntry } from "../ui/Menu.tsx";

/** `file` is relative to the work's whole tree. */
export type Spot = { work: string; file?: string; line?: number };

/** Open in editor, Shell here and Copy path. */
export const usePlaceEntries =
  () =>
  (_spot: Spot): MenuEntry[] => [];
