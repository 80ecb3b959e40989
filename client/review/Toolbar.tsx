import { A } from "@solidjs/router";
import ArrowLeft from "lucide-solid/icons/arrow-left";
import ChevronDown from "lucide-solid/icons/chevron-down";
import PanelLeft from "lucide-solid/icons/panel-left";
import { Show } from "solid-js";
import { counted } from "../../shared/text.ts";
import type { Verdict } from "../../shared/verdict.ts";
import { useProject } from "../api/project.ts";
import { hintOf, pressedBy, withKeys } from "../commands/keymap.ts";
import { Menu } from "../ui/Menu.tsx";
import { agentLook, type Look, State } from "../ui/State.tsx";
import { tilePath } from "../wall/tile-path.ts";
import { useWorkEntries } from "../worktrees/places.ts";
import { useBaseChoice } from "./base-choice.tsx";
import { openApproval, openRejection, openSending } from "./judging.tsx";
import { view } from "./preferences.ts";
import { useReading } from "./reading.ts";

function verdictLook({ passed, stale }: Verdict): Look {
  const word = passed ? "Approved" : "Rejected";
  return stale ? { tone: "waiting", word: `${word} earlier code` } : { tone: passed ? "ok" : "error", word };
}

export function Toolbar() {
  const reading = useReading();
  const { work } = reading;
  const project = useProject();
  const workEntries = useWorkEntries();
  const chooseBase = useBaseChoice(reading.on);
  return (
    <header class="toolbar review-toolbar">
      <button
        type="button"
        class="button quiet review-agents"
        aria-label="Show the agents"
        title={withKeys("Show or hide the agents", "review.agents")}
        aria-pressed={view.hasAgents.value()}
        onClick={view.hasAgents.toggle}
      >
        <PanelLeft />
        <Show when={!view.hasAgents.value() && project.attention.length}>
          {(count) => <State look={{ tone: "input", word: `Needs you: ${count()}` }} />}
        </Show>
      </button>
      <A class="icon-button" href={project.href("review")} aria-label="All to review" title="All to review">
        <ArrowLeft />
      </A>
      <h1 class="clip" title={work().title}>
        {work().title}
      </h1>
      <Menu
        label="Work actions"
        class="button quiet review-branch"
        placement="bottom-start"
        entries={workEntries(work().key, { canReview: false })}
      >
        <code class="clip">{work().branch ?? "no branch"}</code>
        <ChevronDown class="dim" />
      </Menu>
      <span class="dim">into</span>
      <button type="button" class="button quiet review-base" title="Change the base" onClick={chooseBase}>
        <code class="clip">{work().baseBranch}</code>
        <ChevronDown class="dim" />
      </button>
      <Show when={project.agents.get(work().agent)}>
        {(agent) => (
          <A class="line" href={project.href(tilePath(agent().id))} title="Go to the agent's tile">
            <State look={agentLook(agent())} />
          </A>
        )}
      </Show>
      <span class="grow" />
      <Show when={!reading.isMerged()} fallback={<State look={{ tone: "ok", word: "Merged" }} />}>
        <Judging />
      </Show>
    </header>
  );
}

function Judging() {
  const reading = useReading();
  const { remarks } = reading;
  return (
    <>
      <Show when={reading.verdict()}>
        {(verdict) => (
          <output title={verdict().summary}>
            <State look={verdictLook(verdict())} />
          </output>
        )}
      </Show>
      <button
        type="button"
        class="button"
        title={hintOf("review.send")}
        {...pressedBy("review.send")}
        onClick={() => openSending(reading)}
      >
        {remarks.unsent().length > 0 ? `Send ${counted(remarks.unsent().length, "comment")}` : "Send a note"}
      </button>
      <button
        type="button"
        class="button"
        title={hintOf("review.reject")}
        {...pressedBy("review.reject")}
        onClick={() => openRejection(reading)}
      >
        Reject
      </button>
      <button
        type="button"
        class="button primary"
        title={hintOf("review.approve")}
        {...pressedBy("review.approve")}
        onClick={() => openApproval(reading)}
      >
        Approve
      </button>
    </>
  );
}
