import Pencil from "lucide-solid/icons/pencil";
import Trash from "lucide-solid/icons/trash";
import { onMount, Show } from "solid-js";
import { describeLines, type ReviewComment } from "../../../shared/review.ts";
import { capitalized } from "../../../shared/text.ts";
import { hintOf } from "../../commands/keymap.ts";
import { Age } from "../../ui/Age.tsx";
import { createAction, Problem } from "../../ui/action.tsx";
import { IconButton } from "../../ui/IconButton.tsx";
import { Markdown } from "../../ui/Markdown.tsx";
import { type Look, State } from "../../ui/State.tsx";
import { showError } from "../../ui/toasts.tsx";
import { useReading } from "../reading.ts";
import type { Draft } from "../remarks.ts";
import type { RemarkRow } from "./rows.ts";

// A new row is hidden until it has been measured, and cannot take the keyboard before.
const FOCUS_FRAMES = 20;

export const deliveryLook = ({ sentAt }: ReviewComment): Look =>
  sentAt ? { tone: "ok", word: "Sent" } : { tone: "waiting", word: "Not sent" };

function Editor(props: { draft: Draft; saved: string }) {
  const { remarks, cursor, files } = useReading();
  const saving = createAction();
  const { id, lines } = props.draft;
  let area!: HTMLTextAreaElement;

  function focus(framesLeft: number) {
    area.focus({ preventScroll: true });
    if (document.activeElement === area) area.form?.scrollIntoView({ block: "nearest" });
    else if (framesLeft > 0) requestAnimationFrame(() => focus(framesLeft - 1));
  }
  onMount(() => remarks.takeFocus(id) && focus(FOCUS_FRAMES));

  function cancel() {
    cursor.focus();
    remarks.discard(id);
  }
  async function save(event: Event) {
    event.preventDefault();
    if (!props.draft.text.trim()) return;
    cursor.focus();
    await saving.run(() => remarks.save(props.draft));
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void save(event);
    // Escape throws away no text.
    else if (event.key === "Escape") (props.draft.text.trim() === props.saved ? cancel : cursor.focus)();
  }
  const hasMoved = () => lines && files.get(lines.path)?.data()[lines.side]?.id !== lines.blob;

  return (
    <form class="stack" onSubmit={save}>
      <textarea
        ref={area}
        class="control"
        aria-label="Comment"
        placeholder="What should the agent change here?"
        value={props.draft.text}
        onInput={(event) => remarks.type(id, event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <Problem>{saving.error()}</Problem>
      <div class="line">
        <span class="dim grow clip">
          {lines && capitalized(describeLines(lines))}
          {hasMoved() && ", before the file changed"}
        </span>
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
        <button
          type="submit"
          class="button primary"
          title="Ctrl+Enter"
          aria-busy={saving.isBusy()}
          disabled={!props.draft.text.trim()}
        >
          {lines ? "Add comment" : "Save"}
        </button>
      </div>
    </form>
  );
}

function Comment(props: { comment: ReviewComment }) {
  const { remarks, files } = useReading();
  return (
    <>
      <header class="line">
        <span class="dim clip">
          {files.get(props.comment.path)
            ? capitalized(describeLines(props.comment))
            : `${props.comment.path}, ${describeLines(props.comment)}`}
        </span>
        <Age at={props.comment.createdAt} />
        <Show when={props.comment.isOutdated}>
          <State look={{ tone: "input", word: "Outdated" }} />
        </Show>
        <span class="grow" />
        <State look={deliveryLook(props.comment)} />
        <IconButton
          label="Edit the comment"
          keys={hintOf("page.open")}
          onClick={() => remarks.edit(props.comment)}
        >
          <Pencil />
        </IconButton>
        <IconButton
          label="Delete the comment"
          keys={hintOf("page.delete")}
          onClick={() => remarks.remove(props.comment.id).catch(showError)}
        >
          <Trash />
        </IconButton>
      </header>
      <Show when={props.comment.isOutdated}>
        <pre class="listing">{props.comment.quote}</pre>
      </Show>
    </>
  );
}

/** A comment, one that is being written, or one that is being changed. */
export function Remark(props: { row: RemarkRow }) {
  const { remarks } = useReading();
  const comment = () => remarks.comments().find(({ id }) => id === props.row.id);
  const draft = () => remarks.drafts().find(({ id }) => id === props.row.id);
  return (
    <div class="diff-remark">
      <article class="card stack">
        <Show when={comment()}>{(saved) => <Comment comment={saved()} />}</Show>
        <Show when={draft()} fallback={<Markdown text={comment()?.text ?? ""} />}>
          {(typed) => <Editor draft={typed()} saved={comment()?.text ?? ""} />}
        </Show>
      </article>
    </div>
  );
}
