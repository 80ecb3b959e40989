import "./request.css";
import { A, useNavigate } from "@solidjs/router";
import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronRight from "lucide-solid/icons/chevron-right";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createEffect, createMemo, createSignal, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { IntakeRequest, RequestState, RequestSummary } from "../../shared/request/request.ts";
import type { FieldName } from "../../shared/request/request-draft.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { useCommands } from "../commands/commands.ts";
import { withKeys } from "../commands/keymap.ts";
import { IconButton } from "../ui/IconButton.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { State } from "../ui/State.tsx";
import { nameView } from "../ui/title.ts";
import { showError } from "../ui/toasts.tsx";
import { Decision } from "./Decision.tsx";
import { discard, isClosed, restore } from "./discard.ts";
import { DraftForm } from "./draft/DraftForm.tsx";
import { createEditor } from "./draft/editor.ts";
import { History } from "./History.tsx";
import { Questions } from "./Questions.tsx";
import type { Queue } from "./queue.ts";
import { requestLook } from "./request-look.ts";
import { Source } from "./source/Source.tsx";

const AFTER_APPROVAL: RequestState[] = ["creating_issue", "integration_failed", "completed"];

export function RequestScreen(props: { id: string; queue: Queue; isRepeat: boolean }) {
  const project = useProject();
  const navigate = useNavigate();
  const fetched = createFetched(
    () => [project.connection(), project.requests.revision(props.id)],
    (): Promise<IntakeRequest> => answerOf(routes.requests[":id"].$get({ param: project.at(props.id) })),
  );
  // The list's summary fills the toolbar at once.
  const summary = (): RequestSummary | undefined => fetched.value() ?? project.requests.get(props.id);

  nameView(() => summary()?.title);
  props.queue.setLastOpened(props.id);

  function neighbour(side: "after" | "before") {
    const request = summary();
    return request && props.queue[side](request);
  }
  const open = (request: RequestSummary | undefined) =>
    request && navigate(project.href(`intake/${request.id}`), { replace: true });
  const toList = () => navigate(props.queue.href());

  async function discardAndGoOn() {
    const request = summary();
    if (!request || isClosed(request)) return;
    await discard(project, request);
    const next = neighbour("after") ?? neighbour("before");
    if (next) open(next);
    else toList();
  }
  useCommands(() => [
    // The arrows scroll.
    { shortcut: "page.down", isFor: (_, chord) => chord !== "↓", act: () => open(neighbour("after")) },
    { shortcut: "page.up", isFor: (_, chord) => chord !== "↑", act: () => open(neighbour("before")) },
    { shortcut: "page.back", act: toList },
    // A Backspace that misses its field must not cost the request.
    { shortcut: "page.delete", once: true, isFor: (_, chord) => chord !== "Backspace", act: discardAndGoOn },
  ]);

  return (
    <>
      <header class="toolbar intake-bar">
        <A class="dim" href={props.queue.href()} end>
          Intake
        </A>
        <ChevronRight class="dim" />
        <Show when={summary()}>
          {(request) => (
            <>
              <h1 class="clip" title={request().title}>
                {request().title}
              </h1>
              <output class="line grow">
                <State look={requestLook(request())} />
                <Show when={request().waitsFor}>
                  {(who) => <span class="dim">waits for the {who()}</span>}
                </Show>
              </output>
              <Show when={!isClosed(request())}>
                <button
                  type="button"
                  class="button quiet dim"
                  title={withKeys("Discard", "page.delete")}
                  // The second click of a double one would land on the next request.
                  onClick={({ detail }) => detail > 1 || discardAndGoOn().catch(showError)}
                >
                  Discard
                </button>
              </Show>
              <IconButton
                label="Previous request"
                shortcut="page.up"
                isIdle={!neighbour("before")}
                onClick={() => open(neighbour("before"))}
              >
                <ChevronUp />
              </IconButton>
              <IconButton
                label="Next request"
                shortcut="page.down"
                isIdle={!neighbour("after")}
                onClick={() => open(neighbour("after"))}
              >
                <ChevronDown />
              </IconButton>
            </>
          )}
        </Show>
      </header>
      <Show when={props.isRepeat}>
        <p class="notice" role="status">
          This request had arrived before, so no second one was added.
        </p>
      </Show>
      <Loaded from={fetched}>
        {(request) => <OpenRequest request={request()} onChange={fetched.amend} />}
      </Loaded>
    </>
  );
}

/** All that a decision rests on, side by side. */
function OpenRequest(props: { request: IntakeRequest; onChange(request: IntakeRequest): void }) {
  const project = useProject();
  const editor = createEditor(project, () => props.request, props.onChange);
  const [pointed, setPointed] = createSignal<FieldName[]>([]);
  const isDiscarded = () => props.request.deletedAt !== null;

  let deciding!: HTMLDivElement;
  function showDecision() {
    deciding.scrollTo({ top: 0 });
    deciding.scrollIntoView();
  }
  // What came of an approval stands at the top of the decision, and its button at the bottom.
  const state = createMemo(() => props.request.state);
  createEffect(() => AFTER_APPROVAL.includes(state()) && showDecision());

  return (
    <div class="intake-request">
      <Source request={props.request} pointed={pointed()} onPoint={setPointed} />
      <div class="intake-work">
        <div class="pane intake-draft">
          <DraftForm request={props.request} editor={editor} pointed={pointed()} onPoint={setPointed} />
          <Show when={!isDiscarded()}>
            <Questions request={props.request} />
          </Show>
        </div>
        <Show when={!isDiscarded()}>
          <button type="button" class="line intake-to-decision" onClick={showDecision}>
            <b>Decision</b>
            <span class="grow dim">
              {(props.request.created ?? props.request.destination)?.name ?? "No destination yet"}
            </span>
            <ChevronDown class="dim" />
          </button>
        </Show>
        <div ref={deciding} class="pane intake-deciding">
          <Show
            when={isDiscarded()}
            fallback={
              <Decision request={props.request} shownVersion={props.request.draft} held={editor.held()} />
            }
          >
            <h2>Discarded</h2>
            <p class="dim">
              Nothing more is sent or created for it. Its source, drafts and audit log are kept.
            </p>
            <button
              type="button"
              class="button"
              onClick={() => restore(project, props.request.id).catch(showError)}
            >
              Restore
            </button>
          </Show>
        </div>
      </div>
      <History request={props.request} />
    </div>
  );
}
