import { A } from "@solidjs/router";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { Show } from "solid-js";
import * as v from "valibot";
import { isActive, type Run, type RunSummary } from "../../shared/run.ts";
import { describeDuration, describeShare } from "../../shared/run-stats.ts";
import { headline, shortId, timeOf } from "../../shared/text.ts";
import { describeUsage, mostSpent } from "../../shared/usage.ts";
import { webAddress } from "../../shared/web-address.ts";
import { routes, useProject } from "../api/project.ts";
import { reviewPath } from "../review/subject.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { downloadAnswer } from "../ui/download.ts";
import { Menu } from "../ui/Menu.tsx";
import { runLook, State } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { WaveLink } from "../waves/flight/WaveLink.tsx";
import { Diff } from "./Changes.tsx";
import { controlsOf } from "./controls.ts";
import { openRetry } from "./RetryDialog.tsx";

const OpenedPull = v.object({ url: v.string(), number: v.number() });

type Props = { summary: RunSummary; run: Run | undefined; now: number };

export function RunHeader(props: Props) {
  const project = useProject();
  const { id, name } = props.summary;
  const controls = controlsOf(project, id);

  async function exportLines() {
    await downloadAnswer(
      routes.runs[":id"].export.$get({ param: project.at(id) }),
      `${name} ${shortId(id)}.jsonl`,
    );
  }

  const showDiff = () =>
    openDialog((close) => (
      <Dialog title={`What ${name} has changed`} class="wide-dialog" onClose={close}>
        <Diff run={id} />
      </Dialog>
    ));

  return (
    <header class="stack">
      <div class="line">
        <h1 class="clip">{name}</h1>
        <span class="id">{shortId(id)}</span>
        <State look={runLook(props.summary)} />
        <span class="grow" />
        <A class="button quiet dim" href={project.href(`runs?${new URLSearchParams({ charts: name })}`)}>
          Charts
        </A>
        <Show when={isActive(props.summary)}>
          <button
            type="button"
            class="button"
            title={props.summary.isPaused ? undefined : "Steps that have started go on, and no other starts"}
            onClick={() => (props.summary.isPaused ? controls.resume() : controls.pause()).catch(showError)}
          >
            {props.summary.isPaused ? "Resume" : "Pause"}
          </button>
          <button type="button" class="button" onClick={() => project.stopRun(id).catch(showError)}>
            Stop the run
          </button>
        </Show>
        <Show when={!isActive(props.summary) && props.run}>
          {(run) => (
            <button
              type="button"
              class="button"
              classList={{ primary: run().state !== "succeeded" }}
              onClick={() => openRetry(run())}
            >
              Retry…
            </button>
          )}
        </Show>
        <Menu
          label="Run menu"
          entries={[
            { label: "Show the whole diff", act: showDiff },
            { label: "Export as JSON Lines", act: exportLines },
          ]}
        >
          <Ellipsis />
        </Menu>
      </div>
      <About {...props} />
    </header>
  );
}

function About(props: Props) {
  const project = useProject();
  const pull = () => {
    const data = props.run?.attempts.findLast(({ action, handoff }) => action === "open-pr" && handoff?.data)
      ?.handoff?.data;
    return v.is(OpenedPull, data) ? data : undefined;
  };
  const facts = () => {
    const { summary, run } = props;
    const spent = run?.budget && mostSpent(run.budget, run.usage);
    return [
      timeOf(summary.startedAt),
      describeDuration((isActive(summary) ? props.now : summary.since) - summary.startedAt),
      run?.branch,
      run && describeUsage(run.usage),
      spent?.of && `${describeShare(spent.share, 1)} of its budget of ${spent.of}`,
      ...Object.entries(run?.inputs ?? {}).map(
        ([name, value]) => value.trim() && `${name}: ${headline(value, 60)}`,
      ),
    ].filter(Boolean);
  };
  return (
    <p class="about dim">
      <Show when={project.tickets.get(props.summary.ticket)}>
        {(ticket) => (
          <>
            <A class="link" href={project.href(`board/${ticket().id}`)}>
              {ticket().title}
            </A>
            {" · "}
          </>
        )}
      </Show>
      <WaveLink ticket={props.summary.ticket} run={props.summary.id}>
        {(link) => [link, " · "]}
      </WaveLink>
      {facts().join(" · ")}
      <Show when={props.run?.branch}>
        {" · "}
        <A class="link" href={project.href(reviewPath(props.summary.id))}>
          Review the work
        </A>
      </Show>
      <Show when={pull()}>
        {(opened) => (
          <>
            {" · "}
            <a class="link" href={webAddress(opened().url)?.href} target="_blank" rel="noreferrer">
              Pull request {opened().number}
            </a>
          </>
        )}
      </Show>
    </p>
  );
}
