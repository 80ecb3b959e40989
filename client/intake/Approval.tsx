import { createMemo, createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { IntakeRequest } from "../../shared/request/request.ts";
import { type Failure, type WorkAction, whyUnready } from "../../shared/request/request-work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { createAction, Problem } from "../ui/action.tsx";
import { DestinationChoice } from "./DestinationChoice.tsx";
import { LABELS, unsupportedFields } from "./draft/texts.ts";
import { ExactAction } from "./ExactAction.tsx";

type Props = { request: IntakeRequest; shownVersion: number; held?: string };

const FailureReport = (props: { failure: Failure }) => (
  <div class="problem intake-decision-part" role="alert">
    <strong>
      The last attempt failed{props.failure.status ? ` with status ${props.failure.status}` : ""}
    </strong>
    <p>{props.failure.message}</p>
    <Show when={props.failure.response}>
      <pre>{props.failure.response}</pre>
    </Show>
  </div>
);

export function Approval(props: Props) {
  const project = useProject();
  const route = routes.requests[":id"];
  const param = project.at(props.request.id);
  const approving = createAction();

  const to = createMemo(() => props.request.destination?.to);
  // A place that another tab puts here must be noticed before a click can approve it.
  const [noticed, setNoticed] = createSignal(to());
  const isUnnoticed = () => to() !== noticed();
  const version = createMemo(() => props.shownVersion);
  const preview = createFetched(
    () => [to(), version()],
    async () => {
      const query = { to: to(), draft: String(version()) };
      if (query.to && version() > 0) return answerOf(route.action.$get({ param, query }));
    },
  );
  /** Never that of an earlier version or place, while the next one loads. */
  const action = () => {
    const shown = preview.value();
    return !preview.error() && shown?.draft === version() && shown.destination.to === to()
      ? shown
      : undefined;
  };

  const obstacle = () =>
    props.held ?? whyUnready(props.request, version()) ?? (to() ? undefined : "Choose a destination first.");
  const isBarred = () => !action() || obstacle() !== undefined || isUnnoticed() || approving.isBusy();
  const unsupported = () =>
    unsupportedFields(props.request.drafts).map((field) => LABELS[field].toLowerCase());
  const isRetry = () => props.request.approval !== null && props.request.approval.digest === action()?.digest;

  async function send(request: (shown: WorkAction) => Promise<unknown>) {
    const shown = action();
    if (shown && !(await approving.run(() => request(shown)))) void preview.refresh();
  }
  const approve = () =>
    send(({ draft, destination, digest }) =>
      answerOf(route.approve.$post({ param, json: { draft, to: destination.to, digest } })),
    );
  const retryAsAbsent = () => send(() => answerOf(route.retry.$post({ param, json: { isAbsent: true } })));

  return (
    <>
      <Show when={props.request.failure}>{(failure) => <FailureReport failure={failure()} />}</Show>
      <Show when={props.request.state === "creating_issue"}>
        <p class="notice">
          Another copy of this project began to create the work. Nothing goes on here until you retry.
        </p>
      </Show>
      <DestinationChoice request={props.request} onChosen={setNoticed} />
      <Show when={action()}>{(shown) => <ExactAction heading="What approving does" action={shown()} />}</Show>
      <Problem>{preview.error()}</Problem>
      <div class="intake-decision-part intake-decision-foot">
        <Show when={!obstacle() && unsupported().length > 0}>
          <p class="notice">No support in the source: {unsupported().join(", ")}.</p>
        </Show>
        <button
          type="button"
          class="button primary intake-decision-act"
          disabled={isBarred()}
          onClick={approve}
        >
          {isRetry() ? "Retry" : "Approve"}
          {version() > 0 && ` version ${version()}`}
          {props.request.destination && ` for ${props.request.destination.name}`}
        </button>
        <Show when={obstacle()}>
          <p class="dim">{obstacle()}</p>
        </Show>
        <Problem>{approving.error()}</Problem>
        <Show when={!obstacle() && isUnnoticed()}>
          <div class="notice intake-decision-part" role="status">
            <p>The destination was changed elsewhere. Check it before you approve.</p>
            <button type="button" class="button small" onClick={() => setNoticed(to())}>
              I have checked it
            </button>
          </div>
        </Show>
        <Show when={isRetry() && props.request.failure?.unchecked}>
          {(place) => (
            <button
              type="button"
              class="button intake-decision-act"
              disabled={isBarred()}
              onClick={retryAsAbsent}
            >
              I have checked that it is not in {place()}: create it
            </button>
          )}
        </Show>
      </div>
    </>
  );
}
