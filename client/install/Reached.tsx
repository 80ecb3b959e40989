import "./install.css";
import { createEffect, createMemo, type JSX, on, onCleanup, Show } from "solid-js";
import { probe } from "../api/client.ts";
import { hasBeenServed, type Trouble, trouble } from "../api/contact.ts";
import { token } from "../api/token.ts";
import { Copyable } from "../ui/Copyable.tsx";
import { State } from "../ui/State.tsx";

const PROBE_EVERY_MS = 1000;

const PAGES: Record<Trouble, { title: string; text: string; command?: string; aside?: () => JSX.Element }> = {
  down: {
    title: "Muster is not running",
    text: "Start it in a terminal, and this page takes you on to your work.",
    command: "muster",
    aside: () => (
      <>
        From a clone, <code>npm start</code> does the same, and <code>muster autostart on</code> starts it at
        each login. If it runs on another machine, check your tunnel or proxy too.
      </>
    ),
  },
  "old-server": {
    title: "Finish the update",
    text: "Muster has been updated, but its old server still runs. Restart it; your agents keep running.",
    command: "muster restart",
  },
  "old-page": { title: "Muster has been updated", text: "This is a saved copy of the old page. Reload it." },
  refused: {
    title: "Muster does not answer at this address",
    text: "If this is your own tunnel or proxy, name it on the machine where Muster runs.",
    command: `muster origin add ${location.origin}`,
    aside: () => "A proxy must also pass the Host header on unchanged.",
  },
};

function Unreached(props: { trouble: Trouble }) {
  const page = () => PAGES[props.trouble];
  createEffect(() => {
    document.title = page().title;
  });
  return (
    <main class="welcome narrow stack">
      <img src="/icon.svg" alt="" width="44" height="44" />
      <h1>{page().title}</h1>
      <p class="dim">{page().text}</p>
      <Show
        when={page().command}
        fallback={
          <button type="button" class="button primary" onClick={() => location.reload()}>
            Reload
          </button>
        }
      >
        {(command) => (
          <>
            <Copyable>{command()}</Copyable>
            <p class="dim">{page().aside?.()}</p>
            <output class="awaiting">
              <State look={{ tone: "waiting", word: "This page reconnects by itself" }} />
              <span class="dim clip">{location.host}</span>
            </output>
          </>
        )}
      </Show>
    </main>
  );
}

/** Shows the app, or what to do if the page was opened without a server that will serve it. */
export function Reached(props: { children: JSX.Element }) {
  const timer = setInterval(() => (trouble() || !hasBeenServed()) && void probe(), PROBE_EVERY_MS);
  onCleanup(() => clearInterval(timer));
  // An unpaired page makes no call of its own.
  if (!token()) void probe();

  const coldTrouble = createMemo<Trouble | undefined>((before) =>
    hasBeenServed() ? before : (trouble() ?? before),
  );
  // Nothing can have been typed here, and the server that has come may be of another build.
  createEffect(
    on(trouble, (now, before) => {
      if (before && coldTrouble() && (!now || now === "old-page")) location.reload();
    }),
  );

  return (
    <Show when={coldTrouble()} fallback={props.children}>
      {(found) => <Unreached trouble={found()} />}
    </Show>
  );
}
