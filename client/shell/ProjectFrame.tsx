import { A, Navigate, type RouteSectionProps, useMatch } from "@solidjs/router";
import { createEffect, createMemo, type JSX, Match, Show, Switch } from "solid-js";
import * as v from "valibot";
import { createProject, ProjectContext } from "../api/project.ts";
import { createAlerts } from "../attention/alerts.ts";
import { useAppCommands } from "../commands/app-commands.ts";
import { dispatchKeys } from "../commands/dispatch.ts";
import { MissingScreen } from "../install/UpdateNotice.tsx";
import { passTabThroughTerminals } from "../terminal/tab-through.ts";
import { Problem } from "../ui/action.tsx";
import { Dialogs } from "../ui/dialogs.tsx";
import { lazy } from "../ui/lazy.ts";
import { isPhone } from "../ui/phone.ts";
import { createStored } from "../ui/stored.ts";
import { showError } from "../ui/toasts.tsx";
import { Wall } from "../wall/Wall.tsx";
import { createWall, WallContext } from "../wall/wall.ts";
import { Header } from "./Header.tsx";
import { keepFocus } from "./keep-focus.ts";
import { guardLeaving } from "./leaving.tsx";
import { Offline } from "./Offline.tsx";
import { PhoneNav } from "./PhoneNav.tsx";
import { Sidebar } from "./Sidebar.tsx";
import { SkipLink } from "./SkipLink.tsx";
import { keepTitle } from "./title.ts";

const RestoreScreen = lazy(
  async () => ({ default: (await import("../exchange/RestoreScreen.tsx")).RestoreScreen }),
  MissingScreen,
);

export const lastProject = createStored("project", v.string(), "");

export const ProjectFrame = (props: RouteSectionProps) => (
  <Show when={props.params.project} keyed>
    {(id) => <OpenProject id={id}>{props.children}</OpenProject>}
  </Show>
);

function ToOpen(props: { wasListed: boolean }) {
  // One that leaves the list under an open page was removed on purpose.
  if (!props.wasListed)
    showError("The project in that address is not in Muster's list. Open its folder to add it.");
  return <Navigate href="/open" />;
}

function OpenProject(props: { id: string; children: JSX.Element }) {
  const project = createProject(props.id);
  const wall = createWall(project);
  createAlerts(project, wall);
  useAppCommands(project, wall);
  dispatchKeys();
  const { summary } = project;
  const start = useMatch(() => "/p/:project");
  // On a phone the sidebar then takes the place of the screen, unless that has trouble to tell.
  const isAtStart = () => Boolean(start()) && !summary()?.error && !summary()?.loss;
  const wasListed = createMemo((was: boolean) => was || Boolean(summary()), false);
  const isUnknown = () => project.projects() !== undefined && !summary();

  createEffect(() => project.projects() && lastProject.set(summary()?.id ?? ""));
  keepTitle(project);
  guardLeaving();
  keepFocus();
  passTabThroughTerminals();

  return (
    <ProjectContext.Provider value={project}>
      <WallContext.Provider value={wall}>
        <div class="frame" classList={{ "at-start": isAtStart() }}>
          <SkipLink />
          <Header name={summary()?.name} />
          <Sidebar />
          <main>
            <Switch>
              <Match when={isUnknown()}>
                <ToOpen wasListed={wasListed()} />
              </Match>
              <Match when={summary()?.loss}>{(loss) => <RestoreScreen loss={loss()} />}</Match>
              <Match when={summary()?.error}>
                <div class="empty">
                  <h1>This project cannot be opened</h1>
                  <Problem>{summary()?.error}</Problem>
                  <div class="line">
                    <button type="button" class="button primary" onClick={project.reconnect}>
                      Try again
                    </button>
                    <A class="button" href="/open">
                      Open a project
                    </A>
                  </div>
                </div>
              </Match>
              <Match when={project.isLoaded()}>
                <Wall />
                {props.children}
              </Match>
            </Switch>
          </main>
          <Show when={isPhone()}>
            <PhoneNav />
          </Show>
        </div>
        <Dialogs />
        <Offline fleet={project} />
      </WallContext.Provider>
    </ProjectContext.Provider>
  );
}
