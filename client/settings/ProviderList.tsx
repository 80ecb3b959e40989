import { Index, type JSX, Show } from "solid-js";
import { modesNote, type ProviderSummary } from "../../shared/provider.ts";
import type { Fleet } from "../api/fleet.ts";
import { Copyable } from "../ui/Copyable.tsx";
import { type Look, State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";

function lookOf({ available, install }: ProviderSummary): Look {
  if (available) return { tone: "ok", word: "Found" };
  return install ? { tone: "waiting", word: "Not installed" } : { tone: "error", word: "Not available" };
}

type Props = {
  fleet: Fleet;
  children?: JSX.Element;
  /** Above the list, which can be longer than the window. */
  notice?: JSX.Element;
  details?(provider: () => ProviderSummary): JSX.Element;
};

/** Which CLIs were found, and how to get or mend the others. */
export function ProviderList(props: Props) {
  const providers = () => props.fleet.catalog()?.providers;
  return (
    <>
      <div class="line">
        <h2 class="grow">Agent CLIs</h2>
        <button
          type="button"
          class="button quiet dim"
          onClick={() => props.fleet.refreshCatalog().catch(showError)}
        >
          Look again
        </button>
        {props.children}
      </div>
      <Show when={providers()?.every(({ shell, available }) => shell || !available)}>
        <p class="dim">
          No agent CLI was found. Install one with a command below, then look again. A Shell tile works
          without any.
        </p>
      </Show>
      {props.notice}
      <ul class="rows">
        <Index each={providers()} fallback={<li class="dim">Looking for them…</li>}>
          {(provider) => (
            <li class="stack">
              <div class="line">
                <b>{provider().name}</b>
                <Show when={provider().scope !== "built-in" && provider().id !== provider().name}>
                  <span class="tag" title={provider().file}>
                    {provider().id}
                  </span>
                </Show>
                <span class="grow dim clip" title={provider().path}>
                  {[provider().version, provider().path].filter(Boolean).join(" · ")}
                </span>
                <State look={lookOf(provider())} />
              </div>
              <Show when={!provider().available}>
                <Show when={provider().install} fallback={<p class="problem">{provider().error}</p>}>
                  {(install) => <Copyable>{install()}</Copyable>}
                </Show>
              </Show>
              <Show when={modesNote(provider())}>{(note) => <p class="dim">{note()}</p>}</Show>
              {props.details?.(provider)}
            </li>
          )}
        </Index>
      </ul>
    </>
  );
}
