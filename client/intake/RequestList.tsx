import { A } from "@solidjs/router";
import Keyboard from "lucide-solid/icons/keyboard";
import { createEffect, createSignal, For, on, onMount, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import type { RequestSummary } from "../../shared/request/request.ts";
import { capitalized } from "../../shared/text.ts";
import { useProject } from "../api/project.ts";
import { useCommands } from "../commands/commands.ts";
import { pressedBy, withKeys } from "../commands/keymap.ts";
import { openShortcuts } from "../commands/open.tsx";
import { Age } from "../ui/Age.tsx";
import { focusSoon } from "../ui/focus.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { State } from "../ui/State.tsx";
import { nameView } from "../ui/title.ts";
import { discard, isClosed } from "./discard.ts";
import type { Queue, View } from "./queue.ts";
import { AWAITED_NAMES, requestLook, senderOf } from "./request-look.ts";

type Props = { queue: Queue; onNew(): void };

export const RequestList = (props: Props) => (
  <Show
    when={props.queue.all().length > 0 || props.queue.view() === "discarded"}
    fallback={<NoRequests {...props} />}
  >
    <Requests {...props} />
  </Show>
);

/** It draws only the rows in sight. */
function Requests({ queue, onNew }: Props) {
  let search!: HTMLInputElement;
  const project = useProject();
  const [list, setList] = createSignal<VListHandle>();
  // A row that is still to be drawn cannot have the focus yet, so the place is kept here.
  let current = queue.lastOpened();
  nameView(() => queue.view() !== "open" && capitalized(queue.view()));
  const position = () => queue.shown().findIndex(({ id }) => id === current);

  createEffect(on([queue.view, queue.search], () => list()?.scrollTo(0), { defer: true }));

  function goTo(wanted: number) {
    const index = Math.max(0, Math.min(queue.shown().length - 1, wanted));
    current = queue.shown()[index]?.id;
    if (!current) return;
    list()?.scrollToIndex(index, { align: "nearest" });
    focusSoon(`[data-request="${current}"]`);
  }
  onMount(() => position() >= 0 && goTo(position()));

  async function discardFocused() {
    const index = position();
    const request = queue.shown()[index];
    if (!request || isClosed(request) || !document.activeElement?.hasAttribute("data-request")) return;
    goTo(index + 1 < queue.shown().length ? index + 1 : index - 1);
    await discard(project, request);
  }
  useCommands(() => [
    { shortcut: "page.down", act: () => goTo(position() + 1) },
    { shortcut: "page.up", act: () => goTo(position() - 1) },
    { shortcut: "page.first", act: () => goTo(0) },
    { shortcut: "page.last", act: () => goTo(Infinity) },
    { shortcut: "page.delete", once: true, act: discardFocused },
  ]);

  function leaveSearch(event: KeyboardEvent) {
    if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    search.blur();
    goTo(0);
  }

  const Tab = (tab: { view: View; name: string }) => (
    <button type="button" aria-pressed={queue.view() === tab.view} onClick={() => queue.setView(tab.view)}>
      {tab.name}{" "}
      <Show when={tab.view !== "discarded"}>
        <span>{queue.within(tab.view).length.toLocaleString("en")}</span>
      </Show>
    </button>
  );

  return (
    <>
      <header class="toolbar intake-filters">
        <nav class="intake-tabs" aria-label="Open or completed">
          <Tab view="open" name="Open" />
          <Tab view="completed" name="Completed" />
          <Tab view="discarded" name="Discarded" />
        </nav>
        <nav class="intake-tabs intake-awaited" aria-label="Waits for">
          <span class="dim">Waits for</span>
          <For each={Object.entries(AWAITED_NAMES)}>
            {([view, name]) => <Tab view={view as View} name={name} />}
          </For>
        </nav>
        <div class="line intake-tools">
          <input
            ref={search}
            class="control"
            type="search"
            aria-label="Filter the requests"
            placeholder="Filter"
            {...pressedBy("page.search")}
            value={queue.search()}
            onInput={() => queue.setSearch(search.value)}
            onKeyDown={leaveSearch}
          />
          <IconButton label="Keys" shortcut="page.shortcuts" onClick={openShortcuts}>
            <Keyboard />
          </IconButton>
          <button
            type="button"
            class="button primary"
            title={`${withKeys("Add one", "intake.new")}, or paste or drop it anywhere`}
            onClick={onNew}
          >
            New request
          </button>
        </div>
      </header>
      <section class="pane intake-list" aria-label="Requests">
        <div class="intake-row intake-columns" aria-hidden="true">
          <span>State</span>
          <span>Request</span>
          <span>Waits for</span>
          <span>From</span>
          <span>Age</span>
        </div>
        <Show when={queue.shown().length > 0} fallback={<p class="empty dim">{describeNone(queue)}</p>}>
          <VList ref={setList} data={queue.shown()} tabindex={-1}>
            {(request) => (
              <Row
                request={request}
                onFocus={() => {
                  current = request.id;
                }}
              />
            )}
          </VList>
        </Show>
      </section>
    </>
  );
}

function describeNone({ view, search, error }: Queue) {
  if (error()) return error();
  if (search().trim()) return "No request here matches the filter.";
  if (view() === "discarded") return "Nothing is discarded.";
  if (view() === "open") return "Nothing is open. Paste or drop the next request here.";
  return view() === "completed" ? "No request has become work yet." : `Nothing waits for the ${view()}.`;
}

function Row(props: { request: RequestSummary; onFocus(): void }) {
  const project = useProject();
  const { request } = props;
  return (
    <a
      class="intake-row"
      href={project.href(`intake/${request.id}`)}
      data-request={request.id}
      onFocus={props.onFocus}
    >
      <State look={requestLook(request)} />
      <span class="clip">
        <b>{request.title}</b>{" "}
        <span class="dim">{request.created?.name ?? request.reason ?? request.destination?.name}</span>
      </span>
      <span classList={{ dim: request.waitsFor !== "approver" }}>
        {request.waitsFor && AWAITED_NAMES[request.waitsFor]}
      </span>
      <span class="clip dim" title={request.origin.from}>
        {senderOf(request.origin)}
      </span>
      <Age at={request.createdAt} />
    </a>
  );
}

function NoRequests(props: Props) {
  const project = useProject();
  return (
    <div class="empty">
      <h1>No requests</h1>
      <p>
        A request is a mail, a chat or a note on its way to becoming a ticket or an issue. You or a model
        drafts it, and nothing is created until you approve.
      </p>
      <button type="button" class="button primary" onClick={() => props.onNew()}>
        New request
      </button>
      <ul class="rows intake-sources" aria-label="Sources">
        <li>
          <b>Paste or drop</b>
          <span>Text, Markdown or .eml files, anywhere on this screen</span>
        </li>
        <li>
          <b>Command line</b>
          <code>muster intake add mail.eml</code>
        </li>
        <li>
          <b>Webhook</b>
          <span>
            For a mail rule or a script. Turn it on in{" "}
            <A class="link" href={project.href("settings#intake")}>
              Settings
            </A>
          </span>
        </li>
        <li>
          <b>An agent</b>
          <span>Files what it finds outside its ticket, with an MCP tool</span>
        </li>
      </ul>
      <button type="button" class="button small quiet dim" onClick={() => props.queue.setView("discarded")}>
        Show discarded requests
      </button>
    </div>
  );
}
