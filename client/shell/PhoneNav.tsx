import { useNavigate } from "@solidjs/router";
import Bell from "lucide-solid/icons/bell";
import Columns from "lucide-solid/icons/columns-3";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Terminal from "lucide-solid/icons/square-terminal";
import { type JSX, Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { openNewWork } from "../new-work/NewWork.tsx";
import { Menu, type MenuEntry } from "../ui/Menu.tsx";
import { SCREENS, useScreen } from "./screens.ts";

const { wall: _wall, board: _board, ...OTHERS } = SCREENS;

/** The way between screens on a phone, where a thumb reaches it. */
export function PhoneNav() {
  const project = useProject();
  const navigate = useNavigate();
  const screen = useScreen();
  const isElsewhere = () => screen() in OTHERS;
  const entries = (): MenuEntry[] => [
    { label: "New work…", act: () => openNewWork() },
    "separator",
    ...Object.entries(OTHERS).map(([path, label]) => ({
      label,
      isChosen: path === screen(),
      act: () => navigate(project.href(path)),
    })),
  ];

  const Tab = (props: { path: string; children: JSX.Element }) => (
    <a href={project.href(props.path)} aria-current={screen() === props.path ? "page" : undefined}>
      {props.children}
    </a>
  );

  return (
    <nav class="phone-nav" aria-label="Screens">
      <Tab path="">
        <Bell /> Needs you <Show when={project.attention.length}>{(count) => <b>{count()}</b>}</Show>
      </Tab>
      <Tab path="wall">
        <Terminal /> Terminal
      </Tab>
      <Tab path="board">
        <Columns /> Board
      </Tab>
      <Menu label="More screens" class={isElsewhere() ? "active" : ""} entries={entries()}>
        <Ellipsis /> More
      </Menu>
    </nav>
  );
}
