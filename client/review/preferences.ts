import * as v from "valibot";
import { createStored } from "../ui/stored.ts";

function createSwitch(name: string, initial: boolean) {
  const { value, set } = createStored(`review.${name}`, v.boolean(), initial);
  return { value, set, toggle: () => set(!value()) };
}

const isSplit = createSwitch("split", false);

/** A split diff needs twice the width, so it has a choice of its own. */
function createPane(name: string, fitsFrom: { unified: number; split: number }) {
  const unified = createSwitch(name, innerWidth >= fitsFrom.unified);
  const split = createSwitch(`${name}-split`, innerWidth >= fitsFrom.split);
  const current = () => (isSplit.value() ? split : unified);
  return {
    value: () => current().value(),
    set: (isShown: boolean) => current().set(isShown),
    toggle: () => current().toggle(),
  };
}

/** How this browser shows every diff. */
export const view = {
  isSplit,
  hidesSpace: createSwitch("hides-space", false),
  hasAgents: createPane("agents", { unified: 1600, split: 2200 }),
  hasTree: createPane("tree", { unified: 0, split: 1600 }),
  hasPanels: createSwitch("panels", true),
};
