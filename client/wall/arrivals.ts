import { useNavigate, useSearchParams } from "@solidjs/router";
import { createEffect, createMemo, untrack } from "solid-js";
import * as v from "valibot";
import type { Project } from "../api/project.ts";
import { createStored } from "../ui/stored.ts";
import { spentTiles } from "./spent-tiles.ts";
import { tileOf } from "./tiles.ts";
import type { WallState } from "./wall.ts";

// A page that was away may hear of hundreds at once. The rest of those that have ended are in the sidebar.
const ENDED_PLACED = 16;

/** Gives each new agent a tile, once, and brings forward the one that the user asks for. */
export function placeArrivals(project: Project, wall: WallState) {
  const { dock, tiles } = wall;
  const navigate = useNavigate();
  // A live tile that is in this list and not on the wall was hidden on purpose.
  const placedBefore = createStored(`placed.${project.id}`, v.array(v.string()), []);
  const placed = new Set([
    ...placedBefore.value(),
    ...[...tiles.all()].filter((tile) => !tiles.isLive(tile)),
  ]);

  const spent = createMemo(() => spentTiles(project));
  const askedFor = new Set<string>();
  createEffect(() => {
    const leaving = [...spent()].filter((tile) => !askedFor.has(tile));
    // Removing a tile would end the zoom too.
    if (!dock.isZoomed()) untrack(() => leaving.map((tile) => dock.api.getPanel(tile)?.api.close()));
  });

  let wasSpent = new Set<string>();
  createEffect(() => {
    // A retry brings back the tiles that had left.
    for (const tile of wasSpent) if (!spent().has(tile) && tiles.isLive(tile)) placed.delete(tile);
    wasSpent = spent();
    const arrivals = [...tiles.all()].filter((tile) => !placed.has(tile));
    // Adding a tile would end the zoom, under someone who is working there.
    if (arrivals.length === 0 || dock.isZoomed()) return;
    untrack(() => {
      for (const [at, tile] of arrivals.entries()) {
        placed.add(tile);
        if (tiles.isLive(tile) || (at >= arrivals.length - ENDED_PLACED && !spent().has(tile)))
          dock.add(tile);
      }
      placedBefore.set([...placed].filter(tiles.isLive));
    });
  });

  const [search, setSearch] = useSearchParams<{ agent: string }>();
  createEffect(() => {
    if (!search.agent) return;
    wall.setRequest({ id: search.agent });
    setSearch({ agent: undefined }, { replace: true });
  });

  createEffect(() => {
    const request = wall.request();
    const agent = project.agents.get(request?.id) ?? tiles.agentIn(request?.id);
    // A run that has come to rest without a terminal, as at an approval, has only its own screen.
    const run = agent ? undefined : project.runs.get(request?.id);
    if (!wall.isShown() || !(agent || (run && run.state !== "running"))) return;
    untrack(() => {
      wall.setRequest(undefined);
      if (!agent) return navigate(project.href(`runs/${run?.id}`));
      askedFor.add(tileOf(agent));
      tiles.turnTo(agent);
      dock.add(tileOf(agent), request?.beside);
      dock.activate(tileOf(agent));
      wall.focus();
    });
  });
}
