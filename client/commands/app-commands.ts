import { useNavigate } from "@solidjs/router";
import type { Project } from "../api/project.ts";
import { createGoToNext } from "../attention/items.ts";
import { openLaunch } from "../launch/LaunchDialog.tsx";
import { openShell } from "../launch/shell.ts";
import { openNewWork } from "../new-work/NewWork.tsx";
import { SCREENS, type Screen } from "../shell/screens.ts";
import type { WallState } from "../wall/wall.ts";
import { type Command, titled, useCommands } from "./commands.ts";
import { openShortcuts } from "./open.tsx";
import { openPalette } from "./palette/Palette.tsx";

const inHeader = (selector: string) => document.querySelector<HTMLElement>(`.header ${selector}`);

/** What can be done from any screen of a project. */
export function useAppCommands(project: Project, wall: WallState) {
  const navigate = useNavigate();
  const leave = () => (inHeader(".active") ?? inHeader("button"))?.focus();
  const screens = Object.keys(SCREENS) as Screen[];
  const commands: Command[] = [
    titled("app.launch", () => openLaunch()),
    titled("app.work", openNewWork),
    titled("app.run", async () => (await import("../combos/RunDialog.tsx")).openRun()),
    titled("app.shell", () => openShell(project, wall)),
    titled("app.next", createGoToNext(project, wall)),
    ...screens.map((screen) => titled(`app.${screen}`, () => navigate(project.href(screen)))),
    titled("page.shortcuts", openShortcuts),
    { shortcut: "app.palette", act: openPalette },
    { shortcut: "app.leave", inFields: false, act: leave },
  ];
  const onceEach = commands.map((command) => ({ ...command, once: true }));
  useCommands(() => onceEach, { isGlobal: true });
}
