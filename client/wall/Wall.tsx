import "./wall.css";
import { A } from "@solidjs/router";
import { createEffect, createMemo, createSignal, For, on, onCleanup, onMount, Show } from "solid-js";
import { insert } from "solid-js/web";
import { useProject } from "../api/project.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { openShell } from "../launch/shell.ts";
import { showError } from "../ui/toasts.tsx";
import { placeArrivals } from "./arrivals.ts";
import { useWallCommands } from "./keys.ts";
import { Tile } from "./Tile.tsx";
import { TileActions } from "./TileActions.tsx";
import { TileTab } from "./TileTab.tsx";
import { type Slot, useWall } from "./wall.ts";

function fill(slot: Slot) {
  if (slot.kind === "actions") insert(slot.element, <TileActions group={slot.group} />);
  else
    insert(
      slot.element,
      slot.kind === "tab" ? <TileTab tile={slot.panel.id} /> : <Tile panel={slot.panel} />,
    );
  return null;
}

export function Wall() {
  const project = useProject();
  const wall = useWall();
  const { dock } = wall;
  const [isOpen, setOpen] = createSignal(false);
  const fit = () => dock.api.layout(dock.element.clientWidth, dock.element.clientHeight);

  onMount(() => {
    fit();
    wall.layouts.open();
    setOpen(true);
    const observer = new ResizeObserver(fit);
    observer.observe(dock.element);
    onCleanup(() => observer.disconnect());
    placeArrivals(project, wall);
  });
  useWallCommands(wall);

  // Memos, since `on` also fires for a value that is the same, as when another agent starts.
  const activeId = createMemo(() => wall.activeAgent()?.id);
  const activeStart = createMemo(() => wall.activeAgent()?.startedAt);
  createEffect(on([wall.isShown, activeId, activeStart], wall.focus));
  dock.api.onDidMovePanel(wall.focus);

  return (
    <section class="wall" aria-label="Wall" inert={!wall.isShown()}>
      {dock.element}
      <For each={wall.slots()}>{fill}</For>
      <Show when={isOpen() && dock.fronts().length === 0 && !dock.active()}>
        <EmptyWall />
      </Show>
    </section>
  );
}

function EmptyWall() {
  const project = useProject();
  const wall = useWall();
  const hasNoCli = () => project.catalog()?.providers.every(({ shell, available }) => shell || !available);

  return (
    <div class="screen empty">
      <h1>{project.agents.plain().length > 0 ? "No tiles on the wall" : "No agents yet"}</h1>
      <p>
        {project.agents.plain().length > 0
          ? "Pick an agent in the sidebar to see its terminal, or start another."
          : "Each agent gets a tile here, with its real terminal. Start one now, or from a ticket on the board."}
      </p>
      <Show when={hasNoCli()}>
        <p>
          No agent CLI was found.{" "}
          <A class="link" href={project.href("settings")}>
            See how to install one.
          </A>
        </p>
      </Show>
      <div class="line">
        <button type="button" class="button primary" onClick={() => openLaunch()}>
          Start an agent
        </button>
        <button type="button" class="button" onClick={() => openShell(project, wall).catch(showError)}>
          Open a shell
        </button>
      </div>
    </div>
  );
}
