import { createMemo } from "solid-js";

/** Changes only when its content does. */
export const settled = <Value>(read: () => Value) =>
  createMemo(read, undefined, { equals: (one, other) => JSON.stringify(one) === JSON.stringify(other) });
