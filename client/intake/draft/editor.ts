import { batch, createComputed, createEffect, createSignal, onCleanup } from "solid-js";
import { answerOf } from "../../../shared/answer.ts";
import type { IntakeRequest, RequestState } from "../../../shared/request/request.ts";
import { type Project, routes } from "../../api/project.ts";
import { createAction } from "../../ui/action.tsx";
import { type Draft, drafts } from "../../ui/drafts.ts";
import { offerUndo, withdrawUndo } from "../../ui/toasts.tsx";
import { isClosed } from "../discard.ts";
import { ENTRIES, type Entry, editOf, textOf } from "./texts.ts";

const APPROVABLE: RequestState[] = ["review_ready", "awaiting_approval", "integration_failed"];

/** A draft that is read once, so that what another tab types or drops never changes this one's edit. */
function createTyped(name: string) {
  const [value, setValue] = createSignal(drafts.get(name));
  function set(draft: Draft | undefined) {
    setValue(draft);
    if (draft) drafts.set(name, draft);
    else drafts.remove(name);
  }
  return { value, set };
}

/** A person's edit of the latest version. Entries that they have not touched follow each newer one. */
export function createEditor(
  project: Project,
  request: () => IntakeRequest,
  onChange: (request: IntakeRequest) => void,
) {
  const { id } = request();
  const undoName = `edit/${id}`;
  const saving = createAction();
  const typed = Object.fromEntries(
    ENTRIES.map((entry) => [entry, createTyped(`request/${id}/${entry}`)]),
  ) as Record<Entry, ReturnType<typeof createTyped>>;

  const isLocked = () => isClosed(request());
  const saved = (entry: Entry) => textOf(request(), entry);
  const text = (entry: Entry) => typed[entry].value()?.text ?? saved(entry);
  const edited = () => ENTRIES.filter((entry) => text(entry) !== saved(entry));

  // The server may have taken a save whose answer was lost.
  createEffect(() => {
    for (const entry of ENTRIES) if (typed[entry].value()?.text === saved(entry)) typed[entry].set(undefined);
  });

  // A version that replaces one that could be approved must not slip in under a click.
  const [seen, setSeen] = createSignal(request().draft);
  createComputed((couldApprove: boolean) => {
    const canApprove = APPROVABLE.includes(request().state);
    if (!couldApprove || !canApprove) setSeen(request().draft);
    return canApprove;
  }, false);
  const hasUnseen = () => seen() < request().draft && !saving.isBusy();

  function type(entry: Entry, next: string) {
    const base = typed[entry].value()?.base ?? saved(entry);
    typed[entry].set(next === saved(entry) ? undefined : { text: next, base });
  }

  function drop() {
    const dropped = edited().map((entry) => ({ entry, edit: typed[entry].value() }));
    for (const { entry } of dropped) typed[entry].set(undefined);
    offerUndo(
      "Dropped your edit.",
      async () => dropped.map(({ entry, edit }) => typed[entry].set(edit)),
      undoName,
    );
  }
  onCleanup(() => withdrawUndo(undoName));

  async function save() {
    const sent = edited().map((entry) => ({ entry, text: text(entry) }));

    const edits = sent.map(({ entry, text }) => editOf(entry, text));
    const json = Object.assign({ base: request().draft }, ...edits);
    const answer = await answerOf(routes.requests[":id"].draft.$put({ param: project.at(id), json }));
    batch(() => {
      for (const { entry, text: then } of sent) {
        const now = text(entry);
        typed[entry].set(now === then ? undefined : { text: now, base: textOf(answer, entry) });
      }
      setSeen(answer.draft);
      onChange(answer);
    });
  }

  return {
    isLocked,
    saved,
    text,
    edited,
    type,
    seen,
    hasUnseen,
    drop,
    save: () => saving.run(save),
    isSaving: saving.isBusy,
    error: saving.error,

    markSeen: () => setSeen(request().draft),

    /** Whether a newer version changed this entry after the typing began. */
    isOvertaken(entry: Entry) {
      const edit = typed[entry].value();
      return edit !== undefined && ![edit.base, edit.text].includes(saved(entry)) && !saving.isBusy();
    },

    /** Why nothing may be approved now. */
    held() {
      if (edited().length > 0) return "Save or drop your edit first.";
      return hasUnseen()
        ? `Version ${request().draft} has just arrived. Read what it changed first.`
        : undefined;
    },
  };
}

export type Editor = ReturnType<typeof createEditor>;
