import { createMemo, createSignal, onCleanup } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Work } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { settled } from "../ui/settled.ts";
import { repeatWhileVisible } from "../ui/visible.ts";

// The search reads every tree, so it waits until the diff has been drawn.
const FIRST_MS = 1000;
const EVERY_MS = 6000;

/** The other trees that change the same files as this work's. */
export function createOverlaps(work: () => Work) {
  const { param } = useProject();
  const [isDue, setDue] = createSignal(false);
  const tree = createMemo(() => isDue() && (work().isCheckout ? "." : work().worktree));
  const found = createFetched(tree, async () => {
    const id = tree();
    return id ? (await answerOf(routes.worktrees.notes.$get({ param }))).overlaps[id] : undefined;
  });
  const first = setTimeout(() => setDue(true), FIRST_MS);
  repeatWhileVisible(EVERY_MS, found.refresh);
  onCleanup(() => clearTimeout(first));
  return settled(() => found.value() ?? []);
}
