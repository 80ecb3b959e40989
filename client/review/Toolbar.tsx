import { A, useSearchParams } from "@solidjs/router";
import ArrowLeft from "lucide-solid/icons/arrow-left";
import ChevronDown from "lucide-solid/icons/chevron-down";
import PanelLeft from "lucide-solid/icons/panel-left";
import { createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import { counted } from "../../shared/text.ts";
import type { Verdict } from "../../shared/verdict.ts";
import type { OnWork } from "../../shared/work.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { hintOf, pressedBy, withKeys } from "../commands/keymap.ts";
import { openShortcuts } from "../commands/open.tsx";
import type { ShortcutId } from "../commands/shortcuts.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { openDialog } from "../ui/dialogs.tsx";
import { TextField } from "../ui/Field.tsx";
import { Menu } from "../ui/Menu.tsx";
import { agentLook, type Look, State } from "../ui/State.tsx";
import { useWorkEntries } from "../worktrees/places.ts";
import { Counts } from "./diff/FileHead.tsx";
import { openApproval, openRejection, openSending } from "./judging.tsx";
import { view } from "./preferences.ts";
import { useReading } from "./reading.ts";

/** Opens a dialog that compares the work with another branch. */
export function useBaseChoice(on: OnWork) {
  const { param } = useProject();
  const [, setAddress] = useSearchParams();
  return () =>
    openDialog((close) => {
      const [base, setBase] = createSignal("");
      const branches = createFetched(
        () => on,
        () => answerOf(routes.review.branches.$get({ param })),
      );
      async function choose() {
        const chosen = base().trim() || undefined;
        await answerOf(routes.review.$get({ param, query: { work: on.work, base: chosen } }));
        setAddress({ base: chosen });
      }
      return (
        <Dialog title="Change the base" submit="Compare" onSubmit={choose} onClose={close}>
          <TextField
            label="Base branch"
            hint="Left empty, it is the branch that the work would land on."
            suggestions={branches.value()}
            value={base()}
            onChange={setBase}
            autofocus
          />
        </Dialog>
      );
    });
}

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
          <A class="line" href={project.href(`wall?agent=${agent().id}`)} title="Go to the agent's tile">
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

/** The size of the change, how much of it has been viewed, and how it is shown. */
export function ViewBar() {
  const { files, diff, search } = useReading();
  const total = (part: "added" | "removed") => diff().files.reduce((sum, file) => sum + file[part], 0);
  const toggle = (label: string, shortcut: ShortcutId, one: typeof view.isSplit) => ({
    label,
    shortcut,
    isChosen: one.value(),
    act: one.toggle,
  });
  return (
    <div class="review-bar line">
      <span class="dim clip">
        {files.all().filter((file) => file.isViewed()).length} of {counted(files.all().length, "file")} viewed
      </span>
      <Counts added={total("added")} removed={total("removed")} />
      <Show when={diff().space === "hidden"}>
        <span class="tag">white space hidden</span>
      </Show>
      <span class="grow" />
      <button
        type="button"
        class="button small quiet"
        aria-pressed={!view.isSplit.value()}
        onClick={() => view.isSplit.set(false)}
      >
        Unified
      </button>
      <button
        type="button"
        class="button small quiet"
        aria-pressed={view.isSplit.value()}
        onClick={() => view.isSplit.set(true)}
      >
        Split
      </button>
      <Menu
        label="View"
        class="button small quiet"
        entries={[
          toggle("Agents", "review.agents", view.hasAgents),
          toggle("Files", "review.files", view.hasTree),
          toggle("Panels", "review.panels", view.hasPanels),
          toggle("Hide white space changes", "review.space", view.hidesSpace),
          "separator",
          { label: "Find text", shortcut: "review.find", act: () => search.setText((text = "") => text) },
          { label: "Keys", shortcut: "page.shortcuts", act: openShortcuts },
        ]}
      >
        View <ChevronDown class="dim" />
      </Menu>
    </div>
  );
}
