import { createSignal } from "solid-js";

const DEPTH = 200;
// Typing that goes on after this long is a new thought, and so a new step to undo.
const PAUSE_MS = 3000;

/** Undo and redo over whole states. */
export function createHistory<State>() {
  const [past, setPast] = createSignal<State[]>([]);
  const [future, setFuture] = createSignal<State[]>([]);
  let typing: { field: unknown; at: number } | undefined;

  function travel(isBack: boolean, now: State) {
    const state = (isBack ? past : future)().at(-1);
    if (!state) return undefined;
    typing = undefined;
    (isBack ? setPast : setFuture)((states) => states.slice(0, -1));
    (isBack ? setFuture : setPast)((states) => [...states, now]);
    return state;
  }

  return {
    canUndo: () => past().length > 0,
    canRedo: () => future().length > 0,
    undo: (now: State) => travel(true, now),
    redo: (now: State) => travel(false, now),

    /** Changes that are typed into one field, one after another, count as one. */
    record(before: State, field?: unknown) {
      const goesOn = typing && typing.field === field && Date.now() - typing.at < PAUSE_MS;
      typing = field ? { field, at: Date.now() } : undefined;
      if (!goesOn) setPast((states) => [...states.slice(1 - DEPTH), before]);
      setFuture([]);
    },

    amend(change: (state: State) => State) {
      for (const set of [setPast, setFuture]) set((states) => states.map(change));
    },

    endTyping() {
      typing = undefined;
    },
  };
}

export type History<State> = ReturnType<typeof createHistory<State>>;
