import { A, useNavigate } from "@solidjs/router";
import ChevronDown from "lucide-solid/icons/chevron-down";
import Settings from "lucide-solid/icons/settings";
import { For, Show } from "solid-js";
import { counted } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { hintOf } from "../commands/keymap.ts";
import { PaletteButton } from "../commands/palette/PaletteButton.tsx";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { openNewWork } from "../new-work/NewWork.tsx";
import { Menu, type MenuEntry } from "../ui/Menu.tsx";
import { State } from "../ui/State.tsx";
import { Today } from "../usage/Today.tsx";
import { WallTools } from "../wall/WallTools.tsx";
import { useWall } from "../wall/wall.ts";
import { startDemo } from "../welcome/demo.ts";
import { SCREENS, useScreen } from "./screens.ts";

// Settings has an icon of its own.
const { settings: _settings, ...TABS } = SCREENS;

export function Header(props: { name: string | undefined }) {
  const project = useProject();
  const wall = useWall();
  const navigate = useNavigate();
  const screen = useScreen();

  const projects = (): MenuEntry[] => [
    ...(project.projects() ?? []).map(({ id, name }) => ({
      label: name,
      isChosen: id === project.id,
      act: () => navigate(`/p/${id}`),
    })),
    "separator",
    { label: "Open a project…", act: () => navigate("/open") },
    { label: "Try the demo", act: async () => navigate(await startDemo()) },
  ];

  return (
    <header class="header line">
      <div class="project">
        <Menu label="Project" class="button quiet" placement="bottom-start" entries={projects()}>
          <b class="clip">{props.name ?? "Muster"}</b>
          <ChevronDown class="dim" />
        </Menu>
      </div>
      <nav class="line grow" aria-label="Screens">
        <For each={Object.entries(TABS)}>
          {([path, name]) => (
            <a
              href={project.href(path)}
              classList={{ active: screen() === path }}
              aria-current={screen() === path ? "page" : undefined}
            >
              {name}
            </a>
          )}
        </For>
      </nav>
      <Show when={project.catalog()?.untrusted.length}>
        {(count) => (
          <A class="button quiet header-trust" href={project.href("settings")} title="Files to review">
            <State look={{ tone: "input", word: `${counted(count(), "file")} to review` }} />
          </A>
        )}
      </Show>
      <Today />
      <Show when={wall.isShown() && project.isLoaded()}>
        <WallTools />
      </Show>
      <PaletteButton />
      <A class="icon-button" href={project.href("settings")} aria-label="Settings" title="Settings">
        <Settings />
      </A>
      <button type="button" class="button new-work-button" title={hintOf("app.work")} onClick={openNewWork}>
        New work
      </button>
      <button type="button" class="button primary" title={hintOf("app.launch")} onClick={() => openLaunch()}>
        New agent
      </button>
    </header>
  );
}
