import Bot from "lucide-solid/icons/bot";
import User from "lucide-solid/icons/user";
import { createMemo, createSignal, For, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { diffDrafts } from "../../../shared/request/draft-diff.ts";
import type { Draft } from "../../../shared/request/request-draft.ts";
import { useProject } from "../../api/project.ts";
import { nameOf } from "../../record/kinds.ts";
import { Age } from "../../ui/Age.tsx";
import { changedEntries, LABELS } from "./texts.ts";

const TAGS = { same: "span", added: "ins", removed: "del" };

export function Writer(props: { draft: Draft }) {
  const project = useProject();
  return (
    <span class="tag intake-writer" title={nameOf(project, props.draft.author)}>
      <Show when={props.draft.writer === "model"} fallback={<User />}>
        <Bot />
      </Show>
      by {props.draft.writer === "model" ? "the model" : "a person"}
    </span>
  );
}

/** Newest first, each with its diff to the one before. */
export function Versions(props: { drafts: Draft[] }) {
  const numbers = () => props.drafts.map(({ version }) => version).reverse();
  return (
    <ol class="intake-scroll" aria-label="Versions">
      <For each={numbers()} fallback={<li class="dim">The first draft will be version 1.</li>}>
        {(number) => {
          // A version never changes, so it is read once.
          const [before, draft] = [props.drafts[number - 2], props.drafts[number - 1]];
          return draft && <Version before={before} draft={draft} isLatest={number === props.drafts.length} />;
        }}
      </For>
    </ol>
  );
}

function Version(props: { before: Draft | undefined; draft: Draft; isLatest: boolean }) {
  const { before, draft } = props;
  const [isOpened, setOpened] = createSignal<boolean>();
  const isOpen = () => isOpened() ?? props.isLatest;
  const changed = before ? changedEntries(before, draft).map((entry) => LABELS[entry]) : ["First draft"];
  return (
    <li class="intake-version">
      <button type="button" class="line" aria-expanded={isOpen()} onClick={() => setOpened(!isOpen())}>
        <b>Version {draft.version}</b>
        <Writer draft={draft} />
        <span class="grow clip dim">{changed.join(", ")}</span>
        <Age at={draft.at} />
      </button>
      <Show when={isOpen()}>
        <Changes before={before} after={draft} />
      </Show>
    </li>
  );
}

export function Changes(props: { before: Draft | undefined; after: Draft }) {
  const changes = createMemo(() => diffDrafts(props.before, props.after));
  return (
    <div class="intake-changes">
      <For each={changes()} fallback={<p class="dim">No field changed.</p>}>
        {({ field, label, pieces }) => (
          <div data-change={field}>
            <small class="dim">{label}</small>
            <p class="words">
              <For each={pieces}>
                {({ kind, text }) => <Dynamic component={props.before ? TAGS[kind] : "span"}>{text}</Dynamic>}
              </For>
            </p>
          </div>
        )}
      </For>
    </div>
  );
}
