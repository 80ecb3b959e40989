import { useNavigate } from "@solidjs/router";
import type { DockviewGroupPanel } from "dockview";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Maximize from "lucide-solid/icons/maximize-2";
import Minimize from "lucide-solid/icons/minimize-2";
import X from "lucide-solid/icons/x";
import { createEffect, createSignal, onCleanup, Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { answerOf } from "../../shared/answer.ts";
import { shortId } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { hintOf, pressedBy, withKeys } from "../commands/keymap.ts";
import type { ShortcutId } from "../commands/shortcuts.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { askForName } from "../ui/dialogs.tsx";
import { Menu, type MenuEntry } from "../ui/Menu.tsx";
import { useWorkEntries } from "../worktrees/places.ts";
import { hasOpenWork, openContinue, resume } from "./carry-on.tsx";
import { lookOf } from "./look.ts";
import { tileOf } from "./tiles.ts";
import { useWall } from "./wall.ts";

/** The right of a stack's header, for the tile at its front. */
export function TileActions(props: { group: DockviewGroupPanel }) {
  const project = useProject();
  const wall = useWall();
  const { dock } = wall;
  const navigate = useNavigate();
  const workEntries = useWorkEntries();
  const [front, setFront] = createSignal(props.group.activePanel?.id);
  const following = props.group.api.onDidActivePanelChange(() => setFront(props.group.activePanel?.id));
  onCleanup(() => following.dispose());
  const agent = () => wall.tiles.agentIn(front());
  const number = () => dock.fronts().indexOf(front() ?? "") + 1;
  createEffect(() => {
    const shown = agent();
    const needsInput = shown && lookOf(project, shown).tone === "input";
    props.group.element.setAttribute("data-state", needsInput ? "needs-input" : (shown?.state ?? ""));
  });

  const hide = () => props.group.activePanel?.api.close();
  function focus() {
    dock.activate(front());
    wall.activeTerminal()?.focus();
  }
  function zoom() {
    focus();
    dock.toggleZoom();
  }

  function entriesFor(agent: Agent): MenuEntry[] {
    const tile = tileOf(agent);
    const rename = (name: string) =>
      answerOf(routes.agents[":id"].$patch({ param: project.at(agent.id), json: { name } }));
    const terminal = () => wall.terminals.get(tile);
    return [
      { label: "Rename…", act: () => askForName("Rename the agent", agent.name, rename) },
      { label: "Split right…", act: () => openLaunch({ beside: { tile, side: "right" } }) },
      { label: "Split down…", act: () => openLaunch({ beside: { tile, side: "below" } }) },
      "separator",
      ...workEntries(agent.id),
      "separator",
      { label: "Search history", shortcut: "wall.find", act: () => terminal()?.find() },
      {
        label: "Save history as text",
        act: () => terminal()?.saveText(`${agent.name} ${shortId(agent.id)}.txt`),
      },
      "separator",
      agent.run !== undefined && {
        label: "Open the run",
        act: () => navigate(project.href(`runs/${agent.run}`)),
      },
      !agent.alive && hasOpenWork(project, agent) && { label: "Resume", act: () => resume(project, agent) },
      !project.provider(agent.provider)?.shell &&
        hasOpenWork(project, agent) && { label: "Continue with…", act: () => openContinue(agent) },
      { label: "Hide the tile", shortcut: "wall.hide", act: hide },
      {
        label: agent.run ? "Stop the run" : "Stop the agent",
        disabled: !wall.tiles.isLive(tile),
        act: () => (agent.run ? project.stopRun(agent.run) : project.stopAgent(agent.id)),
      },
    ];
  }

  return (
    <Show when={agent()}>
      {(agent) => (
        <div class="tile-actions line">
          <span
            class="word"
            data-tone={lookOf(project, agent()).tone}
            title={agent().reason ?? lookOf(project, agent()).word}
          >
            {lookOf(project, agent()).word}
          </span>
          <Show when={number() >= 1 && number() <= 9 && dock.fronts().length > 1}>
            <kbd class="tag" title={hintOf(`wall.${number()}` as ShortcutId)}>
              {number()}
            </kbd>
          </Show>
          <button
            type="button"
            class="icon-button spare"
            aria-label={dock.isZoomed() ? "Show all tiles" : "Zoom"}
            title={withKeys(dock.isZoomed() ? "Show all tiles" : "Zoom", "wall.zoom")}
            {...pressedBy("wall.zoom")}
            onClick={zoom}
          >
            {dock.isZoomed() ? <Minimize /> : <Maximize />}
          </button>
          <Menu label="Tile menu" about={agent().name} entries={entriesFor(agent())} returnFocus={focus}>
            <Ellipsis />
          </Menu>
          <button
            type="button"
            class="icon-button"
            aria-label="Hide"
            {...pressedBy("wall.hide")}
            title="Hide. The agent is not stopped."
            onClick={hide}
          >
            <X />
          </button>
        </div>
      )}
    </Show>
  );
}
