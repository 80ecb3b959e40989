import { createMemo } from "solid-js";
import { createStore } from "solid-js/store";
import type { Agent } from "../../shared/agent.ts";
import { isActive } from "../../shared/run.ts";
import type { Project } from "../api/project.ts";

/** The agents of a run share one tile, but for those that work side by side: each lane has its own. */
export const tileOf = ({ id, run, lane }: Agent) => (run && lane ? `${run}/${lane}` : (run ?? id));

/** Which agent each tile shows. */
export function createTiles(project: Project) {
  /** An earlier step that the user has gone back to, until the lane's next step takes over. */
  const [revisits, setRevisits] = createStore<Record<string, { agent: string; until?: string }>>({});
  const latest = createMemo(() => {
    const byTile = new Map<string, Agent>();
    for (const agent of project.agents.plain()) {
      const tile = tileOf(agent);
      if (agent.startedAt >= (byTile.get(tile)?.startedAt ?? 0)) byTile.set(tile, agent);
    }
    return byTile;
  });
  /** It stands still until a tile has another agent. */
  const holders = createMemo(latest, undefined, {
    equals: (before, now) =>
      before.size === now.size && [...now].every(([tile, { id }]) => before.get(tile)?.id === id),
  });
  const live = createMemo(
    () => {
      const tiles = new Set<string>();
      for (const [tile, agent] of latest()) {
        const run = agent.run && project.runs.peek(agent.run);
        if (run ? isActive(run) : agent.alive) tiles.add(tile);
      }
      return tiles;
    },
    undefined,
    { equals: (before, now) => before.size === now.size && [...now].every((tile) => before.has(tile)) },
  );

  return {
    /** Each tile's latest agent, as a plain row. */
    latest,
    live,
    isLatest: (agent: Agent) => latest().get(tileOf(agent))?.id === agent.id,
    isLive: (tile: string) => live().has(tile),

    agentIn(tile: string | undefined) {
      if (!tile) return undefined;
      const [id, revisit] = [holders().get(tile)?.id, revisits[tile]];
      return project.agents.get(revisit && revisit.until === id ? revisit.agent : id);
    },

    turnTo: (agent: Agent) =>
      agent.run && setRevisits(tileOf(agent), { agent: agent.id, until: latest().get(tileOf(agent))?.id }),
  };
}
