import { A } from "@solidjs/router";
import { Show } from "solid-js";
import type { Agent } from "../../shared/agent.ts";
import { isSignedOut } from "../../shared/login.ts";
import { timeOf } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { reviewPath } from "../review/subject.ts";
import { LogIn } from "../settings/LogIn.tsx";
import { agentLook, Mark } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { hasOpenWork, openContinue, resume } from "./carry-on.tsx";

/** Why an agent is not working, and the ways on. Over a live terminal, it resizes nothing. */
export function TileNotice(props: { agent: Agent }) {
  const project = useProject();
  const isQueued = () => props.agent.state === "queued";
  const isHalted = () =>
    (/^(error|interrupted)$/.test(props.agent.state) || isSignedOut(props.agent)) &&
    hasOpenWork(project, props.agent);
  const isShell = () => project.provider(props.agent.provider)?.shell;
  // Its copy is gone, so it cannot start again here.
  const isCheck = () => props.agent.purpose === "check";
  const resetsAt = () => !props.agent.retryAt && props.agent.limit?.resetsAt;
  const words = () =>
    props.agent.retryAt ? `Usage limit. Retries on ${timeOf(props.agent.retryAt)}` : props.agent.reason;
  const start = (atReset?: true) => resume(project, props.agent, atReset).catch(showError);

  return (
    <Show when={words() && (isQueued() || isHalted())}>
      <div class="tile-notice line" classList={{ over: props.agent.alive && !isQueued() }}>
        <Mark tone={agentLook(props.agent).tone} />
        <p class="grow" title={words()}>
          {words()}
        </p>
        <div class="line ways">
          <Show when={isSignedOut(props.agent)}>
            <LogIn provider={props.agent.provider} class="button small" />
          </Show>
          <Show when={resetsAt()}>
            {(at) => (
              <button type="button" class="button small" onClick={() => start(true)}>
                Retry on {timeOf(at())}
              </button>
            )}
          </Show>
          <Show when={isCheck()}>
            <A class="button small" href={project.href(reviewPath(props.agent.id))}>
              Open the review
            </A>
          </Show>
          <Show when={isQueued() || !(props.agent.alive || isCheck())}>
            <button type="button" class="button small" onClick={() => start()}>
              {isQueued() ? "Start now" : isShell() ? "Start again" : "Resume"}
            </button>
          </Show>
          <Show when={!isShell()}>
            <button type="button" class="button small" onClick={() => openContinue(props.agent)}>
              Continue with…
            </button>
          </Show>
        </div>
      </div>
    </Show>
  );
}
