import { A, useSearchParams } from "@solidjs/router";
import { Match, Switch } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Wave } from "../../shared/wave.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Loaded } from "../runs/Loaded.tsx";
import { State } from "../ui/State.tsx";
import { CarryOver } from "./CarryOver.tsx";
import { Flight } from "./Flight.tsx";
import { RowGraph } from "./RowGraph.tsx";
import { waveLook } from "./wave-look.ts";

export function WaveScreen(props: { id: string }) {
  const project = useProject();
  const [search] = useSearchParams<{ plan: string }>();
  const fetched = createFetched(
    () => [project.connection(), project.waves.revision(props.id), project.catalog()],
    () => answerOf(routes.waves[":id"].$get({ param: project.at(props.id) })) as Promise<Wave>,
  );
  return (
    <Loaded from={fetched}>
      {(wave) => (
        <>
          <header class="toolbar">
            <A class="dim" href={project.href("waves")}>
              Waves
            </A>
            <h1 class="clip">{wave().name}</h1>
            <State look={waveLook(wave())} />
          </header>
          <Switch fallback={<Flight wave={wave()} />}>
            <Match when={wave().state === "draft" || search.plan !== undefined}>
              <RowGraph rows={wave().rows} />
            </Match>
            <Match when={wave().state === "closed"}>
              <CarryOver wave={wave()} />
            </Match>
          </Switch>
        </>
      )}
    </Loaded>
  );
}
