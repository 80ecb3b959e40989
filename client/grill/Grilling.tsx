import "./grill.css";
import { A } from "@solidjs/router";
import { createEffect, createMemo, For, Match, on, onMount, Show, Switch } from "solid-js";
import { draftOf } from "../../shared/grill.ts";
import { type Attempt, isActive, type Run } from "../../shared/run.ts";
import { counted } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { isInForm } from "../ui/listen.ts";
import { Mark } from "../ui/State.tsx";
import { Asking } from "./Asking.tsx";

export const hasGrilling = (run: Run) =>
  run.attempts.some(({ answers }) => answers) || draftOf(run) !== undefined;

/** Whether it asks for a decision or works towards one, and needs nothing else of a person. */
export const isGrilling = ({ answers, need }: Attempt) =>
  answers !== undefined && (!need || need === "answers");

const leadsToPlan = ({ combo }: Run) =>
  combo.steps.some((step) => step.kind === "action" && step.action === "draft-wave");

/** Whether a question or a draft is there, or may be about to come. */
export function hasMoreToShow(run: Run) {
  if (!isActive(run)) return draftOf(run) !== undefined;
  return run.attempts.filter(isActive).some(isGrilling) || (run.state === "running" && leadsToPlan(run));
}

/** Whether the keyboard is not in use somewhere else. */
function isKeyboardFree(panel: Element, takesFromTerminal = false) {
  const focused = document.activeElement;
  if (panel.contains(focused) || focused?.closest("dialog")?.contains(panel)) return true;
  return !isInForm(focused) && (takesFromTerminal || !focused?.closest("[data-terminal]"));
}

/** A run's decisions so far, then its open question or its draft. In a tile, it has the keyboard with that tile. */
export function Grilling(props: { run: Run; isTileActive?: boolean }) {
  const project = useProject();
  const answers = () => props.run.attempts.flatMap(({ answers = [] }) => answers);
  const decided = createMemo(() => answers().filter(({ answer }) => answer));
  const grilling = () => props.run.attempts.filter((attempt) => attempt.answers && isActive(attempt));
  const asker = () => grilling().find(({ question }) => question);
  const isThinking = () => props.run.state === "running" && !asker() && grilling().length > 0;
  const isPlanning = () => leadsToPlan(props.run) && answers().some(({ answer }) => !answer);
  const draft = () => (isActive(props.run) ? undefined : project.waves.get(draftOf(props.run)));
  let panel!: HTMLElement;
  let list: HTMLOListElement | undefined;
  const takesFocus = () => props.isTileActive !== false && isKeyboardFree(panel, props.isTileActive);

  createEffect(on(decided, () => list?.scrollTo({ top: list.scrollHeight })));

  return (
    <section ref={panel} class="grilling stack" aria-label="Grilling">
      <Show when={decided().length > 0}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach. */}
        <ol ref={list} class="decided" aria-label="Decisions" tabindex="0">
          <For each={decided()}>
            {({ question, answer, decision }) => (
              <li>
                <span class="dim words">{question.text}</span>
                <A
                  class="words"
                  href={project.href(`board/${decision}`)}
                  title="Open it in the record"
                  tabindex="-1"
                >
                  {answer}
                </A>
              </li>
            )}
          </For>
        </ol>
      </Show>
      <Switch>
        <Match when={asker()?.question?.id} keyed>
          {(_id) => (
            <Show when={asker()?.question}>
              {(question) => (
                <Asking
                  run={props.run.id}
                  question={question()}
                  facts={asker()?.result?.summary}
                  leadsToPlan={leadsToPlan(props.run)}
                  takesFocus={takesFocus()}
                />
              )}
            </Show>
          )}
        </Match>
        <Match when={isThinking()}>
          <output class="line dim">
            <Mark tone="working" />
            {isPlanning() ? "The agent is drafting the plan…" : "The agent is at work…"}
          </output>
        </Match>
        <Match when={draft()}>
          {(wave) => (
            <div class="line drafted">
              <p class="grow words">
                <b>{wave().name}</b> <span class="dim">{counted(wave().total, "row")}.</span>{" "}
                <Show when={wave().state === "draft"}>
                  {props.run.state === "succeeded"
                    ? "Nothing starts until you confirm it."
                    : "The draft is kept, and you can mend it yourself."}
                </Show>
              </p>
              <A
                ref={(link) => onMount(() => takesFocus() && link.focus())}
                class="button primary"
                href={project.href(`waves/${wave().id}`)}
              >
                {wave().state === "draft" ? "Open the draft" : "Open the wave"}
              </A>
            </div>
          )}
        </Match>
        <Match when={!isActive(props.run) && props.run.state !== "succeeded" && decided().length > 0}>
          <p class="dim">These decisions stay in the record. A retry goes on from them.</p>
        </Match>
      </Switch>
    </section>
  );
}
