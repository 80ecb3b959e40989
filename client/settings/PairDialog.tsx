import { createEffect, createSignal, on, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { isLoopbackName } from "../../shared/origin.ts";
import { api } from "../api/client.ts";
import { createFetched } from "../api/fetched.ts";
import { useProject } from "../api/project.ts";
import { Problem } from "../ui/action.tsx";
import { Copyable } from "../ui/Copyable.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Select } from "../ui/Field.tsx";
import { Mark } from "../ui/State.tsx";

const THIS_MACHINE = "";
// The standard asks for four modules of white around the code.
const QUIET_ZONE = 4;

async function pictureOf(url: string) {
  const { renderSVG } = await import("uqr");
  return `data:image/svg+xml,${encodeURIComponent(renderSVG(url, { border: QUIET_ZONE }))}`;
}

type Props = {
  origins: string[];
  origin?: string;
  devices: { id: string; name: string }[];
  onClose(): void;
};

export function PairDialog(props: Props) {
  const project = useProject().id;
  const [origin, setOrigin] = createSignal(props.origin ?? props.origins.at(-1) ?? THIS_MACHINE);
  const link = createFetched(origin, async () => {
    const { url } = await answerOf(api.links.$post({ json: { origin: origin() || undefined, project } }));
    // A phone would take such a name for itself.
    return { url, picture: isLoopbackName(new URL(url).hostname) ? undefined : await pictureOf(url) };
  });
  const [known, setKnown] = createSignal(props.devices);
  createEffect(on(link.value, () => setKnown(props.devices)));
  const paired = () => props.devices.find(({ id }) => !known().some((device) => device.id === id));

  return (
    <Dialog title="Pair a device" class="pairing" onClose={props.onClose}>
      <Show when={props.origins.length > 0}>
        <Select
          label="It reaches Muster at"
          options={[
            ...props.origins.map((id) => ({ id, label: id })),
            { id: THIS_MACHINE, label: "Muster's own address" },
          ]}
          value={origin()}
          onChange={setOrigin}
        />
      </Show>
      <Show
        when={!paired() && link.value()}
        fallback={
          <Show when={paired()} fallback={!link.error() && <p class="dim">Making a link…</p>}>
            <output class="line">
              <Mark tone="ok" /> {paired()?.name} is paired.
            </output>
          </Show>
        }
      >
        {(shown) => (
          <>
            <Show when={shown().picture}>
              <img src={shown().picture} alt="QR code of the link" width="260" height="260" />
            </Show>
            <Copyable>{shown().url}</Copyable>
            <p class="dim">
              {shown().picture ? "Scan the code, or open the link." : "Open the link in the other browser."}{" "}
              It works once, within ten minutes, and whoever uses it can run commands as you.
              <Show when={props.origins.length === 0}> For a phone, first add a TLS proxy's origin.</Show>
            </p>
          </>
        )}
      </Show>
      <Problem>{link.error()}</Problem>
    </Dialog>
  );
}
