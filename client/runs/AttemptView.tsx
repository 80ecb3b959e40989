import { tilePath } from "../wall/tile-path.ts";
import "./attempt.css";
import { Tabs } from "@kobalte/core/tabs";
import { A } from "@solidjs/router";
import { For, type JSX, Show } from "solid-js";
import { type Attempt, isActive, type Run } from "../../shared/run.ts";
import { describeDuration } from "../../shared/run-stats.ts";
import { describeUsage } from "../../shared/usage.ts";
import { uploadAttachment } from "../api/client.ts";
import { useProject } from "../api/project.ts";
import { describeChoices } from "../launch/ChoiceFields.tsx";
import { terminalFont } from "../settings/font.ts";
import { TerminalView } from "../terminal/TerminalView.tsx";
import { Listing } from "../ui/Listing.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { State, stepLook } from "../ui/State.tsx";
import { showError } from "../ui/toasts.tsx";
import { useWall } from "../wall/wall.ts";
import { controlsOf } from "./controls.ts";
import { Events } from "./Events.tsx";
import { Evidence } from "./Evidence.tsx";
import { Fact } from "./Fact.tsx";
import { Files } from "./Files.tsx";
import { Handoffs } from "./Handoffs.tsx";
import { openRetry } from "./RetryDialog.tsx";
import { nameOf } from "./run.ts";

type Props = { run: Run; attempt: Attempt; onChoose(attempt: string): void };
type View = { isThere(attempt: Attempt): unknown; show(props: Props): JSX.Element };

const VIEWS: Record<string, View> = {
  Result: { isThere: () => true, show: Outcome },
  Terminal: { isThere: ({ agent }) => agent, show: Terminal },
  Prompt: {
    isThere: ({ kind, prompt }) => kind === "agent" && prompt !== undefined,
    show: (props) => <Listing label="The exact prompt" text={props.attempt.prompt} />,
  },
  Files: { isThere: ({ cwd, before, kind }) => kind !== "approval" && (cwd ?? before), show: Files },
  Handoff: { isThere: ({ handoff, received }) => handoff ?? received[0], show: Handoffs },
  Events: {
    isThere: () => true,
    show: (props) => <Events attempt={props.attempt} ofRun={props.run.events} />,
  },
};

/** One attempt. Until the user picks a view, it shows the terminal while it works, and then the result. */
export function AttemptView(props: Props & { view: string | undefined; onView(view: string): void }) {
  const names = () => Object.keys(VIEWS).filter((name) => VIEWS[name]?.isThere(props.attempt));
  const usual = () => (isActive(props.attempt) && props.attempt.agent ? "Terminal" : "Result");
  const view = () => names().find((name) => name === props.view) ?? usual();
  // The screen follows the run, but not away from someone who is reading or typing here.
  const stay = () => props.onChoose(props.attempt.id);
  return (
    <Tabs as="section" class="attempt" aria-label="Attempt" value={view()} onChange={props.onView}>
      <Heading {...props} />
      <Tabs.List onFocusIn={stay} class="line parts" aria-label="Parts of the attempt">
        <For each={names()}>
          {(name) => (
            <Tabs.Trigger value={name} onClick={() => props.onView(name)}>
              {name}
            </Tabs.Trigger>
          )}
        </For>
      </Tabs.List>
      <For each={Object.entries(VIEWS)}>
        {([name, { show: Shown }]) => (
          <Tabs.Content value={name} class="part stack" onFocusIn={stay}>
            <Shown {...props} />
          </Tabs.Content>
        )}
      </For>
    </Tabs>
  );
}

function Heading(props: Props) {
  const project = useProject();
  const about = () => {
    const { agent: id, kind, skill, usage, waitedMs } = props.attempt;
    const agent = kind === "agent" && project.agents.get(id);
    return [
      agent && describeChoices(project, agent),
      skill,
      usage && (usage.tokens ?? usage.dollars) !== null && describeUsage(usage),
      kind !== "approval" && waitedMs >= 1000 && `waited ${describeDuration(waitedMs)}`,
    ]
      .filter(Boolean)
      .join(" · ");
  };
  const canBeTaken = () => isActive(props.attempt) && props.attempt.agent && !props.attempt.isTakenOver;
  return (
    <div class="line wrap">
      <h2 class="clip">{nameOf(props.attempt)}</h2>
      <State look={stepLook(props.attempt)} />
      <Show when={props.attempt.isSuperseded && !props.attempt.isFix}>
        <span class="tag">Replaced</span>
      </Show>
      <span class="grow clip dim" title={about()}>
        {about()}
      </span>
      <Show when={canBeTaken()}>
        <button
          type="button"
          class="button small"
          title="Its reminder, its time limit and the next step wait until you hand it back"
          onClick={() => controlsOf(project, props.run.id).takeOver(props.attempt.id).catch(showError)}
        >
          Take over
        </button>
      </Show>
      <button type="button" class="button small" onClick={() => openRetry(props.run, props.attempt.step)}>
        Retry from here…
      </button>
      <Show when={props.attempt.agent}>
        <A class="button small" href={project.href(tilePath(props.attempt.agent))}>
          Show on the wall
        </A>
      </Show>
    </div>
  );
}

function Outcome(props: Props) {
  return (
    <>
      <Show when={props.attempt.kind === "approval" && props.attempt.prompt}>
        {(question) => (
          <Fact name="Question">
            <Markdown text={question()} />
          </Fact>
        )}
      </Show>
      {/* A waiting approval's reason is the start of its question. */}
      <Show when={props.attempt.need !== "approval" && props.attempt.reason}>
        <Fact name="Why">
          <p class="words">{props.attempt.reason}</p>
        </Fact>
      </Show>
      <Evidence run={props.run} attempt={props.attempt} />
      <Show when={props.attempt.decision ?? (isActive(props.attempt) && "None yet: the step has not ended.")}>
        {(decision) => (
          <Fact name="Muster's decision">
            <p class="words">{decision()}</p>
          </Fact>
        )}
      </Show>
    </>
  );
}

function Terminal(props: Props) {
  const wall = useWall();
  return (
    <div class="attempt-terminal">
      <TerminalView
        link={wall.link}
        id={props.attempt.agent ?? ""}
        visible
        focused
        font={terminalFont.value()}
        onFiles={(files) => Promise.all(files.map(uploadAttachment))}
      />
    </div>
  );
}
