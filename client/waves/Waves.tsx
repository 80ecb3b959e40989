import "./waves.css";
import { useParams } from "@solidjs/router";
import { Show } from "solid-js";
import { useProject } from "../api/project.ts";
import { WaveList } from "./WaveList.tsx";
import { WaveScreen } from "./WaveScreen.tsx";

export function Waves() {
  const project = useProject();
  const params = useParams();
  function opened() {
    const prefix = params.wave;
    const matches = project.waves.all().filter(({ id }) => prefix && id.startsWith(prefix));
    // One that was made a moment ago may not have been announced yet.
    return matches.length === 1 ? matches[0]?.id : prefix;
  }
  return (
    <div class="screen waves">
      <Show when={opened()} fallback={<WaveList />} keyed>
        {(id) => <WaveScreen id={id} />}
      </Show>
    </div>
  );
}
