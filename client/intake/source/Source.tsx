import "./source.css";
import Download from "lucide-solid/icons/download";
import { createEffect, createMemo, createSignal, For, Index, on, Show } from "solid-js";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import { FIELD_NAMES, FIELDS, type FieldName } from "../../../shared/request/request-draft.ts";
import { CHANNEL_NAMES, type SourcePart, type Span } from "../../../shared/request/request-source.ts";
import { counted, named, shortId } from "../../../shared/text.ts";
import { routes, useProject } from "../../api/project.ts";
import { Age } from "../../ui/Age.tsx";
import { downloadAnswer } from "../../ui/download.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { showError } from "../../ui/toasts.tsx";
import { blocksOf, type Cited, overlaps, passagesOf, piecesOf } from "./passages.ts";

type Pointing = { pointed: FieldName[]; onPoint(fields: FieldName[]): void };
type Marked = Pointing & { text: string; span: Span; cited: Cited[] };

/** What arrived, always as plain text, with the words that the latest version cites. */
export function Source(props: Pointing & { request: IntakeRequest }) {
  let scroller!: HTMLDivElement;

  // Only this pane moves: on a narrow screen the page itself scrolls, under the pointer.
  createEffect(() => {
    const marks = props.pointed.flatMap((field) => [...scroller.querySelectorAll(`[data-fields~=${field}]`)]);
    const pane = scroller.getBoundingClientRect();
    const boxes = marks.map((mark) => mark.getBoundingClientRect());
    if (boxes[0] && !boxes.some(({ top, bottom }) => bottom > pane.top && top < pane.bottom))
      scroller.scrollBy({ top: boxes[0].top - pane.top - pane.height / 3 });
  });

  const answers = createMemo(() => props.request.parts.length - 1);
  function showLatestAnswer() {
    const top = scroller.querySelector("article:last-of-type")?.getBoundingClientRect().top ?? 0;
    scroller.scrollBy({ top: top - scroller.getBoundingClientRect().top });
  }
  createEffect(on(answers, showLatestAnswer, { defer: true }));

  return (
    <section class="pane intake-source" aria-label="Source">
      <div ref={scroller} class="intake-scroll">
        <Index each={props.request.parts}>{(part) => <Part {...props} part={part()} />}</Index>
      </div>
      <Show when={answers() > 0}>
        <button type="button" class="link intake-answers" onClick={showLatestAnswer}>
          {answers() > 1 ? `Go to the latest of ${answers()} answers` : "Go to the answer"}
        </button>
      </Show>
    </section>
  );
}

function Part(props: Pointing & { request: IntakeRequest; part: SourcePart }) {
  const project = useProject();
  // A part never changes, so it is read once.
  const { id, kind, name, text, quoted, attachments, at } = props.part;
  const { origin } = props.request;
  const latest = createMemo(() => props.request.drafts.at(-1), undefined, {
    equals: (one, other) => one?.version === other?.version,
  });
  const cited = createMemo(() =>
    FIELDS.flatMap((field) =>
      (latest()?.citations[field] ?? []).flatMap(({ found }) =>
        found?.part === id ? { ...found, field } : [],
      ),
    ),
  );

  async function saveOriginal() {
    const param = { ...project.at(props.request.id), part: id };
    await downloadAnswer(
      routes.requests[":id"].parts[":part"].original.$get({ param }),
      name ?? `${kind}-${shortId(id)}.txt`,
    );
  }

  return (
    <article>
      <header class="intake-head">
        <h2>{kind === "answer" ? "Answer" : "Source"}</h2>
        <span class="grow clip dim">
          {[name, kind === "request" && `via ${CHANNEL_NAMES[origin.channel]}`].filter(Boolean).join(" ")}
        </span>
        <Age at={at} />
        <IconButton label="Download the original" onClick={() => saveOriginal().catch(showError)}>
          <Download />
        </IconButton>
      </header>
      <Show when={kind === "request" && !origin.subject && (origin.from ?? origin.address)}>
        {(from) => <p class="dim intake-note">From {from()}</p>}
      </Show>
      <Show when={kind === "request" && project.tickets.get(origin.ticket)}>
        {(ticket) => (
          <p class="dim intake-note">
            Found during{" "}
            <a class="link" href={project.href(`board/${ticket().id}`)}>
              {ticket().title}
            </a>
          </p>
        )}
      </Show>
      <For each={passagesOf(text, quoted)}>
        {(span) => {
          const Shown = span.isQuoted ? Quote : MarkedText;
          return (
            <Shown text={text} span={span} cited={cited()} pointed={props.pointed} onPoint={props.onPoint} />
          );
        }}
      </For>
      <Show when={attachments.length > 0}>
        <p class="dim intake-note">Attached, and only in the original: {named(attachments)}</p>
      </Show>
    </article>
  );
}

function Quote(props: Marked) {
  const [isOpened, setOpened] = createSignal<boolean>();
  const isOpen = () => isOpened() ?? props.cited.some((span) => overlaps(span, props.span));
  const lines = props.text.slice(props.span.start, props.span.end).trim().split("\n").length;
  return (
    <blockquote class="intake-quote">
      <button type="button" class="dim" aria-expanded={isOpen()} onClick={() => setOpened(!isOpen())}>
        {isOpen() ? "Hide" : "Show"} {counted(lines, "quoted line")}
      </button>
      <Show when={isOpen()}>
        <MarkedText {...props} />
      </Show>
    </blockquote>
  );
}

const goToField = (field: FieldName) =>
  getSelection()?.isCollapsed &&
  document.querySelector<HTMLElement>(`[data-entry=${field}] textarea`)?.focus();

const MarkedText = (props: Marked) => (
  <For each={blocksOf(props.text, props.span)}>
    {(block) => (
      <div class="intake-text">
        <For each={piecesOf(block, props.cited)}>
          {({ start, end, fields }) => (
            <Show when={fields[0]} fallback={props.text.slice(start, end)}>
              {(first) => (
                <mark
                  classList={{ "intake-pointed": fields.some((field) => props.pointed.includes(field)) }}
                  data-fields={fields.join(" ")}
                  title={`Cited for: ${fields.map((field) => FIELD_NAMES[field]).join(", ")}`}
                  onPointerEnter={() => props.onPoint(fields)}
                  onPointerLeave={() => props.onPoint([])}
                  onPointerUp={({ pointerType }) => pointerType === "mouse" && goToField(first())}
                >
                  {props.text.slice(start, end)}
                </mark>
              )}
            </Show>
          )}
        </For>
      </div>
    )}
  </For>
);
