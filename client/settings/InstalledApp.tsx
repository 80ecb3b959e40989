import { Match, Show, Switch } from "solid-js";
import { canInstall, install, isInstalled } from "../install/offer.ts";

export const InstalledApp = () => (
  <section class="stack" aria-label="The app">
    <div class="line">
      <h2 class="grow">The app</h2>
      <Show when={canInstall()}>
        <button type="button" class="button" onClick={install}>
          Install Muster
        </button>
      </Show>
    </div>
    <p class="dim">
      Installed, Muster has its own window and icon, with shortcuts and a count of what needs you.{" "}
      <Switch>
        <Match when={isInstalled()}>This is that window.</Match>
        <Match when={!canInstall()}>
          Look for Install, Add to Dock or Add to Home Screen in your browser's menu.
        </Match>
      </Switch>{" "}
      <code>muster autostart on</code> starts its server at each login.
    </p>
  </section>
);
