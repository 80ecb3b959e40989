import type { DockviewPanelApi } from "dockview";
import { createMemo, createSignal, onCleanup, Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { uploadAttachment } from "../api/client.ts";
import { useProject } from "../api/project.ts";
import { terminalFont } from "../settings/font.ts";
import { TerminalView } from "../terminal/TerminalView.tsx";
import { lazy } from "../ui/lazy.ts";
import { TileFooter } from "./TileFooter.tsx";
import { TileNotice } from "./TileNotice.tsx";
import { TileOverlaps } from "./TileOverlaps.tsx";
import { useWall } from "./wall.ts";

const TileGrilling = lazy(async () => ({
  default: (await import("../grill/TileGrilling.tsx")).TileGrilling,
}));

export function Tile(props: { panel: DockviewPanelApi }) {
  const project = useProject();
  const wall = useWall();
  const { dock } = wall;
  const tile = props.panel.id;
  const [isInFront, setInFront] = createSignal(props.panel.isVisible);
  props.panel.onDidVisibilityChange(({ isVisible }) => setInFront(isVisible));
  onCleanup(() => wall.terminals.delete(tile));

  const isActive = createMemo(() => dock.active() === tile);
  const isVisible = createMemo(() => wall.isShown() && isInFront() && (!dock.isZoomed() || isActive()));
  // A tile that has only ever been behind another has no terminal yet.
  const wasSeen = createMemo((before: boolean) => before || isVisible(), false);
  let section: HTMLElement | undefined;
  // An open question covers the terminal, so it gets the keyboard in its place.
  const answerField = () => section?.querySelector<HTMLElement>(".tile-grilling textarea");
  const askingRun = ({ id, run }: Agent) =>
    project.runs.get(run)?.active.some(({ agent, need }) => agent === id && need === "answers") && run;

  return (
    <Show when={wasSeen() && wall.tiles.agentIn(tile)}>
      {(agent) => (
        <section ref={section} class="tile" aria-label={agent().name} onFocusIn={() => dock.activate(tile)}>
          <div class="tile-terminal">
            <TerminalView
              link={wall.link}
              id={agent().id}
              visible={isVisible()}
              focused={isActive()}
              font={terminalFont.value()}
              onFiles={(files) => Promise.all(files.map(uploadAttachment))}
              ref={(handle) =>
                wall.terminals.set(tile, { ...handle, focus: () => (answerField() ?? handle).focus() })
              }
            />
          </div>
          <Show when={isVisible() && askingRun(agent())} keyed>
            {(run) => <TileGrilling run={run} agent={agent().id} isActive={isActive()} />}
          </Show>
          <TileNotice agent={agent()} />
          <TileOverlaps agent={agent()} />
          <TileFooter agent={agent()} />
        </section>
      )}
    </Show>
  );
}
