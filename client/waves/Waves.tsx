import "./waves.css";
import { A, useParams } from "@solidjs/router";
import { Match, Switch } from "solid-js";
import { useProject } from "../api/project.ts";
import { WaveList } from "./WaveList.tsx";
import { WaveScreen } from "./WaveScreen.tsx";

export function Waves() {
  const project = useProject();
  const params = useParams();
  const opened = () => {
    const wave = project.waves.get(params.wave);
    return wave && !wave.deletedAt ? wave.id : undefined;
  };
  return (
    <div class="screen waves">
      <Switch fallback={<WaveList />}>
        <Match when={opened()} keyed>
          {(id) => <WaveScreen id={id} />}
        </Match>
        <Match when={params.wave}>
          <div class="empty">
            <h1>No such wave</h1>
            <p>This project has no wave with the id in the address. It may be a draft that was deleted.</p>
            <A class="button" href={project.href("waves")}>
              All waves
            </A>
          </div>
        </Match>
      </Switch>
    </div>
  );
}
