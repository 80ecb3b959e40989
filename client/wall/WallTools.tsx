import ChevronDown from "lucide-solid/icons/chevron-down";
import Square from "lucide-solid/icons/circle-stop";
import LayoutGrid from "lucide-solid/icons/layout-grid";
import Send from "lucide-solid/icons/send";
import { answerOf } from "../../shared/answer.ts";
import { counted } from "../../shared/text.ts";
import { routes, useProject } from "../api/project.ts";
import { askForName, confirmThen } from "../ui/dialogs.tsx";
import { Menu, type MenuEntry } from "../ui/Menu.tsx";
import { openMessage } from "./MessageDialog.tsx";
import { useWall } from "./wall.ts";

/** In full screen, Chromium lets a tab have the keys that it otherwise keeps, such as Ctrl+W. */
async function takeEveryKey() {
  await document.documentElement.requestFullscreen();
  await (navigator as { keyboard?: { lock(): Promise<void> } }).keyboard?.lock();
}

export function WallTools() {
  const project = useProject();
  const { dock, layouts, tiles, focus } = useWall();
  const hidden = () => [...tiles.live()].filter((tile) => !dock.api.getPanel(tile));
  const ended = () => dock.api.panels.filter(({ id }) => !tiles.isLive(id));
  const thenFocus = (act: () => void) => () => {
    act();
    focus();
  };

  const live = project.liveAgents;
  function stopAll() {
    const text = "Every run and agent of this project ends, with all that it started. Each can be resumed.";
    confirmThen({ title: `Stop ${counted(live().length, "agent")}?`, text, submit: "Stop all" }, () =>
      answerOf(routes.agents.stop.$post({ param: project.param })),
    );
  }

  const entries = (): MenuEntry[] => [
    { label: "Even out", act: thenFocus(dock.evenOut) },
    { label: "Arrange in a grid", act: thenFocus(dock.makeGrid) },
    { label: "Show every live agent", act: thenFocus(() => hidden().map((tile) => dock.add(tile))) },
    { label: "Hide ended agents", act: thenFocus(() => ended().map((panel) => panel.api.close())) },
    { label: "Full screen, with every key", act: () => takeEveryKey().then(focus) },
    "separator",
    ...layouts.names().map((name) => ({
      label: name,
      isChosen: name === layouts.current(),
      act: thenFocus(() => layouts.open(name)),
    })),
    "separator",
    { label: "Save as a new layout…", act: () => askForName("New layout", "", layouts.saveAs) },
    {
      label: "Rename this layout…",
      act: () => askForName("Rename the layout", layouts.current(), layouts.rename),
    },
    { label: "Delete this layout", disabled: layouts.names().length < 2, act: layouts.remove },
  ];

  return (
    <>
      <button
        type="button"
        class="button quiet dim wall-tool"
        title="Message"
        disabled={live().length === 0}
        onClick={openMessage}
      >
        <Send /> Message
      </button>
      <button
        type="button"
        class="button quiet dim wall-tool stop-all"
        title="Stop all"
        disabled={live().length === 0}
        onClick={stopAll}
      >
        <Square /> Stop all
      </button>
      <Menu label="Layout" class="button quiet dim wall-tool" entries={entries()}>
        <LayoutGrid /> {layouts.current()} <ChevronDown />
      </Menu>
    </>
  );
}
