import "./shell.css";
import { Navigate, Route, Router } from "@solidjs/router";
import { lazy, Show } from "solid-js";
import { token } from "../api/token.ts";
import { Toasts } from "../ui/toasts.tsx";
import { Unpaired } from "../welcome/Unpaired.tsx";
import { Welcome } from "../welcome/Welcome.tsx";
import { NoSuchPage } from "./NoSuchPage.tsx";
import { Opening } from "./Opening.tsx";
import { lastProject, ProjectFrame } from "./ProjectFrame.tsx";
import { UpdateNotice } from "./UpdateNotice.tsx";

const Board = lazy(async () => ({ default: (await import("../board/Board.tsx")).Board }));
const Combos = lazy(async () => ({ default: (await import("../combos/Combos.tsx")).Combos }));
const Runs = lazy(async () => ({ default: (await import("../runs/Runs.tsx")).Runs }));
const Waves = lazy(async () => ({ default: (await import("../waves/Waves.tsx")).Waves }));
const Intake = lazy(async () => ({ default: (await import("../intake/Intake.tsx")).Intake }));
const Review = lazy(async () => ({ default: (await import("../review/Review.tsx")).Review }));
const Worktrees = lazy(async () => ({ default: (await import("../worktrees/Worktrees.tsx")).Worktrees }));
const Usage = lazy(async () => ({ default: (await import("../usage/UsageScreen.tsx")).UsageScreen }));
const Settings = lazy(async () => ({ default: (await import("../settings/Settings.tsx")).Settings }));

const Start = () => (
  <Show when={lastProject.value()} fallback={<Welcome />}>
    {(id) => <Navigate href={`/p/${id()}`} />}
  </Show>
);

export const App = () => (
  <>
    <Show when={token()} fallback={<Unpaired />}>
      <Router>
        <Route path="/" component={Start} />
        <Route path="/open" component={Welcome} />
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
          <Route path="*" component={NoSuchPage} />
        </Route>
        <Route path="*" component={() => <Navigate href="/" />} />
      </Router>
    </Show>
    <UpdateNotice />
    <Toasts />
  </>
);
