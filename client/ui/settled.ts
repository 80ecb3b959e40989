import { createMemo } from "solid-js";

export const isSameJson = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** Changes only when its content does. */
export const settled = <Value>(read: () => Value) => createMemo(read, undefined, { equals: isSameJson });
