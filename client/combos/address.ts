import type { Project } from "../api/project.ts";
import { keepInAddress } from "../ui/address.ts";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import type { Builder } from "./builder.ts";

/** `?combo=NAME&step=NAME`. A combo that has no file yet goes by the key of its draft. */
export function keepComboInAddress(project: Project, { draft, combo, chosen, choose }: Builder) {
  const keyOf = (name: string | undefined) =>
    project.catalog()?.combos.find((file) => file.value && file.name === name)?.file ??
    draft.unsaved().find(([key]) => key === name)?.[0];

  function show({ combo: name, step }: Record<"combo" | "step", string | undefined>) {
    if (!name) return;
    const key = keyOf(name) ?? (name === draft.key() ? name : undefined);
    if (!key) return showError(`There is no usable combo "${name}". It may have been renamed or deleted.`);
    draft.open(key);
    choose(step);
    if (step && !chosen()) showError(`${combo().name} has no step "${step}".`);
  }

  nameView(() => combo().name);
  keepInAddress({
    shown: () => ({ combo: draft.file()?.name ?? draft.key(), step: chosen()?.name }),
    show,
    // Saving under a new name, or deleting, leaves nothing to go back to.
    isStep: (from, to) => from.combo !== to.combo && keyOf(from.combo) !== undefined,
    isSticky: true,
  });
}
