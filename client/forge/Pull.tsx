import "./forge.css";
import RefreshCw from "lucide-solid/icons/refresh-cw";
import { createEffect, createMemo, createSignal, For, Show, untrack } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { FORGE_NAMES } from "../../shared/forge.ts";
import { ciState, DRIFT_WORDS, pullNoun } from "../../shared/pull.ts";
import { capitalized } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import type { Subject } from "../review/subject.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { IconButton } from "../ui/IconButton.tsx";
import { State } from "../ui/State.tsx";
import { repeatWhileVisible } from "../ui/visible.ts";
import { Comments, Details } from "./PullDetails.tsx";
import { MergePullDialog, OpenPullDialog } from "./pull-dialogs.tsx";
import { pullLook } from "./pull-look.ts";

// The first reads only what Muster knows. The second asks the forge.
const READ_MS = 3000;
const ASK_FORGE_MS = 60_000;

export function Pull(props: Subject) {
  const { param, href } = useProject();
  const { forge } = routes;
  const action = createAction();
  const view = createFetched(
    createMemo(() => JSON.stringify([props.on, props.code.head])),
    () => answerOf(forge.pull.$get({ param, query: props.on })),
  );
  const pull = () => view.value()?.pull ?? undefined;
  const open = () => (pull()?.state === "open" ? pull() : undefined);
  const drift = () => view.value()?.drift ?? "same";
  const noun = () => pullNoun(view.value()?.forge?.kind ?? "github");
  const hasBranch = () => props.work.branch !== undefined && props.work.branch !== props.work.baseBranch;
  const isOnForge = () => hasBranch() && Boolean(view.value()?.forge) && !view.value()?.why;

  function reread() {
    props.refresh();
    void view.refresh();
  }
  // A reply changes a thread, and not the number of threads.
  const [timesAsked, setTimesAsked] = createSignal(0);
  const askForge = () =>
    answerOf(forge.refresh.$post({ param, json: props.on }))
      .then(() => setTimesAsked((times) => times + 1))
      .finally(reread);

  const followed = createMemo(() => isOnForge() && props.work.key);
  createEffect(() => {
    if (!followed()) return;
    // A failure shows as the pull request's problem, and at the next action.
    const askQuietly = () => askForge().catch(() => {});
    void untrack(askQuietly);

    repeatWhileVisible(ASK_FORGE_MS, () => open() && askQuietly());
    repeatWhileVisible(READ_MS, view.refresh);
  });

  const post = (path: "send" | "fetch" | "ready") =>
    answerOf<unknown>(forge[path].$post({ param, json: props.on })).finally(reread);

  async function push() {
    const { on } = props;
    const plan = await answerOf(forge.open.$get({ param, query: on })).finally(reread);
    openDialog((close) => <OpenPullDialog on={on} plan={plan} onDone={reread} onClose={close} />);
  }

  async function merge() {
    const { on } = props;
    const plan = await answerOf(forge.merge.$get({ param, query: on })).finally(reread);
    openDialog((close) => <MergePullDialog on={on} {...plan} onDone={reread} onClose={close} />);
  }

  const mayOpen = () => !open() && (!pull() || drift() === "ahead" || drift() === "diverged");
  const hasFeedback = () => ciState(open()?.jobs ?? []) === "failed" || Boolean(open()?.reviews?.openThreads);
  const buttons = [
    { label: () => `Open ${noun()}…`, when: mayOpen, act: push },
    { label: () => "Bring them in", when: () => open() && drift() === "behind", act: () => post("fetch") },
    { label: () => "Send to the agent", when: hasFeedback, act: () => post("send") },
    {
      label: () => (drift() === "same" ? "Update its text…" : "Push…"),
      when: () => open() && drift() !== "behind",
      act: push,
    },
    { label: () => "Mark as ready", when: () => open()?.isDraft, act: () => post("ready") },
    {
      label: () => `Merge on ${FORGE_NAMES[open()?.kind ?? "github"]}…`,
      when: () => open()?.isDraft === false && !open()?.hasConflicts,
      act: merge,
    },
  ];

  return (
    <Show when={hasBranch() && (view.value() || view.error())}>
      <section class="pull stack" aria-label="Pull request">
        <header class="line">
          <h2 class="grow">{capitalized(noun())}</h2>
          <Show when={pull()}>{(shown) => <State look={pullLook(shown())} />}</Show>
          <Show when={isOnForge() && pull()}>
            <IconButton label="Ask the forge now" onClick={() => action.run(askForge)}>
              <RefreshCw />
            </IconButton>
          </Show>
        </header>
        <Show when={view.value()?.why}>
          <p class="dim">
            {view.value()?.why}{" "}
            <a class="link" href={href("settings")}>
              Settings
            </a>
          </p>
        </Show>
        <Show when={pull()}>{(shown) => <Details pull={shown()} />}</Show>
        <Show when={open()?.reviews?.openThreads}>
          {(count) => <Comments on={props.on} cause={`${count()} ${timesAsked()}`} />}
        </Show>
        <Show when={open() && DRIFT_WORDS[drift()]}>{(words) => <p>{words()}</p>}</Show>
        <Show when={isOnForge()}>
          <div class="line buttons">
            <For each={buttons}>
              {({ label, when, act }) => (
                <Show when={when()}>
                  <button
                    type="button"
                    class="button"
                    aria-busy={action.isBusy()}
                    onClick={() => action.run(act)}
                  >
                    {label()}
                  </button>
                </Show>
              )}
            </For>
          </div>
        </Show>
        <Problem>{action.error() ?? view.error() ?? pull()?.problem ?? undefined}</Problem>
      </section>
    </Show>
  );
}
