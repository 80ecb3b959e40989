import * as v from "valibot";
import { isObject } from "../../../shared/collections.ts";
import type { WavePlan } from "../../../shared/wave/wave-plan.ts";
import { createStored } from "../../ui/stored.ts";

// What is being typed need not be valid yet.
const Typed = v.custom<WavePlan>((plan) => isObject(plan) && Array.isArray(plan.rows));

const Unsaved = v.object({ wave: v.string(), base: Typed, sent: v.optional(Typed), plan: Typed });
/** `plan` was edited from `base`. `sent` is a step between them that the server may have taken unheard. */
export type Unsaved = v.InferOutput<typeof Unsaved>;

const stored = createStored("unsaved-plans", v.record(v.string(), Unsaved), {});

/** The edits that the server does not have yet. Each editor has its own entry, so no tab overwrites another's. */
export const unsaved = {
  of: (wave: string) => Object.entries(stored.read()).filter(([, entry]) => entry.wave === wave),

  /** Puts `entry` in place of those of `editors`. False if the browser has no room for it. */
  replace(editors: [string, ...string[]], entry: Unsaved | undefined) {
    const others = Object.entries(stored.read()).filter(([editor]) => !editors.includes(editor));
    try {
      stored.set({ ...Object.fromEntries(others), ...(entry && { [editors[0]]: entry }) });
      return true;
    } catch {
      return false;
    }
  },
};
