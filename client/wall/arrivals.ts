import { useNavigate } from "@solidjs/router";
import { createEffect, createMemo, onCleanup, untrack } from "solid-js";
import * as v from "valibot";
import type { Project } from "../api/project.ts";
import { keepInAddress } from "../ui/address.ts";
import { isPhone } from "../ui/phone.ts";
import { createStored } from "../ui/stored.ts";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import { spentTiles } from "./spent-tiles.ts";
import { tileOf } from "./tiles.ts";
import type { WallState } from "./wall.ts";

// A page that was away may hear of hundreds at once. The rest of those that have ended are in the sidebar.
const ENDED_PLACED = 16;
// An agent that has just been started may be asked for before the page has heard of it.
const ANNOUNCED_WITHIN_MS = 5000;

/** Gives each new agent a tile, once, and brings forward the one that the user asks for. */
export function placeArrivals(project: Project, wall: WallState) {
  const { dock, tiles } = wall;
  const navigate = useNavigate();
  // A live tile that is in this list and not on the wall was hidden on purpose.
  const placedBefore = createStored(`placed.${project.id}`, v.array(v.string()), []);
  const placed = new Set([
    // A phone stores no layout, so there every live tile arrives anew.
    ...(isPhone() ? [] : placedBefore.value()),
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
      if (!isPhone()) placedBefore.set([...placed].filter(tiles.isLive));
    });
  });

  nameView(() => wall.isShown() && wall.activeAgent()?.name);
  keepInAddress({
    shown: () => ({ agent: wall.isShown() ? (wall.request()?.id ?? wall.activeAgent()?.id) : undefined }),
    show: ({ agent }) => agent && wall.setRequest({ id: agent }),
    isSticky: true,
  });

  createEffect(() => {
    const id = wall.request()?.id;
    if (!id || project.worker(id) || tiles.agentIn(id)) return;
    const timer = setTimeout(() => {
      wall.setRequest(undefined);
      showError("This project has no agent with the id in that address. Pick one in the sidebar.");
    }, ANNOUNCED_WITHIN_MS);
    onCleanup(() => clearTimeout(timer));
  });

  createEffect(() => {
    const request = wall.request();
    const agent = project.agents.get(request?.id) ?? tiles.agentIn(request?.id);
    // A run that has come to rest without a terminal, as at an approval, has only its own screen.
    const run = agent ? undefined : project.runs.get(request?.id);
    if (!wall.isShown() || !(agent || (run && run.state !== "running"))) return;
    untrack(() => {
      wall.setRequest(undefined);
      if (!agent) return navigate(project.href(`runs/${run?.id}`), { replace: true });
      askedFor.add(tileOf(agent));
      tiles.turnTo(agent);
      dock.add(tileOf(agent), request?.beside);
      dock.activate(tileOf(agent));
      wall.focus();
    });
  });
}
