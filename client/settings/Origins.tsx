import { createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { api } from "../api/client.ts";
import { Problem } from "../ui/action.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { confirmThen, openDialog } from "../ui/dialogs.tsx";
import { TextField } from "../ui/Field.tsx";

type Props = { origins: string[]; error?: string; onChange(): unknown; onPair(origin: string): void };

function OriginDialog(props: { onAdded(): unknown; onClose(): void }) {
  const [origin, setOrigin] = createSignal("");
  const add = () => answerOf(api.origins.$post({ json: { origin: origin() } })).then(props.onAdded);
  return (
    <Dialog title="Add an origin" submit="Add" onSubmit={add} onClose={props.onClose}>
      <TextField
        label="Origin"
        hint="As the other browser's address bar shows it. For a tunnel, such as http://localhost:4871."
        placeholder="https://muster.example.com"
        value={origin()}
        onChange={setOrigin}
        required
        autofocus
      />
      <p class="dim">Add only a name that you control. Each device there must still be paired.</p>
    </Dialog>
  );
}

export function Origins(props: Props) {
  const add = () => openDialog((close) => <OriginDialog onAdded={props.onChange} onClose={close} />);
  const remove = (origin: string) =>
    confirmThen(
      {
        title: `Remove ${new URL(origin).host}?`,
        text: `Muster stops answering there, and revokes the devices that were paired there${origin === location.origin ? ", this one among them" : ""}.`,
        submit: "Remove",
      },
      () => answerOf(api.origins.$delete({ query: { origin } })).then(props.onChange),
    );

  return (
    <section class="stack" aria-label="Tunnels and proxies">
      <div class="line">
        <h2 class="grow">Tunnels and proxies</h2>
        <button type="button" class="button" onClick={add}>
          Add an origin…
        </button>
      </div>
      <p class="dim">
        Muster listens only on this machine. To reach it from another, set up an SSH tunnel or a TLS proxy,
        and name its origin here. The manual's <code>docs/remote.md</code> has both.
      </p>
      <Show when={props.origins.length > 0}>
        <ul class="rows">
          <For each={props.origins}>
            {(origin) => (
              <li class="line wrap">
                <span class="grow clip origin">{origin}</span>
                <button type="button" class="button" onClick={() => props.onPair(origin)}>
                  Pair…
                </button>
                <button type="button" class="button" onClick={() => remove(origin)}>
                  Remove…
                </button>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <Problem>{props.error}</Problem>
    </section>
  );
}
