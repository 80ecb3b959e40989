import "./runs.css";
import { Navigate, useParams, useSearchParams } from "@solidjs/router";
import { createMemo, For, Match, Show, Switch } from "solid-js";
import { isActive } from "../../shared/run.ts";
import { useProject } from "../api/project.ts";
import { openRun } from "../combos/RunDialog.tsx";
import { isPhone } from "../ui/phone.ts";
import { nameView } from "../ui/title.ts";
import { ComboCharts } from "./ComboCharts.tsx";
import { RunList } from "./RunList.tsx";
import { Trace } from "./Trace.tsx";

export function Runs() {
  const project = useProject();
  const params = useParams();
  const [search] = useSearchParams<{ charts: string }>();
  const runs = createMemo(() => {
    const newest = project.runs.plain().toReversed();
    return [...newest.filter(isActive), ...newest.filter((run) => !isActive(run))];
  });

  return (
    <div class="screen">
      <Show when={runs().length > 0 || search.charts || params.run} fallback={<NoRuns />}>
        <div class="runs" classList={{ "with-run": Boolean(params.run || search.charts) }}>
          <RunList runs={runs()} chosen={params.run} />
          <Switch>
            <Match when={search.charts}>{(name) => <Charts name={name()} />}</Match>
            <Match when={project.runs.get(params.run)} keyed>
              {(run) => <Trace run={run} />}
            </Match>
            <Match when={params.run}>
              <div class="empty">
                <h1>No such run</h1>
                <p>This project has no run with the id in the address. Pick one from the list.</p>
              </div>
            </Match>
            {/* With the run in the address, a newer one never takes its place under a click. */}
            <Match when={!isPhone() && runs()[0]}>
              {(run) => <Navigate href={project.href(`runs/${run().id}`)} />}
            </Match>
          </Switch>
        </div>
      </Show>
    </div>
  );
}

const NoRuns = () => (
  <div class="empty">
    <h1>No runs yet</h1>
    <p>
      A run of a combo shows here on a timeline, with each step's exact prompt, terminal, result and changes,
      and what it handed to the next.
    </p>
    <button type="button" class="button primary" onClick={() => openRun()}>
      Run a combo
    </button>
  </div>
);

function Charts(props: { name: string }) {
  const project = useProject();
  const [, setSearch] = useSearchParams();
  nameView(() => `Charts of ${props.name}`);
  const names = createMemo(() =>
    [...new Set([props.name, ...project.runs.plain().map(({ name }) => name)])].sort(),
  );
  return (
    <section class="trace stack" aria-label="Charts">
      <header class="line">
        <h1>Charts of</h1>
        <select
          class="control"
          aria-label="Combo"
          onChange={(event) => setSearch({ charts: event.currentTarget.value })}
        >
          <For each={names()}>
            {(name) => (
              <option value={name} selected={name === props.name}>
                {name}
              </option>
            )}
          </For>
        </select>
      </header>
      <ComboCharts name={props.name} />
    </section>
  );
}
