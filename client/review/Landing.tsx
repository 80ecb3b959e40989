import { createMemo, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Readiness } from "../../shared/landing.ts";
import { counted, shortSha } from "../../shared/text.ts";
import type { Overlap } from "../../shared/upkeep.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { type Look, State } from "../ui/State.tsx";
import { CommitDialog, MergeDialog } from "./landing-dialogs.tsx";
import type { Subject } from "./subject.ts";
import "./landing.css";
import { repeatWhileVisible } from "../ui/visible.ts";

// Verdicts are not announced.
const ASK_AGAIN_MS = 2000;

type Stage = "landed" | "resolving" | "conflict" | "uncommitted" | "nothing" | "held" | "ready";

function stageOf({ work, code }: Subject, ready: Readiness): Stage {
  if (ready.isMerging) return "resolving";
  if (code.isDirty) return "uncommitted";
  if (ready.landed) return "landed";
  if (ready.conflicts.length > 0) return "conflict";
  if (ready.ahead === 0 || work.branch === work.baseBranch) return "nothing";
  return ready.obstacles.length > 0 ? "held" : "ready";
}

const LOOKS: Record<Stage, Look> = {
  landed: { tone: "ok", word: "Merged" },
  resolving: { tone: "input", word: "Resolving a conflict" },
  conflict: { tone: "error", word: "Conflicts" },
  uncommitted: { tone: "waiting", word: "Not committed" },
  nothing: { tone: "ended", word: "Nothing to merge" },
  held: { tone: "waiting", word: "Not ready" },
  ready: { tone: "ok", word: "Ready to merge" },
};

export function Landing(props: Subject & { overlaps: Overlap[] }) {
  const { param } = useProject();
  const action = createAction();
  const shown = () => ({ base: props.code.base, head: props.code.head, tree: props.code.tree });
  const readiness = createFetched(
    createMemo(() => JSON.stringify([props.on, shown()])),
    () => {
      const { base: baseSha, ...code } = shown();
      return answerOf(routes.landing.$get({ param, query: { ...props.on, baseSha, ...code } }));
    },
  );
  repeatWhileVisible(ASK_AGAIN_MS, readiness.refresh);

  function refresh() {
    props.refresh();
    void readiness.refresh();
  }

  const post = (path: "update" | "hand-over") =>
    action.run(async () => {
      await answerOf<unknown>(routes.landing[path].$post({ param, json: props.on }));
      refresh();
    });

  const open = (dialog: "commit" | "merge", obstacles: string[] = []) =>
    action.run(async () => {
      const common = { on: props.on, work: props.work, code: shown(), onDone: refresh };
      const { commit, files, ...drafts } = await answerOf(
        routes.landing.drafts.$get({ param, query: props.on }),
      );
      openDialog((close) =>
        dialog === "commit" ? (
          <CommitDialog {...common} draft={commit} files={files} onClose={close} />
        ) : (
          <MergeDialog {...common} drafts={drafts} obstacles={obstacles} onClose={close} />
        ),
      );
    });

  const Action = (own: { when: boolean; label: string; isPrimary?: boolean; act(): unknown }) => (
    <Show when={own.when}>
      <button
        type="button"
        class="button"
        classList={{ primary: own.isPrimary }}
        aria-busy={action.isBusy()}
        onClick={() => own.act()}
      >
        {own.label}
      </button>
    </Show>
  );

  return (
    <section class="landing stack" aria-label="Landing">
      <Show when={readiness.value()} fallback={<h2>Landing</h2>}>
        {(ready) => {
          const stage = createMemo(() => stageOf(props, ready()));
          const isAt = (...stages: Stage[]) => stages.includes(stage());
          const hasConflict = () => ready().conflicts.length > 0 && !isAt("landed");
          return (
            <>
              <header class="line">
                <h2 class="grow">Landing</h2>
                <State look={LOOKS[stage()]} />
              </header>
              <Show
                when={isAt("landed") && ready().landed}
                fallback={
                  <p class="dim">
                    {counted(ready().ahead, "commit")} ahead of {props.work.baseBranch}
                    {ready().behind > 0 && `, ${ready().behind} behind`}.
                  </p>
                }
              >
                {(landed) => (
                  <p class="dim">
                    In {landed().baseBranch} as <code>{shortSha(landed().commit)}</code>.
                    <Show when={landed().override}>
                      {(override) => ` Verdicts were overridden: ${override().reason}`}
                    </Show>
                  </p>
                )}
              </Show>
              <Show when={hasConflict()}>
                <p>
                  {isAt("resolving")
                    ? "Commit once these are resolved:"
                    : `It conflicts with ${props.work.baseBranch} in:`}
                </p>
                <ul>
                  <For each={ready().conflicts}>
                    {(path) => (
                      <li>
                        <code>{path}</code>
                      </li>
                    )}
                  </For>
                </ul>
              </Show>
              <Show when={isAt("held")}>
                <ul>
                  <For each={ready().obstacles}>{(obstacle) => <li>{obstacle}.</li>}</For>
                </ul>
              </Show>
              <For each={isAt("landed") ? [] : props.overlaps}>
                {(overlap) => (
                  <p class="line" title={[`Also changed in ${overlap.name}:`, ...overlap.files].join("\n")}>
                    <State look={{ tone: "input", word: "Overlap" }} />
                    <span class="clip">{`with ${overlap.name}`}</span>
                  </p>
                )}
              </For>
              <div class="line buttons">
                <Action
                  when={isAt("uncommitted", "resolving")}
                  label="Commit…"
                  isPrimary
                  act={() => open("commit")}
                />
                <Action when={isAt("ready")} label="Merge…" isPrimary act={() => open("merge")} />
                <Action when={isAt("held")} label="Override…" act={() => open("merge", ready().obstacles)} />
                <Action
                  when={isAt("conflict")}
                  label="Hand to the agent"
                  isPrimary
                  act={() => post("hand-over")}
                />
                <Action
                  when={ready().behind > 0 && !hasConflict() && !isAt("landed", "resolving")}
                  label="Bring up to date"
                  act={() => post("update")}
                />
              </div>
            </>
          );
        }}
      </Show>
      <Problem>{action.error() ?? readiness.error()}</Problem>
    </section>
  );
}
