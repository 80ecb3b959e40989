import "./devices.css";
import { Index, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { shortId } from "../../shared/text.ts";
import { api } from "../api/client.ts";
import { createFetched } from "../api/fetched.ts";
import { useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { confirmThen, openDialog } from "../ui/dialogs.tsx";
import { State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { repeatWhileVisible } from "../ui/visible.ts";
import { Origins } from "./Origins.tsx";
import { PairDialog } from "./PairDialog.tsx";

// The server does not announce a device that pairs or leaves.
const REFRESH_MS = 2000;

const minuteOf = (at: number) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Devices() {
  const { connection } = useProject();
  const devices = createFetched(connection, () => answerOf(api.devices.$get()));
  const named = createFetched(connection, () => answerOf(api.origins.$get()));
  const origins = () => named.value()?.map(({ origin }) => origin) ?? [];
  const refresh = () => Promise.all([devices.refresh(), named.refresh()]);
  repeatWhileVisible(REFRESH_MS, refresh);

  const pair = (origin?: string) =>
    openDialog((close) => (
      <PairDialog origins={origins()} origin={origin} devices={devices.value() ?? []} onClose={close} />
    ));

  function revoke({ id, current }: { id: string; current: boolean }) {
    const act = () => answerOf(api.devices[":id"].$delete({ param: { id } })).then(refresh);
    if (!current) return void act().catch(showError);
    const text = "You will need a new link from another device, or from the machine where Muster runs.";
    confirmThen({ title: "Revoke this browser?", text, submit: "Revoke" }, act);
  }

  return (
    <>
      <section class="stack" aria-label="Paired browsers">
        <div class="line">
          <h2 class="grow">Paired browsers</h2>
          <button type="button" class="button" onClick={() => pair()}>
            Pair a device…
          </button>
        </div>
        <p class="dim">Each can run commands as you. Revoking one closes its connections at once.</p>
        <Show when={devices.value()}>
          <ul class="rows">
            <Index each={devices.value()}>
              {(device) => (
                <li class="line">
                  <div class="grow">
                    <div class="line wrap">
                      {device().name}
                      <Show when={device().current}>
                        <span class="tag">This one</span>
                      </Show>
                      <Show
                        when={device().connected}
                        fallback={
                          <span class="dim">
                            Last used {minuteOf(device().lastUsedAt ?? device().pairedAt)}
                          </span>
                        }
                      >
                        <State look={{ tone: "ok", word: "Connected" }} />
                      </Show>
                    </div>
                    <small class="dim">
                      {shortId(device().id)} · paired {minuteOf(device().pairedAt)}
                      <Show when={device().origin}>{(origin) => ` at ${new URL(origin()).host}`}</Show>
                    </small>
                  </div>
                  <button type="button" class="button" onClick={() => revoke(device())}>
                    Revoke
                  </button>
                </li>
              )}
            </Index>
          </ul>
        </Show>
        <Problem>{devices.error()}</Problem>
      </section>
      <Origins origins={origins()} error={named.error()} onChange={refresh} onPair={pair} />
    </>
  );
}
