import { A } from "@solidjs/router";
import { Match, Show, Switch } from "solid-js";
import type { IntakeRequest } from "../../shared/request/request.ts";
import type { Created } from "../../shared/request/request-work.ts";
import { useProject } from "../api/project.ts";
import { State } from "../ui/State.tsx";
import { Approval } from "./Approval.tsx";
import { ExactAction } from "./ExactAction.tsx";
import "./decision.css";
import { webAddress } from "../../shared/web-address.ts";

const CreatedLink = (props: { created: Created }) => (
  <Show
    when={props.created.ticket}
    fallback={
      <a class="link" href={webAddress(props.created.url ?? "")?.href} target="_blank" rel="noreferrer">
        {props.created.name}
      </a>
    }
  >
    <A class="link" href={`/p/${props.created.project}/board/${props.created.ticket}`}>
      {props.created.name}
    </A>
  </Show>
);

/** `shownVersion` is the version in sight. `held` says why nothing may be approved just now. */
export function Decision(props: { request: IntakeRequest; shownVersion: number; held?: string }) {
  const project = useProject();
  const isUnderWay = () => props.request.state === "creating_issue" && props.request.driver === project.id;
  return (
    <section class="intake-decision" aria-label="Decision">
      <h2>Decision</h2>
      <Switch
        fallback={
          <Show when={props.request.id} keyed>
            <Approval {...props} />
          </Show>
        }
      >
        <Match when={(isUnderWay() || props.request.created) && props.request.approval}>
          {(approval) => (
            <>
              <div class="intake-decision-part" role="status">
                <Show
                  when={props.request.created}
                  fallback={<State look={{ tone: "working", word: "Creating the work" }} />}
                >
                  {(created) => (
                    <>
                      <State look={{ tone: "ok", word: "Created" }} />
                      <CreatedLink created={created()} />
                    </>
                  )}
                </Show>
                <Show when={props.request.reason}>
                  <p class="notice">{props.request.reason}</p>
                </Show>
              </div>
              <ExactAction heading={`Approved: version ${approval().draft}`} action={approval()} />
            </>
          )}
        </Match>
      </Switch>
    </section>
  );
}
