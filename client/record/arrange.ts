import { graphlib, layout } from "@dagrejs/dagre";
import type { Edge } from "./graph.ts";

const MARGIN = 14;
export const NODE = { width: 200, height: 50 };

type Point = { x: number; y: number };

/** Places nodes from left to right, and draws each edge as an arrow. `spanOf` gives the least number of columns that an edge crosses. */
export function arrange(ids: string[], edges: Edge[], spanOf = (_: Edge) => 1) {
  const graph = new graphlib.Graph().setGraph({
    rankdir: "LR",
    nodesep: 12,
    ranksep: 44,
    edgesep: 8,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const id of ids) graph.setNode(id, { ...NODE });
  for (const edge of edges) graph.setEdge(edge.from, edge.to, { minlen: spanOf(edge) });
  layout(graph);

  // Dagre's own size leaves out the arrows that pass above or below every node.
  const { width = 0, height = 0 } = graph.graph();
  const levels = edges.flatMap(({ from, to }) => graph.edge(from, to).points.map(({ y }: Point) => y));
  const top = Math.min(0, ...levels.map((y) => y - MARGIN));
  const bottom = Math.max(height, ...levels.map((y) => y + MARGIN));
  const lowered = ({ x, y }: Point) => ({ x, y: y - top });

  const centre = (id: string) => lowered(graph.node(id));
  function pathOf({ from, to }: Edge) {
    const bends: Point[] = graph.edge(from, to).points.slice(2, -2).map(lowered);
    const start = { x: centre(from).x + NODE.width / 2, y: centre(from).y };
    const end = { x: centre(to).x - NODE.width / 2 - 2, y: centre(to).y };
    // A long arrow keeps to its own lane while it passes a rank of nodes.
    const passes = bends
      .filter((_, at) => at % 2 === 0)
      .flatMap(({ x, y }) => [
        { x: x - NODE.width / 2, y },
        { x: x + NODE.width / 2, y },
      ]);
    const curves = [...passes, end].map((point, at) => {
      const last = passes[at - 1] ?? start;
      const middle = (last.x + point.x) / 2;
      return `C${middle} ${last.y} ${middle} ${point.y} ${point.x} ${point.y}`;
    });
    return `M${start.x} ${start.y}${curves.join("")}m-5 -4l5 4l-5 4`;
  }
  return {
    width,
    height: bottom - top,
    centre,
    nodes: ids.map((id) => ({ id, ...centre(id) })).sort((a, b) => a.x - b.x || a.y - b.y),
    arrows: edges.map((edge) => ({ ...edge, path: pathOf(edge) })),
  };
}
