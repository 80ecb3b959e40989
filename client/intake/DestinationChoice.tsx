import { Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { FORGE_NAMES } from "../../shared/forge.ts";
import type { IntakeRequest } from "../../shared/request/request.ts";
import type { Destination } from "../../shared/request/request-work.ts";
import { capitalized } from "../../shared/text.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { openPicker } from "../ui/Picker.tsx";

const labelOf = ({ kind, name }: Destination) => (kind === "board" ? capitalized(name) : name);

const Place = (props: { destination: Destination }) => (
  <p class="intake-decision-place">
    <strong>{labelOf(props.destination)}</strong>{" "}
    <span class="tag">
      {props.destination.kind === "board" ? "Ticket" : FORGE_NAMES[props.destination.kind]}
    </span>
  </p>
);

/** The chosen destination and the model's proposal, which counts only once a person takes it. */
export function DestinationChoice(props: { request: IntakeRequest; onChosen(to: string): void }) {
  const project = useProject();
  const choosing = createAction();
  const proposal = () => props.request.drafts.at(-1)?.proposal;
  const proposed = createFetched(
    () => proposal()?.to,
    async () => {
      const to = proposal()?.to;
      if (to) return answerOf(routes.requests.destination.$get({ param: project.param, query: { to } }));
    },
  );
  const proposedPlace = () => (proposed.error() ? undefined : proposed.value());
  const isProposalChosen = () => proposedPlace() && proposedPlace()?.to === props.request.destination?.to;

  const choose = (to: string) =>
    choosing.run(async () => {
      const param = project.at(props.request.id);
      const { destination } = await answerOf(
        routes.requests[":id"].destination.$put({ param, json: { to } }),
      );
      if (destination) props.onChosen(destination.to);
    });

  const pick = () =>
    choosing.run(async () => {
      const offers = await answerOf(routes.requests.destinations.$get({ param: project.param }));
      openPicker({
        title: "Choose a destination, or type gitlab:PATH or github:OWNER/REPO",
        class: "intake-decision-picker",
        choices: offers.map((offer) => ({
          label: labelOf(offer),
          hint: offer.why,
          isChosen: offer.to === props.request.destination?.to,
          act: () => choose(offer.to),
        })),
        create: (to) => ({ label: `Use ${to}`, act: () => choose(to) }),
      });
    });

  return (
    <section class="intake-decision-part" aria-label="Destination">
      <div class="line">
        <h3 class="grow">Destination</h3>
        <button type="button" class="button small" onClick={pick}>
          {props.request.destination ? "Change destination" : "Choose destination"}
        </button>
      </div>
      <Show when={props.request.destination} fallback={<p class="dim">None is chosen yet.</p>}>
        {(destination) => <Place destination={destination()} />}
      </Show>
      <Show when={proposal()}>
        {(proposal) => (
          <div class="intake-decision-proposal">
            <Show when={!isProposalChosen()} fallback={<span class="dim">As the model proposed</span>}>
              <span class="dim">The model proposed</span>
              <Show when={proposedPlace()} fallback={<strong>{proposal().to}</strong>}>
                {(place) => <Place destination={place()} />}
              </Show>
            </Show>
            <q>{proposal().reason}</q>
            <Show when={proposed.error()}>
              <p class="dim">{proposed.error()}</p>
            </Show>
            <Show when={!isProposalChosen() && proposedPlace()}>
              {(place) => (
                <button type="button" class="button small" onClick={() => choose(place().to)}>
                  Use the proposal
                </button>
              )}
            </Show>
          </div>
        )}
      </Show>
      <Problem>{choosing.error()}</Problem>
    </section>
  );
}
