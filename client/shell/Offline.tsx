import { Match, Show, Switch } from "solid-js";
import { trouble } from "../api/contact.ts";
import type { Fleet } from "../api/fleet.ts";
import { needsReload } from "../install/kept-texts.ts";
import { Mark } from "../ui/State.tsx";

/** For a server that goes away under an open page. */
export const Offline = (props: { fleet: Fleet }) => (
  <Show when={/offline|blocked/.test(props.fleet.connection()) && !needsReload()}>
    <output class="toast lasting line">
      <Mark tone="error" />
      <span>
        <Switch
          fallback={
            <>
              Muster's server is not answering. Run <code>muster</code>; this page reconnects by itself.
            </>
          }
        >
          <Match when={trouble() === "old-server"}>
            The server is of an older build than this page. Run <code>muster restart</code>.
          </Match>
          <Match when={trouble() === "refused"}>
            Muster no longer answers at this address. Name it again with <code>muster origin add</code>.
          </Match>
          <Match when={props.fleet.connection() === "blocked"}>
            Muster answers, but its WebSockets do not get through. Have your proxy pass on the Upgrade header.
          </Match>
        </Switch>
      </span>
    </output>
  </Show>
);
