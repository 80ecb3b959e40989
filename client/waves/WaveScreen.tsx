import { A, useNavigate, useSearchParams } from "@solidjs/router";
import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, Match, on, onMount, Show, Switch } from "solid-js";
import type { Wave } from "../../shared/wave/wave.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Loaded } from "../ui/Loaded.tsx";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import { onVisibilityChange } from "../ui/visible.ts";
import { CarryOver } from "./CarryOver.tsx";
import { openConfirm } from "./ConfirmDialog.tsx";
import { Flight } from "./Flight.tsx";
import { createEditor, EditorContext } from "./plan/editor.ts";
import { Plan } from "./plan/Plan.tsx";
import { PlanTools } from "./plan/PlanTools.tsx";
import { fetchWave } from "./requests.ts";

export function WaveScreen(props: { id: string }) {
  const project = useProject();
  const fetched = createFetched(
    () => [project.connection(), project.waves.revision(props.id), project.catalog()],
    () => fetchWave(project, props.id),
  );
  function isMissing() {
    const known = project.waves.get(props.id);
    return known ? known.deletedAt : (fetched.error() ?? fetched.value()?.deletedAt);
  }
  return (
    <Show
      when={isMissing()}
      fallback={<Loaded from={fetched}>{(wave) => <OpenWave wave={wave()} />}</Loaded>}
    >
      <div class="empty">
        <h1>No such wave</h1>
        <p>This project has no wave with the id in the address. It may be a draft that was deleted.</p>
        <A class="button" href={project.href("waves")}>
          All waves
        </A>
      </div>
    </Show>
  );
}

/** A draft shows its plan. A wave that has started shows its flight or its carry-over, with the plan a tab away. */
function OpenWave(props: { wave: Wave }) {
  const project = useProject();
  const navigate = useNavigate();
  const [search, setSearch] = useSearchParams<{ plan: string; confirm: string }>();
  const editor = createEditor(() => props.wave);
  const { id } = props.wave;
  const href = project.href(`waves/${id}`);
  const isDraft = () => props.wave.state === "draft";
  const showsPlan = () => isDraft() || search.plan !== undefined;
  nameView(() => props.wave.name);
  nameView(() => showsPlan() && "Plan");

  async function confirm() {
    await editor.saved();
    await openConfirm(project, id, () => navigate(href, { replace: true }));
  }

  // The forge may have news. What it says, or that it is away, comes with the wave's next change.
  function lookAtForge() {
    if (["running", "waiting"].includes(props.wave.state) && !document.hidden)
      routes.waves[":id"].look.$post({ param: project.at(id) }).catch(() => {});
  }
  onMount(lookAtForge);
  onVisibilityChange(lookAtForge);

  createEffect(
    on(
      () => search.confirm !== undefined,
      (isAsked) => {
        if (!isAsked) return;
        // Otherwise Back and a reload would ask again.
        setSearch({ confirm: undefined }, { replace: true });
        if (!props.wave.isConfirmed && !editor.isClosed()) confirm().catch(showError);
      },
    ),
  );

  return (
    <EditorContext.Provider value={editor}>
      <header class="toolbar">
        <A class="dim" href={project.href("waves")}>
          Waves
        </A>
        <ChevronRight class="dim" />
        <Show when={!isDraft()}>
          <nav class="line tabs" aria-label="Views">
            <a href={href} aria-current={!showsPlan()}>
              {editor.isClosed() ? "Carry-over" : "Flight"}
            </a>
            <a href={`${href}?plan`} aria-current={showsPlan()}>
              Plan{editor.error() && " (not saved)"}
            </a>
          </nav>
        </Show>
        <Show when={showsPlan()}>
          <PlanTools onConfirm={confirm} />
        </Show>
      </header>
      <Switch fallback={<Flight wave={props.wave} />}>
        <Match when={showsPlan()}>
          <Plan />
        </Match>
        <Match when={editor.isClosed()}>
          <CarryOver wave={props.wave} />
        </Match>
      </Switch>
    </EditorContext.Provider>
  );
}
