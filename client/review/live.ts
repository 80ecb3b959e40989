import { onCleanup } from "solid-js";

import { messageOf } from "../../shared/error.ts";
import type { DiffFile, DiffQuery, ReviewState } from "../../shared/review.ts";
import { type Code, isSameCode, type OnWork } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { useProject } from "../api/project.ts";
import { listen } from "../ui/listen.ts";
import { onVisibilityChange } from "../ui/visible.ts";
import { askDiff, askState, spaceWanted } from "./ask-ahead.ts";

// Nothing announces an edit, so the page asks: often while files change, and seldom once they rest.
const BUSY_MS = 1000;
const IDLE_MS = 6000;
// In a repository where asking is slow, it takes no more than this share of the time.
const MAX_SHARE = 0.2;

type Diff = { code: Code; space: DiffQuery["space"]; files: DiffFile[]; problem?: string };
export type LiveState = ReviewState & { diff: Diff };

/** A work as it is now. Its code, comments and diff change together, so the code is always that which is shown. */
export function createLive(on: OnWork) {
  const project = useProject();

  let last: Diff | undefined;
  let waitMs = BUSY_MS;
  let timer: number | undefined;
  let isOver = false;

  async function readDiff(code: Code): Promise<Diff> {
    const asked = { code, space: spaceWanted() } as const;
    if (last && !last.problem && isSameCode(last.code, code) && last.space === asked.space) return last;
    try {
      const files = await askDiff.now(project.id, { ...code, space: asked.space });
      waitMs = BUSY_MS;
      return { ...asked, files };
    } catch (failure) {
      return { ...asked, files: [], problem: messageOf(failure) };
    }
  }

  async function ask(): Promise<LiveState> {
    const began = performance.now();
    clearTimeout(timer);
    try {
      const state = await askState.now(project.id, on);
      const isAtWork = project.agents.get(state.work.agent)?.state === "working";
      waitMs = isAtWork ? BUSY_MS : Math.min(IDLE_MS, waitMs * 1.3);
      last = await readDiff(state.code);
      return { ...state, diff: last };
    } finally {
      if (!isOver)
        timer = window.setTimeout(refreshIfSeen, Math.max(waitMs, (performance.now() - began) / MAX_SHARE));
    }
  }

  const live = createFetched(spaceWanted, ask);
  const refreshIfSeen = () => document.hidden || live.refresh();
  listen("focus", ({ target }) => target === window && refreshIfSeen());
  onVisibilityChange(refreshIfSeen);
  onCleanup(() => {
    isOver = true;
    clearTimeout(timer);
  });
  return live;
}

export type Live = ReturnType<typeof createLive>;
