import { createEffect, createMemo, createRoot } from "solid-js";
import * as v from "valibot";
import type { Theme } from "../../shared/terminal.ts";
import { followMedia } from "./media.ts";
import { createStored } from "./stored.ts";

const Choice = v.picklist(["system", "light", "dark"]);

export const THEME_CHOICES: { id: v.InferOutput<typeof Choice>; label: string }[] = [
  { id: "system", label: "System" },
  { id: "light", label: "Light" },
  { id: "dark", label: "Dark" },
];

export const themeChoice = createStored("theme", Choice, "system");
themeChoice.followOtherTabs();

const isSystemDark = followMedia("(prefers-color-scheme: dark)");

/** The theme in force. */
export const theme = createRoot(() => {
  const inForce = createMemo((): Theme => {
    const choice = themeChoice.value();
    if (choice !== "system") return choice;
    return isSystemDark() ? "dark" : "light";
  });
  createEffect(() => {
    document.documentElement.dataset.theme = themeChoice.value();
    // The browser colours its own bars by the first of these that applies.
    for (const meta of document.querySelectorAll<HTMLMetaElement>("meta[name=theme-color]"))
      meta.media = meta.dataset.theme === inForce() ? "all" : "not all";
  });
  return inForce;
});
