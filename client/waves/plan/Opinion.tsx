import { A } from "@solidjs/router";
import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createMemo, createSignal, For, Index, Show } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import { isActive } from "../../../shared/run.ts";
import { counted } from "../../../shared/text.ts";
import type { Opinion as Found } from "../../../shared/wave/wave-opinion.ts";
import { createFetched } from "../../api/fetched.ts";
import { routes, useProject } from "../../api/project.ts";
import { openNeed } from "../../runs/open-need.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { runLook, State, stepLook } from "../../ui/State.tsx";
import { showError } from "../../ui/toasts.tsx";
import { type Editor, useEditor } from "./editor.ts";

/** The plan's latest second opinion, kept up to date. */
export function createOpinion(editor: Editor) {
  const project = useProject();
  const action = createAction();
  const param = project.at(editor.wave().id);
  const route = routes.waves[":id"].opinion;
  const [run, setRun] = createSignal("");
  const [isFolded, setFolded] = createSignal(false);
  const fetched = createFetched(
    () => [editor.wave(), project.runs.revision(run())],
    async () => {
      const opinion = (await answerOf(route.$get({ param }))) as Found | null;
      setRun(opinion?.id ?? "");
      return opinion;
    },
  );
  return {
    value: fetched.value,
    isBusy: action.isBusy,
    isFolded,
    setFolded,
    error: () => action.error() ?? fetched.error(),
    ask: () =>
      action.run(async () => {
        await editor.saved();
        setRun((await answerOf(route.$post({ param }))).id);
        setFolded(false);
      }),
  };
}

/** Each point with its answer. An answer that quotes no point word for word stands by itself. */
function pointsOf({ points, accepted, disputed }: Found) {
  const texts = new Set([...points, ...accepted, ...disputed].map(({ point }) => point));
  const about = <Entry extends { point: string }>(list: Entry[], text: string) =>
    list.find(({ point }) => point === text);
  return [...texts].map((point) => ({
    ...about(points, point),
    ...about(accepted, point),
    ...about(disputed, point),
    point,
  }));
}

export function Opinion(props: { of: ReturnType<typeof createOpinion>; onRow(id: string): void }) {
  const project = useProject();
  const editor = useEditor();
  const { value, error, isFolded, setFolded } = props.of;
  const points = createMemo(() => {
    const opinion = value();
    return opinion ? pointsOf(opinion) : [];
  });
  function rowsIn(where = "") {
    const words = where.split(/[\s,;:()]+/).map((word) => word.replace(/\.$/, ""));
    return editor.wave().rows.flatMap(({ id }) => (words.includes(id) ? id : []));
  }

  return (
    <>
      <Problem>{error()}</Problem>
      <Show when={value()}>
        {(opinion) => (
          <section class="pane plan-opinion" aria-label="Second opinion">
            <header class="heading">
              <h2>Second opinion</h2>
              <Show
                when={opinion().state !== "succeeded"}
                fallback={<span class="tag">{counted(points().length, "point")}</span>}
              >
                <State look={runLook(opinion())} />
              </Show>
              <Show when={opinion().isOutdated}>
                <span class="tag">Of an earlier version</span>
              </Show>
              <span class="grow" />
              <Show when={opinion().active.find(({ need }) => need)}>
                {(attempt) => (
                  <button
                    type="button"
                    class="button small primary"
                    onClick={() => openNeed(opinion().id, attempt().id)}
                  >
                    Answer
                  </button>
                )}
              </Show>
              <Show when={isActive(opinion())}>
                <button
                  type="button"
                  class="button small"
                  onClick={() => project.stopRun(opinion().id).catch(showError)}
                >
                  Stop
                </button>
              </Show>
              <A class="link" href={project.href(`runs/${opinion().id}`)}>
                Trace
              </A>
              <IconButton label={isFolded() ? "Unfold" : "Fold"} onClick={() => setFolded(!isFolded())}>
                <Show when={isFolded()} fallback={<ChevronDown />}>
                  <ChevronUp />
                </Show>
              </IconButton>
            </header>
            <Show when={!isFolded()}>
              <Show when={isActive(opinion())}>
                <p class="line wrap">
                  <Index each={opinion().steps}>
                    {(step) => <State look={{ ...stepLook(step()), word: step().name }} />}
                  </Index>
                </p>
              </Show>
              <Show when={!isActive(opinion()) && opinion().reason}>
                {(reason) => <p class="dim">{reason()}</p>}
              </Show>
              <Show when={opinion().state === "succeeded" && points().length === 0}>
                <p class="dim">The reviewer has raised no point.</p>
              </Show>
              <ol>
                <Index each={points()}>
                  {(point) => (
                    <li>
                      <div class="line">
                        <b class="grow">{point().point}</b>
                        <For each={rowsIn(point().where)}>
                          {(id) => (
                            <button type="button" class="button small" onClick={() => props.onRow(id)}>
                              Edit {id}
                            </button>
                          )}
                        </For>
                      </div>
                      <p class="dim">
                        {[point().where, point().evidence ?? point().reviewer].filter(Boolean).join(": ")}
                      </p>
                      <Show when={point().fix}>
                        <p>
                          <span data-tone="ok">Accepted.</span> {point().fix}
                        </p>
                      </Show>
                      <Show when={point().worker}>
                        <p>
                          <span data-tone="input">Disputed.</span> {point().worker}
                        </p>
                      </Show>
                    </li>
                  )}
                </Index>
              </ol>
            </Show>
          </section>
        )}
      </Show>
    </>
  );
}
