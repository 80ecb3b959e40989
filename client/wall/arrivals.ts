import { useNavigate } from "@solidjs/router";
import { createEffect, on, onCleanup, untrack } from "solid-js";
import * as v from "valibot";
import type { Project } from "../api/project.ts";
import { keepInAddress } from "../ui/address.ts";
import { isPhone } from "../ui/phone.ts";
import { createStored } from "../ui/stored.ts";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import { tileOf } from "./tiles.ts";
import type { WallState } from "./wall.ts";

// Each tile costs memory, and a day brings hundreds. The rest of those that have ended are in the sidebar.
const ENDED_KEPT = 16;
// An agent that has just been started may be asked for before the page has heard of it.
const ANNOUNCED_WITHIN_MS = 5000;

/** Gives each new agent a tile, once, and brings forward the one that the user asks for. */
export function placeArrivals(project: Project, wall: WallState) {
  const { dock, tiles, spent } = wall;
  const navigate = useNavigate();
  // A live tile that is in this list and not on the wall was hidden on purpose.
  const placedBefore = createStored(`placed.${project.id}`, v.array(v.string()), []);
  const placed = new Set([
    // A phone stores no layout, so there every live tile arrives anew.
    ...(isPhone() ? [] : placedBefore.value()),
    ...[...tiles.latest().keys()].filter((tile) => !tiles.isLive(tile)),
  ]);

  const askedFor = new Set<string>();
  /** The tiles that have left by themselves. A retry or a resume brings them back. */
  const gone = new Set<string>();
  let wasSpent = new Set<string>();

  function remove(tile: string) {
    gone.add(tile);
    askedFor.delete(tile);
    dock.api.getPanel(tile)?.api.close();
  }

  /** All but the latest few. Those that need the user stay longer, then those asked for, and the active one stays. */
  function surplusAmong(ended: string[]) {
    if (ended.length <= ENDED_KEPT) return [];
    const inNeed = new Set(project.attention.map(({ agent }) => agent));
    const ranked = ended.map((tile) => {
      const agent = tiles.latest().get(tile);
      const claims = [inNeed.has(agent?.id), askedFor.has(tile), tile === dock.active()];
      return { tile, rank: claims.lastIndexOf(true), since: agent?.since ?? 0 };
    });
    return ranked
      .sort((a, b) => b.rank - a.rank || b.since - a.since)
      .slice(ENDED_KEPT)
      .map(({ tile }) => tile);
  }

  function place() {
    const isLeaving = (tile: string) => spent().has(tile) && !askedFor.has(tile);
    for (const tile of tiles.live())
      if (!spent().has(tile) && (gone.delete(tile) || wasSpent.has(tile))) placed.delete(tile);
    wasSpent = spent();
    const arrivals = [...tiles.latest().keys()].filter((tile) => !placed.has(tile));
    const wanted = [...new Set([...dock.api.panels.map(({ id }) => id), ...arrivals])];
    const ended = wanted.filter((tile) => !tiles.isLive(tile) && !isLeaving(tile));
    const leaving = new Set([...wanted.filter(isLeaving), ...surplusAmong(ended)]);

    for (const tile of leaving) remove(tile);
    for (const tile of arrivals) {
      placed.add(tile);
      if (!leaving.has(tile)) dock.add(tile);
    }
    if (arrivals.length > 0 && !isPhone())
      placedBefore.set([...tiles.live()].filter((tile) => placed.has(tile)));
  }

  // Adding or removing a tile would end the zoom, under someone who is working there.
  createEffect(on([tiles.latest, tiles.live, spent, dock.isZoomed], () => dock.isZoomed() || place()));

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
      if (!dock.isZoomed()) place();
      wall.focus();
    });
  });
}
