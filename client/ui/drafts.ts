import { batch, createSignal } from "solid-js";
import * as v from "valibot";
import { createStored } from "./stored.ts";

const Draft = v.object({ text: v.string(), base: v.string() });
/** `base` is the saved text as it was when the typing began. */
export type Draft = v.InferOutput<typeof Draft>;
type Drafts = Record<string, Draft>;

const stored = createStored("drafts", v.record(v.string(), Draft), {});
// What the browser has no room for is still kept while the page is open.
const [unstored, setUnstored] = createSignal<Drafts>({});

/** False if the browser has no room. */
function store(change: (all: Drafts) => Drafts) {
  try {
    stored.update(change);
    return true;
  } catch {
    return false;
  }
}

function put(name: string, draft: Draft | undefined) {
  const without = ({ [name]: _removed, ...rest }: Drafts) => rest;
  const changed = (all: Drafts) => (draft ? { ...all, [name]: draft } : without(all));
  batch(() => {
    const isStored = store(changed);
    setUnstored(isStored ? without : changed);
    // An earlier, shorter text must not come back in its place after a reload.
    if (!isStored) store(without);
  });
}

/** What is typed and not yet saved. It outlives its field, a live update and a reload. */
export const drafts = {
  get: (name: string): Draft | undefined => unstored()[name] ?? stored.value()[name],
  text: (name: string) => drafts.get(name)?.text ?? "",
  names: () => Object.keys({ ...stored.value(), ...unstored() }),
  set: (name: string, draft: Draft) => put(name, draft),
  remove: (name: string) => put(name, undefined),
  /** For a field that began empty. Emptying it again leaves no draft. */
  keep: (name: string, text: string) => put(name, text ? { text, base: "" } : undefined),
  /** Whether this text would outlive a reload. */
  holds: (text: string) => Object.values(stored.value()).some((draft) => draft.text === text),
};
