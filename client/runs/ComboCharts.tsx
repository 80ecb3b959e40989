import "./charts.css";
import { createMemo, createUniqueId, Index, type JSX, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { isActive } from "../../shared/run.ts";
import {
  type ComboStats,
  describeDuration,
  describeFailures,
  describeLoss,
  describeOutcomes,
  describeShare,
  type Failures,
  TIME_PARTS,
  type TimePart,
} from "../../shared/run-stats.ts";
import { capitalized, counted } from "../../shared/text.ts";
import { describeCost, describeTokens } from "../../shared/usage.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Loaded } from "../ui/Loaded.tsx";

/** How a combo has fared, over its runs that have ended. */
export function ComboCharts(props: { name: string }) {
  return (
    <Show when={props.name} keyed>
      {(name) => <Fetched name={name} />}
    </Show>
  );
}

function Fetched(props: { name: string }) {
  const project = useProject();
  const ended = createMemo(
    () => project.runs.plain().filter((run) => run.name === props.name && !isActive(run)).length,
  );
  const stats = createFetched(ended, () =>
    answerOf(routes.stats.$get({ param: project.param, query: { combo: props.name } })),
  );
  return (
    <Loaded from={stats}>
      {(stats) => (
        <Show
          when={stats().ended > 0}
          fallback={<p class="dim">No run of this combo has ended yet, so there is nothing to count.</p>}
        >
          <Charts stats={stats()} />
        </Show>
      )}
    </Loaded>
  );
}

const failureBar = (row: Failures): Bar => ({
  name: row.name,
  part: row.failed,
  whole: row.attempts,
  words: describeFailures(row),
});

function Charts(props: { stats: ComboStats }) {
  const time = (): Bar[] => {
    const whole = Object.values(props.stats.time).reduce((sum, ms) => sum + ms);
    return Object.entries(props.stats.time).map(([name, part]) => ({
      name: TIME_PARTS[name as TimePart],
      part,
      whole,
      words: `${describeDuration(part / props.stats.ended)} a run`,
    }));
  };
  return (
    <div class="charts">
      <dl class="headlines">
        <Headline name="Succeeded" value={`${props.stats.runs.succeeded} of ${props.stats.ended}`}>
          {describeOutcomes(props.stats)}
        </Headline>
        <Headline
          name="Median time of a successful run"
          value={props.stats.medianMs === null ? "None yet" : describeDuration(props.stats.medianMs)}
        >
          Waiting included
        </Headline>
        <Headline
          name="Cost per successful run"
          value={props.stats.perSuccess ? capitalized(describeCost(props.stats.perSuccess)) : "None yet"}
        >
          {props.stats.perSuccess && `${capitalized(describeTokens(props.stats.perSuccess))}. `}
          {counted(props.stats.ended, "run")} in all: {describeCost(props.stats.usage)}
        </Headline>
      </dl>
      <Chart
        name="Failures by step"
        note="Every attempt counts, also one that a fixer or a retry made good."
        tone="error"
        bars={props.stats.steps.map(failureBar)}
        whenEmpty="No step has come to an outcome."
      />
      <Chart name="Time" note="Steps that ran side by side count once." bars={time()} />
      <Chart
        name="Handoff loss"
        note="The share of a step's output that did not fit the tail that it handed on."
        bars={props.stats.handoffs.map((row) => ({
          name: row.name,
          part: row.lostChars,
          whole: row.chars,
          words: describeLoss(row),
        }))}
        whenEmpty="No step has handed a tail on."
      />
      <Chart
        name="Failures by skill"
        note="Of the agents whose prompt invoked a skill."
        tone="error"
        bars={props.stats.skills.map(failureBar)}
        whenEmpty="No step has used a skill."
      />
    </div>
  );
}

const Headline = (props: { name: string; value: string; children: JSX.Element }) => (
  <div>
    <dt class="dim">{props.name}</dt>
    <dd>
      <b>{props.value}</b>
      <small class="dim">{props.children}</small>
    </dd>
  </div>
);

type Bar = { name: string; part: number; whole: number; words: string };

/** A table with a bar in each row, so that every figure is also text. */
function Chart(props: { name: string; note: string; tone?: "error"; bars: Bar[]; whenEmpty?: string }) {
  const id = createUniqueId();
  return (
    <section class="chart" aria-labelledby={id}>
      <h2 id={id}>{props.name}</h2>
      <p class="dim">{props.bars.length > 0 ? props.note : props.whenEmpty}</p>
      <table aria-labelledby={id}>
        <tbody>
          <Index each={props.bars}>
            {(bar) => (
              <tr>
                <th scope="row" class="clip" title={bar().name}>
                  {bar().name}
                </th>
                <td>
                  <div class="line">
                    <span class="gauge grow" data-tone={props.tone}>
                      <Show when={bar().part > 0}>
                        <i style={{ width: `${(100 * bar().part) / bar().whole}%` }} />
                      </Show>
                    </span>
                    <span class="share">{describeShare(bar().part, bar().whole)}</span>
                  </div>
                </td>
                <td class="dim">{bar().words}</td>
              </tr>
            )}
          </Index>
        </tbody>
      </table>
    </section>
  );
}
