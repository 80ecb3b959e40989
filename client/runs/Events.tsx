import { Index } from "solid-js";
import type { Attempt, RunEvent } from "../../shared/run.ts";
import { Fact } from "./Fact.tsx";

const List = (props: { events: RunEvent[] }) => (
  <ol class="events">
    <Index each={props.events} fallback={<li class="dim">None</li>}>
      {(event) => (
        <li>
          <time class="dim" title={new Date(event().at).toLocaleString()}>
            {new Date(event().at).toLocaleTimeString("en", { hourCycle: "h23" })}
          </time>
          <span class="words">{event().text}</span>
        </li>
      )}
    </Index>
  </ol>
);

const eventsOf = ({ startedAt, events, endedAt }: Attempt): RunEvent[] =>
  [
    ...(startedAt ? [{ at: startedAt, text: "Started" }] : []),
    ...events,
    ...(endedAt ? [{ at: endedAt, text: "Ended" }] : []),
  ].sort((a, b) => a.at - b.at);

export const Events = (props: { attempt: Attempt; ofRun: RunEvent[] }) => (
  <>
    <Fact name="This attempt">
      <List events={eventsOf(props.attempt)} />
    </Fact>
    <Fact name="Whole run">
      <List events={props.ofRun} />
    </Fact>
  </>
);
