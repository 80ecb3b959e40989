import * as v from "valibot";
import { createStored } from "./stored.ts";

const Draft = v.object({ text: v.string(), base: v.string() });
/** `base` is the saved text as it was when the typing began. */
export type Draft = v.InferOutput<typeof Draft>;

const stored = createStored("drafts", v.record(v.string(), Draft), {});

/** What is typed and not yet saved. It outlives its field, a live update and a reload. */
export const drafts = {
  get: (name: string): Draft | undefined => stored.value()[name],
  names: () => Object.keys(stored.value()),
  set: (name: string, draft: Draft) => stored.update((all) => ({ ...all, [name]: draft })),
  remove: (name: string) => stored.update(({ [name]: _removed, ...rest }) => rest),
  /** For a field that began empty. Emptying it again leaves no draft. */
  keep(name: string, text: string) {
    if (text) drafts.set(name, { text, base: "" });
    else drafts.remove(name);
  },
  holds: (text: string) => Object.values(stored.value()).some((draft) => draft.text === text),
};
