import { createMemo, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { shortId } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Checkbox } from "../ui/Field.tsx";
import { State } from "../ui/State.tsx";

/** What stands in the way of starting on a ticket. A go-ahead holds only for what was in sight when it was given. */
export function createGoAhead(ticket: () => string | undefined) {
  const project = useProject();
  const [agreed, setAgreed] = createSignal<string>();
  const obstacles = createFetched(
    () => [ticket(), project.tickets.all()],
    async () => {
      const id = ticket();
      return id ? answerOf(routes.tickets[":id"].obstacles.$get({ param: project.at(id) })) : undefined;
    },
  );
  const reasons = createMemo(() => {
    const { blockers = [], overlaps = [] } = obstacles.value() ?? {};
    return [
      ...blockers.map(({ id, title }) => `It waits for ${shortId(id)} “${title}”.`),
      ...overlaps.map(
        ({ id, title, paths }) => `${shortId(id)} “${title}” is at work on ${paths.join(", ")}.`,
      ),
    ];
  });
  const question = () => [ticket(), ...reasons()].join("\n");
  const isGiven = () => agreed() === question();

  return {
    reasons,
    isGiven,
    isMissing: () => reasons().length > 0 && !isGiven(),
    give: (isGiven: boolean) => setAgreed(isGiven ? question() : undefined),
  };
}

export const GoAhead = (props: { of: ReturnType<typeof createGoAhead> }) => (
  <Show when={props.of.reasons().length > 0}>
    <section class="notice stack" aria-label="Go-ahead">
      <State look={{ tone: "input", word: "This ticket needs your go-ahead" }} />
      <ul>
        <For each={props.of.reasons()}>{(reason) => <li>{reason}</li>}</For>
      </ul>
      <Checkbox value={props.of.isGiven()} onChange={props.of.give}>
        Start anyway
      </Checkbox>
    </section>
  </Show>
);
