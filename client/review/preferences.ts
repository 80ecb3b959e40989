import * as v from "valibot";
import { createStored } from "../ui/stored.ts";

function createSwitch(name: string, initial: boolean) {
  const { value, set } = createStored(`review.${name}`, v.boolean(), initial);
  return { value, set, toggle: () => set(!value()) };
}

/** How this browser shows every diff. */
export const view = {
  isSplit: createSwitch("split", false),
  hidesSpace: createSwitch("hides-space", false),
  hasTree: createSwitch("tree", true),
  hasPanels: createSwitch("panels", true),
};
