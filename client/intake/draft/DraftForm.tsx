import "./draft.css";
import { createSignal, createUniqueId, For, Index, Show } from "solid-js";
import type { IntakeRequest } from "../../../shared/request/request.ts";
import { type FieldName, isSupported } from "../../../shared/request/request-draft.ts";
import { headline } from "../../../shared/text.ts";
import { titled, useCommands } from "../../commands/commands.ts";
import { Problem } from "../../ui/action.tsx";
import { type Look, State } from "../../ui/State.tsx";
import { Extraction } from "./Extraction.tsx";
import type { Editor } from "./editor.ts";
import { ENTRIES, type Entry, LABELS, writerOf } from "./texts.ts";
import { Changes, Writer } from "./Versions.tsx";

type Props = {
  request: IntakeRequest;
  editor: Editor;
  pointed: FieldName[];
  onPoint(fields: FieldName[]): void;
};

const PROMPTS: Record<Entry, string> = {
  title: "A name for the work",
  problem: "What is wrong or lacking today?",
  outcome: "What is true once this is done?",
  scope: "What is included, and what is not?",
  owner: "Who answers for it?",
  criteria: "How is it checked? One on each line.",
};

/** The latest version, edited in place. */
export function DraftForm(props: Props) {
  let form!: HTMLFormElement;
  const { editor } = props;
  const [isFillingIn, setFillingIn] = createSignal(false);
  const latest = () => props.request.drafts.at(-1);
  const isEdited = () => editor.edited().length > 0;
  const showsFields = () => latest() || !props.request.provider || isFillingIn() || isEdited();

  function edit() {
    setFillingIn(true);
    const areas = [...form.querySelectorAll("textarea")];
    (areas.find(({ value }) => !value) ?? areas[0])?.focus();
  }
  useCommands(() => [titled("intake.edit", edit)]);

  function onKey(event: KeyboardEvent) {
    if (event.isComposing || !(event.target instanceof HTMLTextAreaElement)) return;
    if (event.key === "Escape") event.target.blur();
    const isChord = event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || !(isChord || event.target.name === "title")) return;
    event.preventDefault();
    form.requestSubmit();
  }

  return (
    <section aria-label="Draft">
      <header class="intake-head">
        <h2>Draft</h2>
        <Show when={latest()} fallback={<span class="dim">No version yet</span>}>
          {(draft) => (
            <>
              <span class="dim">Version {draft().version}</span>
              <Writer draft={draft()} />
            </>
          )}
        </Show>
      </header>
      <Show when={!editor.isLocked()}>
        <Extraction
          request={props.request}
          onFillIn={showsFields() ? undefined : edit}
          onKeep={editor.save}
        />
      </Show>
      <Show when={editor.hasUnseen() && latest()}>
        {(draft) => (
          <div class="stack notice intake-card" role="status">
            <div class="line">
              <b class="grow">Version {draft().version} arrived while you were reading</b>
              <button type="button" class="button small" onClick={editor.markSeen}>
                I have read it
              </button>
            </div>
            <Changes before={props.request.drafts[editor.seen() - 1]} after={draft()} />
          </div>
        )}
      </Show>
      <form
        ref={form}
        onKeyDown={onKey}
        onSubmit={(event) => {
          event.preventDefault();
          if (isEdited()) void editor.save();
        }}
      >
        <Show when={showsFields()}>
          <For each={ENTRIES}>{(entry) => <DraftEntry {...props} entry={entry} />}</For>
        </Show>
        <Show when={isEdited()} fallback={<Problem>{editor.error()}</Problem>}>
          <footer class="stack intake-unsaved">
            <Problem>{editor.error()}</Problem>
            <div class="line">
              <span class="grow clip dim">
                {editor.isLocked() ? "This edit was never saved" : "Not saved yet"}
              </span>
              <button type="button" class="button" onClick={editor.drop}>
                Drop my edit
              </button>
              <Show when={!editor.isLocked()}>
                <button
                  type="submit"
                  class="button primary"
                  title="Ctrl+Enter"
                  aria-disabled={editor.isSaving()}
                >
                  Save as version {props.request.draft + 1}
                </button>
              </Show>
            </div>
          </footer>
        </Show>
      </form>
    </section>
  );
}

function supportOf({ drafts, fields }: IntakeRequest, field: FieldName): Look | undefined {
  const draft = drafts.at(-1);
  if (!draft) return undefined;
  if (fields[field].length === 0) return { tone: "stalled", word: "Missing" };
  if (isSupported(draft, field)) return undefined;
  // A person may know more than the source says. A model cannot.
  return writerOf(drafts, field) === "person"
    ? { tone: "waiting", word: "By a person, not cited" }
    : { tone: "input", word: "No support in the source" };
}

function DraftEntry(props: Props & { entry: Entry }) {
  const { editor, entry } = props;
  const id = createUniqueId();
  const field = entry === "title" ? undefined : entry;
  const point = () => props.onPoint(field ? [field] : []);
  const citations = () => (field && props.request.drafts.at(-1)?.citations[field]) ?? [];
  const look = (): Look | undefined =>
    editor.edited().includes(entry)
      ? { tone: "working", word: "Edited" }
      : field && supportOf(props.request, field);

  return (
    <div
      class="intake-entry"
      classList={{ "intake-pointed": field && props.pointed.includes(field) }}
      data-entry={entry}
      onPointerEnter={point}
      onPointerLeave={() => props.onPoint([])}
      onFocusIn={point}
      onFocusOut={() => props.onPoint([])}
    >
      <div class="line">
        <label class="grow" for={id}>
          {LABELS[entry]}
        </label>
        <span id={`${id}-support`} class="line">
          <Show when={look()} fallback={field && citations().length > 0 && <span class="dim">Cited</span>}>
            {(look) => <State look={look()} />}
          </Show>
        </span>
      </div>
      <textarea
        id={id}
        name={entry}
        aria-describedby={`${id}-support`}
        placeholder={editor.isLocked() ? undefined : PROMPTS[entry]}
        readOnly={editor.isLocked()}
        value={editor.text(entry)}
        onInput={(event) => editor.type(entry, event.currentTarget.value)}
      />
      <Index each={citations().filter(({ found }) => !found)}>
        {(citation) => (
          <small class="dim">Quoted, but not in the source: “{headline(citation().quote)}”</small>
        )}
      </Index>
      <Show when={editor.isOvertaken(entry)}>
        <div class="stack notice intake-card" role="status">
          <div class="line">
            <span class="grow">
              Version {props.request.draft} changed this meanwhile. Saving replaces its text:
            </span>
            <button
              type="button"
              class="button small"
              onClick={() => editor.type(entry, editor.saved(entry))}
            >
              Take its text
            </button>
          </div>
          <p class="words dim">{editor.saved(entry) || "(empty)"}</p>
        </div>
      </Show>
    </div>
  );
}
