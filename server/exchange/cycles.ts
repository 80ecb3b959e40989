import { groupBy } from "../../shared/collections.ts";

export type Edge = { source: string; target: string; isNew: boolean };

const NODES_NAMED = 6;

/**
 * Picks new edges to leave out so that no cycle remains, each with the first nodes of its cycle.
 * One walk of the graph, with a stack of its own: a file can hold a chain of any length.
 */
export function breakCycles<E extends Edge>(edges: E[]) {
  const edgesFrom = groupBy(edges, ({ source }) => source);
  const dropped = new Map<E, string[]>();
  const cleared = new Set<string>();
  const path: { node: string; via?: E; next: number }[] = [];
  const depthOf = new Map<string, number>();

  function enter(node: string, via?: E) {
    if (cleared.has(node)) return;
    depthOf.set(node, path.length);
    path.push({ node, via, next: 0 });
  }

  function dropOneOf(closing: E, start: number) {
    const cycle = path.slice(start, start + NODES_NAMED).map(({ node }) => node);
    if (closing.isNew) return void dropped.set(closing, cycle);
    const depth = path.findLastIndex(({ via }) => via?.isNew);
    const via = path[depth]?.via;
    if (!via || depth <= start) return;
    dropped.set(via, cycle);
    // What was reached through it is walked again from elsewhere.
    for (const { node } of path.splice(depth)) depthOf.delete(node);
  }

  for (const root of edgesFrom.keys()) {
    enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const edge = edgesFrom.get(top.node)?.[top.next++];
      if (!edge) {
        path.pop();
        depthOf.delete(top.node);
        cleared.add(top.node);
      } else if (!dropped.has(edge)) {
        const start = depthOf.get(edge.target);
        if (start === undefined) enter(edge.target, edge);
        else dropOneOf(edge, start);
      }
    }
  }
  return dropped;
}
