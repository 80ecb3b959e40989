import "./verdicts.css";
import { A } from "@solidjs/router";
import { createMemo, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Check } from "../../shared/check.ts";
import type { CheckRun } from "../../shared/check-run.ts";
import { isSameCode } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { proposeChecks } from "../settings/ProposedChecks.tsx";
import { createAction, Problem } from "../ui/action.tsx";
import { repeatWhileVisible } from "../ui/visible.ts";
import type { Subject } from "./subject.ts";
import { VerdictRow } from "./VerdictRow.tsx";
import { isUnderWay, linesOf } from "./verdict-lines.ts";
import { WaitingRuns } from "./WaitingRuns.tsx";

// Verdicts are not announced.
const ASK_AGAIN_MS = 2000;
const WHILE_RUNNING_MS = 400;

function progressOf({ steps, outcome }: CheckRun, base: string) {
  if (outcome) return "Clearing up…";
  const at = steps.findLastIndex(({ agent }) => agent);
  return at < 0
    ? `Making a copy of the merge into ${base}…`
    : `Step ${at + 1} of ${steps.length}, on the merge into ${base}`;
}

export function Verdicts(props: Subject & { isMerged: boolean }) {
  const project = useProject();
  const { param } = project;
  const query = () => ({
    ...props.on,
    baseSha: props.code.base,
    head: props.code.head,
    tree: props.code.tree,
  });
  const judgement = createFetched(
    createMemo(() => JSON.stringify(query())),
    () => answerOf(routes.checks.$get({ param, query: query() })),
  );
  const [action, stopping] = [createAction(), createAction()];
  const running = () => [judgement.value()?.run].find(isUnderWay);
  // What an earlier run had to say is of no interest once the code has moved.
  const lastRun = () => [judgement.value()?.run].find((run) => run && isSameCode(run, props.code));
  const lines = createMemo(
    () => new Map([judgement.value()].flatMap((now) => (now ? [...linesOf(now, props.isMerged)] : []))),
  );
  const checks = () => judgement.value()?.checks ?? [];
  const canRun = () => checks().length > 0 && !judgement.value()?.refusal && !running() && !props.isMerged;

  const hasFailed = () =>
    judgement.value()?.verdicts.some(({ kind, passed, stale }) => kind === "check" && !passed && !stale);
  const [sent, setSent] = createSignal<{ to: string; run?: string }>();

  repeatWhileVisible(ASK_AGAIN_MS, judgement.refresh);
  repeatWhileVisible(WHILE_RUNNING_MS, () => running() && judgement.refresh());

  const run = (only?: string[]) =>
    action.run(async () => {
      // Either way the base has been fetched, and may have moved.
      const started = await answerOf(routes.checks.$post({ param, json: { ...props.on, only } })).finally(
        props.refresh,
      );
      judgement.amend({ run: started });
    });

  const stop = () =>
    stopping.run(async () => {
      await answerOf(routes.checks.stop.$post({ param, json: props.on }));
      await judgement.refresh();
    });

  const send = () =>
    action.run(async () => {
      const { name } = await answerOf(routes.checks.send.$post({ param, json: props.on }));
      setSent({ to: name, run: judgement.value()?.run?.id });
    });

  async function add(json: Check[]) {
    await answerOf(routes.checks.add.$post({ param, json }));
    await judgement.refresh();
  }

  const ToSettings = (own: { children: string }) => (
    <A class="button small" href={project.href("settings#checks")}>
      {own.children}
    </A>
  );

  return (
    <section class="verdicts stack" aria-label="Verdicts">
      <WaitingRuns work={props.work} />
      <header class="line">
        <h2 class="grow">Verdicts</h2>
        <Show when={running() || (canRun() && checks().some(({ isCalledFor }) => isCalledFor))}>
          <button
            type="button"
            class="button small"
            aria-busy={action.isBusy() || stopping.isBusy()}
            onClick={() => (running() ? stop() : run())}
          >
            {running() ? "Stop checks" : "Run checks"}
          </button>
        </Show>
      </header>
      <Problem>{judgement.error() ?? stopping.error() ?? action.error()}</Problem>
      <Show when={judgement.value()} fallback={judgement.error() ? undefined : <p class="dim">Loading…</p>}>
        {(now) => (
          <>
            <Show when={lines().size > 0}>
              <ul>
                <For each={[...lines().keys()]}>
                  {(key) => (
                    <Show when={lines().get(key)}>
                      {(line) => (
                        <VerdictRow
                          line={line()}
                          now={props.code}
                          onRun={canRun() && key.startsWith("check ") ? () => run([line().name]) : undefined}
                        />
                      )}
                    </Show>
                  )}
                </For>
              </ul>
            </Show>
            <Show when={running()}>
              {(run) => <output class="dim">{progressOf(run(), props.work.baseBranch)}</output>}
            </Show>
            <Show
              when={lastRun()?.outcome === "stopped"}
              fallback={<Problem>{lastRun()?.reason ?? undefined}</Problem>}
            >
              <p class="dim">{lastRun()?.reason}</p>
            </Show>
            <For each={lastRun()?.notes}>{(note) => <p class="dim">{note}</p>}</For>
            <Show when={hasFailed() && !running()}>
              <div class="line wrap">
                <button type="button" class="button small" aria-busy={action.isBusy()} onClick={send}>
                  Send failures to the agent
                </button>
                <output class="dim clip">
                  {sent() && sent()?.run === now().run?.id && `Sent to ${sent()?.to}`}
                </output>
              </div>
            </Show>
            <Show when={now().refusal}>
              <p class="dim">{now().refusal}</p>
              <div class="line">
                <ToSettings>Open Settings</ToSettings>
              </div>
            </Show>
            <Show when={!now().refusal && checks().length === 0 && !props.isMerged}>
              <p class="dim">This project has no checks, so nothing tests this work before it is merged.</p>
              <div class="line">
                <button type="button" class="button small" onClick={() => proposeChecks(add)}>
                  Propose checks…
                </button>
                <ToSettings>Write your own</ToSettings>
              </div>
            </Show>
          </>
        )}
      </Show>
    </section>
  );
}
