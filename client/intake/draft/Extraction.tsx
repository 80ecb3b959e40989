import { A } from "@solidjs/router";
import { createSignal, Index, Match, type ParentProps, Show, Switch } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import { routes, useProject } from "../../api/project.ts";
import { Age } from "../../ui/Age.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { Mark } from "../../ui/State.tsx";
import { describeLimits, ProviderSelect } from "../ProviderSelect.tsx";

type Props = { request: IntakeRequest; onFillIn?(): void; onKeep(): unknown };

/** What the model is doing, why it gave no draft, or the offer to ask one. */
export function Extraction(props: Props) {
  const project = useProject();
  const [isOffered, setOffered] = createSignal(false);
  const provider = () => project.provider(props.request.provider ?? undefined);
  const name = () => provider()?.name ?? props.request.provider;
  const isUnderWay = () => ["received", "extracting"].includes(props.request.state) && props.request.provider;

  const Ways = () => (
    <>
      <Show when={props.onFillIn}>
        <button type="button" class="button" onClick={() => props.onFillIn?.()}>
          Fill it in myself
        </button>
      </Show>
      <Show when={props.request.state !== "received" && props.request.run}>
        {(run) => (
          <A class="link" href={project.href(`runs/${run()}`)}>
            Open its run
          </A>
        )}
      </Show>
    </>
  );

  return (
    <Switch
      fallback={
        <button type="button" class="button small quiet dim intake-again" onClick={() => setOffered(true)}>
          {props.request.run ? "Extract again…" : "Let a model draft it…"}
        </button>
      }
    >
      <Match when={isUnderWay()}>
        <div class="stack card intake-card" role="status">
          <div class="line">
            <Mark tone={props.request.state === "extracting" ? "working" : "waiting"} />
            <b class="grow">
              {props.request.state === "extracting"
                ? `${name()} is reading the source`
                : `Waiting for ${name()}`}
            </b>
            <Age at={props.request.since} />
          </div>
          <p class="dim">{props.request.reason ?? describeLimits(provider())}</p>
          <div class="line">
            <Ways />
          </div>
        </div>
      </Match>
      <Match when={props.request.state === "validation_failed"}>
        <div class="stack card intake-card">
          <div class="line">
            <Mark tone="error" />
            <b>{name()} gave no valid draft</b>
          </div>
          <ul class="problem intake-errors" aria-label="Errors">
            <Index each={props.request.errors} fallback={<li>{props.request.reason}</li>}>
              {(error) => <li class="words">{error()}</li>}
            </Index>
          </ul>
          <Start request={props.request} label="Retry">
            <Show when={props.request.draft > 0}>
              <button type="button" class="button" onClick={() => props.onKeep()}>
                Go on with version {props.request.draft}
              </button>
            </Show>
            <Ways />
          </Start>
        </div>
      </Match>
      <Match when={isOffered()}>
        <div class="stack card intake-card">
          <Start request={props.request} label="Extract" onStarted={() => setOffered(false)}>
            <button type="button" class="button" onClick={() => setOffered(false)}>
              Cancel
            </button>
            <span class="dim">It gives a new version.</span>
          </Start>
        </div>
      </Match>
    </Switch>
  );
}

function Start(props: ParentProps<{ request: IntakeRequest; label: string; onStarted?(): void }>) {
  const project = useProject();
  const action = createAction();
  const [provider, setProvider] = createSignal(props.request.provider);
  async function start() {
    const json = { provider: provider() ?? undefined };
    await answerOf(routes.requests[":id"].extract.$post({ param: project.at(props.request.id), json }));
    props.onStarted?.();
  }
  return (
    <>
      <ProviderSelect value={provider()} onChange={setProvider} />
      <Problem>{action.error()}</Problem>
      <div class="line wrap">
        <button
          type="button"
          class="button primary"
          disabled={!provider()}
          aria-busy={action.isBusy()}
          onClick={() => action.run(start)}
        >
          {props.label}
        </button>
        {props.children}
      </div>
    </>
  );
}
