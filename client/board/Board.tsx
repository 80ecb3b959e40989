import "./board.css";
import "../record/record.css";
import Keyboard from "lucide-solid/icons/keyboard";
import { createEffect, For, Match, on, Show, Suspense, Switch } from "solid-js";
import { Dynamic } from "solid-js/web";
import { useProject } from "../api/project.ts";
import { Keys } from "../commands/Keys.tsx";
import { pressedBy, withKeys } from "../commands/keymap.ts";
import { openShortcuts } from "../commands/open.tsx";
import { ExchangeMenu } from "../exchange/ExchangeMenu.tsx";
import { ImportOffer } from "../exchange/ImportOffer.tsx";
import { VIEWS, type View } from "../record/address.ts";
import { Deleted } from "../record/Deleted.tsx";
import { Decisions, Epics, Goals, Requirements } from "../record/views.tsx";
import { focusSoon } from "../ui/focus.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { lazy } from "../ui/lazy.ts";
import { nameView } from "../ui/title.ts";
import { BoardContext, createBoard } from "./board.ts";
import { Columns } from "./Columns.tsx";
import { FilterBar } from "./FilterBar.tsx";
import { useBoardCommands } from "./keys.ts";
import { openNewTicket } from "./NewTicketDialog.tsx";
import { takePastedIssues } from "./paste.ts";
import { SelectionBar } from "./SelectionBar.tsx";
import { Swimlanes } from "./Swimlanes.tsx";

// The panel brings Markdown with it, and the cards should not wait for that.
const PANEL_LOAD_MS = 400;
const Panel = lazy(async () => ({ default: (await import("../record/Panel.tsx")).Panel }));
const Graph = lazy(async () => ({ default: (await import("../record/Graph.tsx")).Graph }));
const LISTS = {
  goals: Goals,
  epics: Epics,
  requirements: Requirements,
  decisions: Decisions,
  deleted: Deleted,
};

/** The record's screen: the board, the other views of the record, and the panel of the item that is open. */
export function Board() {
  const project = useProject();
  const board = createBoard();
  const { address } = board;
  const list = () => LISTS[address.view() as keyof typeof LISTS];
  useBoardCommands(project, board);
  takePastedIssues(project, board);
  nameView(() => address.view() !== "board" && VIEWS[address.view()]);
  setTimeout(Panel.preload, PANEL_LOAD_MS);

  // A link from a tile leads to the card too, and a panel that closes gives the keyboard back.
  createEffect(
    on(address.opened, (id, before) => {
      if (id) board.reveal(id);
      else if (before && address.view() === "board") board.goTo(before);
      else if (before) focusSoon(`[data-item="${CSS.escape(before)}"]`);
    }),
  );

  return (
    <BoardContext.Provider value={board}>
      <div class="screen record">
        <div class="toolbar">
          <nav class="line grow views" aria-label="Views">
            <For each={Object.keys(VIEWS) as View[]}>
              {(view) => (
                <a
                  href={address.hrefOfView(view)}
                  title={withKeys(VIEWS[view], `board.view-${view}`)}
                  aria-current={address.view() === view ? "page" : undefined}
                  {...pressedBy(`board.view-${view}`)}
                >
                  {VIEWS[view]}
                </a>
              )}
            </For>
          </nav>
          <IconButton label="Keys" shortcut="page.shortcuts" onClick={openShortcuts}>
            <Keyboard />
          </IconButton>
          <ExchangeMenu />
          <button
            type="button"
            class="button"
            {...pressedBy("board.new")}
            onClick={() => openNewTicket(board)}
          >
            New ticket <Keys of="board.new" />
          </button>
        </div>
        <ImportOffer />
        <div class="board" style={{ "--columns": board.statuses().length }}>
          <div class="view">
            <Show when={!list()}>
              <FilterBar />
            </Show>
            <Switch>
              <Match when={list()}>{(view) => <Dynamic component={view()} />}</Match>
              <Match when={address.view() === "graph"}>
                <Graph tickets={board.shown()} isFiltered={board.isFiltered()} />
              </Match>
              <Match when={true}>
                <Show when={board.grouping()} fallback={<Columns />}>
                  <Swimlanes />
                </Show>
                <SelectionBar />
              </Match>
            </Switch>
          </div>
          <Show when={address.opened()}>
            {(id) => (
              <Suspense fallback={<div class="panel" />}>
                <Panel id={id()} />
              </Suspense>
            )}
          </Show>
        </div>
      </div>
    </BoardContext.Provider>
  );
}
