import "./shell.css";
import { Navigate, Route, Router } from "@solidjs/router";
import { type Component, Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { token } from "../api/token.ts";
import { AppShortcut, FollowLaunches, ToLastProject } from "../install/launches.tsx";
import { Reached } from "../install/Reached.tsx";
import { MissingScreen, UpdateNotice } from "../install/UpdateNotice.tsx";
import { lazy } from "../ui/lazy.ts";
import { Toasts } from "../ui/toasts.tsx";
import { Unpaired } from "../welcome/Unpaired.tsx";
import { Welcome } from "../welcome/Welcome.tsx";
import { NoSuchPage } from "./NoSuchPage.tsx";
import { Opening } from "./Opening.tsx";
import { lastProject, ProjectFrame } from "./ProjectFrame.tsx";

const LoadingTickets = () => (
  <div class="screen empty">
    <output class="dim">Loading the tickets…</output>
  </div>
);

/** Only the wall opens before a large board has arrived. */
function screen(load: () => Promise<Component>) {
  const Screen = lazy(async () => ({ default: await load() }), MissingScreen);
  return () => (
    <Show when={useProject().hasTickets()} fallback={<LoadingTickets />}>
      <Screen />
    </Show>
  );
}

const Board = screen(async () => (await import("../board/Board.tsx")).Board);
const Combos = screen(async () => (await import("../combos/Combos.tsx")).Combos);
const Runs = screen(async () => (await import("../runs/Runs.tsx")).Runs);
const Waves = screen(async () => (await import("../waves/Waves.tsx")).Waves);
const Intake = screen(async () => (await import("../intake/Intake.tsx")).Intake);
const Review = screen(async () => (await import("../review/Review.tsx")).Review);
const Worktrees = screen(async () => (await import("../worktrees/Worktrees.tsx")).Worktrees);
const Usage = screen(async () => (await import("../usage/UsageScreen.tsx")).UsageScreen);
const Settings = screen(async () => (await import("../settings/Settings.tsx")).Settings);

const Start = () => (
  <Show when={lastProject.value()} fallback={<Welcome />}>
    {(id) => <Navigate href={`/p/${id()}`} />}
  </Show>
);

export const App = () => (
  <Reached>
    <Show when={token()} fallback={<Unpaired />}>
      <Router root={FollowLaunches}>
        <Route path="/" component={Start} />
        <Route path="/open" component={Welcome} />
        <Route path="/go/:place" component={ToLastProject} />
        <Route path="/p/:project" component={ProjectFrame}>
          {/* The frame itself holds the wall, so that its terminals outlive a visit to another screen. */}
          <Route path="/wall" />
          <Route path="/" component={Opening} />
          <Route path="/board/:item?" component={Board} />
          <Route path="/combos" component={Combos} />
          <Route path="/runs/:run?" component={Runs} />
          <Route path="/waves/:wave?" component={Waves} />
          <Route path="/intake/:request?" component={Intake} />
          <Route path="/review" component={Review} />
          <Route path="/worktrees" component={Worktrees} />
          <Route path="/usage" component={Usage} />
          <Route path="/settings" component={Settings} />
          <Route path="/go/:place" component={AppShortcut} />
          <Route path="*" component={NoSuchPage} />
        </Route>
        <Route path="*" component={() => <Navigate href="/" />} />
      </Router>
    </Show>
    <UpdateNotice />
    <Toasts />
  </Reached>
);
