import type { Fields } from "../../shared/record.ts";

// The longest unread are forgotten, and an edit of those is like one of an item that was never read.
const ITEMS_KEPT = 2000;

export type Served = ReturnType<typeof createServed>;

/** What this process has shown its agent of each item. An agent's edit is based on that. */
export function createServed() {
  const items = new Map<string, Fields>();
  return {
    note<Item extends { id: string }>(item: Item) {
      const known = items.get(item.id);
      items.delete(item.id);
      items.set(item.id, { ...known, ...item });
      if (items.size > ITEMS_KEPT) items.delete(items.keys().next().value ?? "");
      return item;
    },
    /** For a field that the agent has changed without being shown the outcome. */
    forget(id: string, field: string) {
      delete items.get(id)?.[field];
    },
    baseOf: (id: string) => items.get(id),
  };
}
