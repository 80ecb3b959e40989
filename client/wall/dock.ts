import "dockview/dist/styles/dockview.css";
import {
  createDockview,
  type DockviewFrameworkOptions,
  type DockviewGroupPanel,
  type GroupNavigationDirection,
  type SerializedDockview,
} from "dockview";
import { batch, createSignal, onCleanup } from "solid-js";
import { isPhone } from "../ui/phone.ts";
import { asGrid, type Beside, evenedOut, placeIn } from "./placement.ts";

type Direction = GroupNavigationDirection;
export type Dock = ReturnType<typeof createDock>;

const SIDES = {
  left: "left",
  right: "right",
  up: "top",
  down: "bottom",
  below: "bottom",
  within: "center",
} as const;

/** The tiling: which tiles there are, where, and which one is active. It knows nothing of agents. */
export function createDock(parts: DockviewFrameworkOptions) {
  const element = document.createElement("div");
  element.className = "dock";
  const api = createDockview(element, {
    ...parts,
    theme: { name: "muster", className: "dockview-theme-dark", gap: 8, dndPanelOverlay: "group" },
    // Any other renderer takes a terminal out of the page when it moves.
    defaultRenderer: "always",
    defaultTabComponent: "tile",
    singleTabMode: "fullwidth",
    dropSizing: "distribute",
    disableFloatingGroups: true,
    disableAutoResizing: true,
    hideBorders: true,
  });
  onCleanup(() => api.dispose());

  const [active, setActive] = createSignal<string>();
  const [isZoomed, setZoomed] = createSignal(false);
  /** The tile at the front of each stack, in reading order. */
  const [fronts, setFronts] = createSignal<string[]>([]);

  function groupsInOrder() {
    const corner = (group: DockviewGroupPanel) => group.api.boundingBox ?? { top: 0, left: 0 };
    return api.groups.toSorted((a, b) => corner(a).top - corner(b).top || corner(a).left - corner(b).left);
  }

  const follow = () =>
    batch(() => {
      setActive(api.activePanel?.id);
      setZoomed(api.hasMaximizedGroup());
      if (!api.hasMaximizedGroup())
        setFronts(groupsInOrder().flatMap((group) => group.activePanel?.id ?? []));
    });
  api.onDidLayoutChange(follow);
  api.onDidActivePanelChange(follow);
  api.onDidMaximizedGroupChange(follow);

  function load(layout: SerializedDockview) {
    api.fromJSON(layout, { reuseExistingPanels: true });
    follow();
  }

  /** A zoomed wall stays zoomed, on the tile that is now active. */
  function activate(tile: string | undefined) {
    const panel = tile ? api.getPanel(tile) : undefined;
    if (!panel || panel === api.activePanel) return;
    const zoomed = api.hasMaximizedGroup();
    batch(() => {
      panel.api.setActive();
      if (zoomed) api.maximizeGroup(panel);
    });
  }

  function rearrange(change: (grid: SerializedDockview["grid"]) => SerializedDockview["grid"]) {
    const before = active();
    if (!before) return;
    api.exitMaximizedGroup();
    const layout = api.toJSON();
    load({ panels: layout.panels, grid: change(layout.grid) });
    activate(before);
  }

  const tilesInOrder = () => groupsInOrder().flatMap((group) => group.panels.map(({ id }) => id));
  const neighbour = (direction: Direction) =>
    api.activeGroup && api.adjacentGroupInDirection(api.activeGroup, direction);

  return {
    api,
    element,
    active,
    isZoomed,
    fronts,
    load,
    activate,

    /** Leaves the active tile as it is. */
    add(tile: string, asked?: Beside) {
      const present = api.getPanel(tile);
      if (present && isPhone()) return;
      const beside = isPhone() ? ({ tile: active() ?? "", side: "within" } as const) : asked;
      const reference = beside && api.getPanel(beside.tile);
      if (present)
        return void (
          reference && present.api.moveTo({ group: reference.group, position: SIDES[beside.side] })
        );
      const position = reference
        ? { referencePanel: reference, direction: beside.side }
        : placeIn(api.toJSON().grid);
      api.addPanel({ id: tile, component: "tile", position, inactive: api.totalPanels > 0 });
      follow();
    },

    activateTowards: (direction: Direction) => activate(neighbour(direction)?.activePanel?.id),
    activateNumber: (number: number) => activate(fronts()[number - 1]),
    activateNext(step: 1 | -1) {
      const tiles = isZoomed() ? api.panels.map(({ id }) => id) : tilesInOrder();
      activate(tiles.at((tiles.indexOf(active() ?? "") + step) % tiles.length));
    },

    /** Out of its stack if it is in one, and else past its neighbour. */
    moveTowards(direction: Direction) {
      const panel = api.activePanel;
      const past = panel && panel.group.size > 1 ? panel.group : neighbour(direction)?.activePanel?.group;
      if (past) panel?.api.moveTo({ group: past, position: SIDES[direction] });
    },

    toggleZoom() {
      if (api.hasMaximizedGroup()) api.exitMaximizedGroup();
      else if (api.activePanel) api.maximizeGroup(api.activePanel);
    },

    /** A phone has room for one tile, so the rest lie behind it. */
    makeStack() {
      const [front, group] = [active(), api.activeGroup];
      api.exitMaximizedGroup();
      for (const panel of api.panels) if (group && panel.group !== group) panel.api.moveTo({ group });
      activate(front);
    },

    evenOut: () => rearrange(evenedOut),
    makeGrid: () => rearrange((grid) => asGrid(grid, tilesInOrder())),
  };
}
