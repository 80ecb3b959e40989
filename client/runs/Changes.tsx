import { createMemo, createSignal, For, Show } from "solid-js";
import { answerOf } from "../../shared/answer.ts";
import type { Handoff } from "../../shared/handoff.ts";
import { createFetched } from "../api/fetched.ts";
import { routes, useProject } from "../api/project.ts";
import { Listing } from "../ui/Listing.tsx";
import { Loaded } from "../ui/Loaded.tsx";
import { type FileDiff, filesOf } from "./diff.ts";
import { Fold } from "./Fold.tsx";

const FIRST_FILES = 8;
// Beyond this many lines in all, each file waits to be opened.
const OPEN_LINES = 1500;

export function ChangedFiles(props: { changed: NonNullable<Handoff["changed"]> }) {
  const [isWhole, setWhole] = createSignal(false);
  const shown = () => (isWhole() ? props.changed.files : props.changed.files.slice(0, FIRST_FILES));
  const rest = () => props.changed.total - shown().length;
  return (
    <ul class="changed">
      <For each={shown()}>
        {(file) => (
          <li>
            <code>{file.from ? `${file.from} → ${file.path}` : file.path}</code>{" "}
            <span class="dim">{file.status}</span>
          </li>
        )}
      </For>
      <Show when={rest() > 0}>
        <li>
          <button
            type="button"
            classList={{ link: !isWhole() }}
            disabled={isWhole()}
            onClick={() => setWhole(true)}
          >
            and {rest()} more
          </button>
        </li>
      </Show>
    </ul>
  );
}

/** One attempt's changes, or without `attempt`, the whole run's so far. */
export function Diff(props: { run: string; attempt?: string }) {
  const project = useProject();
  const fetched = createFetched(
    () => props.attempt,
    () =>
      answerOf(
        routes.runs[":id"].diff.$get({ param: project.at(props.run), query: { attempt: props.attempt } }),
      ),
  );
  const files = createMemo(() => filesOf(fetched.value()?.diff ?? ""));
  const isShort = () => files().reduce((sum, { lines }) => sum + lines.length, 0) <= OPEN_LINES;
  return (
    <section class="diff stack" aria-label="Diff">
      <Loaded from={fetched}>
        {(answer) => (
          <>
            <For each={files()} fallback={<p class="dim">No file has changed.</p>}>
              {(file) => <FileView file={file} isOpen={isShort()} />}
            </For>
            <Show when={answer().isCut}>
              <p class="dim">The diff is too long, and is cut here. Git shows the rest.</p>
            </Show>
          </>
        )}
      </Loaded>
    </section>
  );
}

const FileView = (props: { file: FileDiff; isOpen: boolean }) => (
  <Fold
    isOpen={props.isOpen}
    summary={
      <>
        <code>{props.file.path}</code> +{props.file.added} −{props.file.removed}
      </>
    }
  >
    <Listing
      label={props.file.path}
      text={<For each={props.file.lines}>{(line) => <div class={line.kind}>{line.text}</div>}</For>}
    />
  </Fold>
);
