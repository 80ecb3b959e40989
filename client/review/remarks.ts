import { batch } from "solid-js";
import * as v from "valibot";
import { answerOf } from "../../shared/answer.ts";
import { type ReviewComment, Side } from "../../shared/review.ts";
import type { OnWork } from "../../shared/work.ts";
import { routes, useProject } from "../api/project.ts";
import { settled } from "../ui/settled.ts";
import { createStored } from "../ui/stored.ts";
import { offerUndo } from "../ui/toasts.tsx";
import type { Live } from "./live.ts";

const Lines = v.object({
  path: v.string(),
  side: Side,
  line: v.number(),
  endLine: v.number(),
  blob: v.string(),
  /** By which it finds its place when the file changes. */
  lastText: v.string(),
});
export type Lines = v.InferOutput<typeof Lines>;

/** A new comment has `lines`. An edit has none, and the id of its comment. */
const Draft = v.object({ id: v.string(), text: v.string(), lines: v.optional(Lines) });
export type Draft = v.InferOutput<typeof Draft>;

export type Remarks = ReturnType<typeof createRemarks>;

/** A work's comments, and those that are being typed, which outlive an edit to the file and a reload. */
export function createRemarks(on: OnWork, key: string, live: Live) {
  const { id: project, param } = useProject();
  const comments = settled(() => live.value()?.comments ?? []);
  const drafts = createStored(`review.drafts.${project}.${key}`, v.array(Draft), []);
  /** The draft that takes the keyboard when it is drawn. */
  let opened: string | undefined;

  const discard = (id: string) => drafts.update((all) => all.filter((draft) => draft.id !== id));
  const without = (id: string) => comments().filter((comment) => comment.id !== id);
  const change = (id: string, json: { text?: string; deleted?: boolean }) =>
    answerOf(routes.review.comments[":id"].$patch({ param: { ...param, id }, json }));

  function open(draft: Draft) {
    opened = draft.id;
    drafts.update((all) => [...all.filter(({ text, id }) => text.trim() && id !== draft.id), draft]);
  }

  async function save({ id, text, lines }: Draft) {
    let saved: ReviewComment[];
    if (lines) {
      const comment = await answerOf(
        routes.review.comments.$post({ param, json: { ...on, ...lines, text } }),
      );
      saved = [...without(comment.id), comment];
    } else {
      await change(id, { text });
      saved = comments().map((one) => (one.id === id ? { ...one, text } : one));
    }
    batch(() => [discard(id), live.amend({ comments: saved })]);
    await live.refresh();
  }

  return {
    comments,
    drafts: drafts.value,
    discard,
    save,
    unsent: () => comments().filter(({ sentAt }) => sentAt === null),
    begin: (lines: Lines) => open({ id: crypto.randomUUID(), text: "", lines }),
    edit: ({ id, text }: ReviewComment) => open({ id, text }),
    type: (id: string, text: string) =>
      drafts.update((all) => all.map((draft) => (draft.id === id ? { ...draft, text } : draft))),
    takeFocus(id: string) {
      if (opened !== id) return false;
      opened = undefined;
      return true;
    },
    async remove(id: string) {
      await change(id, { deleted: true });
      live.amend({ comments: without(id) });
      offerUndo("Deleted the comment.", () => change(id, { deleted: false }).then(live.refresh));
    },
  };
}
