import { useIsRouting } from "@solidjs/router";
import { createEffect } from "solid-js";
import { capitalized } from "../../shared/text.ts";
import type { Project } from "../api/project.ts";
import { viewNames } from "../ui/title.ts";
import { useScreen } from "./screens.ts";

/** "(2) Refund endpoint · Board · shop-api · Muster", so that tabs and the history can be read. */
export function keepTitle(project: Project) {
  const screen = useScreen();
  const isRouting = useIsRouting();
  createEffect(() => {
    // The router draws a screen before it adds the history's entry, and the one before must keep its title.
    if (isRouting()) return;
    const count = project.attention.length;
    const parts = [...viewNames(), capitalized(screen()), project.summary()?.name, "Muster"];
    document.title = `${count ? `(${count}) ` : ""}${parts.filter(Boolean).join(" · ")}`;
  });
}
