import { createSignal, Match, Show, Switch } from "solid-js";
import { MAX_DIFF_MB, MAX_SHOWN_FILE_MB, type Version } from "../../../shared/review.ts";
import { counted } from "../../../shared/text.ts";
import { createFetched } from "../../api/fetched.ts";
import { createAction, Problem } from "../../ui/action.tsx";
import { showError } from "../../ui/toasts.tsx";
import { useReading } from "../reading.ts";
import type { ShownFile } from "./file.ts";
import type { Gap } from "./lines.ts";

const STEP_LINES = 20;
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;

function sizeOf({ bytes }: Version) {
  if (bytes < 1024) return counted(bytes, "byte");
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

function Picture(props: { label: string; version: Version; ending: string }) {
  const { files } = useReading();
  const bytes = createFetched(
    () => props.version.id,
    () => files.readBlob(props.version.id),
  );
  const [pixels, setPixels] = createSignal("");
  return (
    <figure>
      <div>
        <Show when={bytes.value()} fallback={<Problem>{bytes.error()}</Problem>}>
          <img
            alt={props.label}
            src={`data:image/${props.ending};base64,${bytes.value()}`}
            onLoad={({ currentTarget: image }) =>
              setPixels(`${image.naturalWidth} × ${image.naturalHeight}, `)
            }
          />
        </Show>
      </div>
      <figcaption class="dim">
        {props.label}: {pixels()}
        {sizeOf(props.version)}
      </figcaption>
    </figure>
  );
}

/** Says what happened to a file that has no lines to show. */
export function Summary(props: { file: ShownFile }) {
  const data = () => props.file.data();
  const loading = createAction();
  const sizes = () => [data().old, data().new].flatMap((one) => (one ? sizeOf(one) : [])).join(" → ");
  const imageEnding = () => data().kind === "binary" && IMAGE.exec(data().path)?.[1];
  return (
    <div class="diff-summary line">
      <Switch fallback="The file is empty.">
        <Match when={props.file.isLeftOut()}>
          Folded, because the diff is over {MAX_DIFF_MB} MB.
          <button
            type="button"
            class="button small"
            aria-busy={loading.isBusy()}
            onClick={() => loading.run(props.file.load)}
          >
            Show this file
          </button>
          <Problem>{loading.error()}</Problem>
        </Match>
        <Match when={imageEnding()}>
          {(ending) => (
            <>
              <Show when={data().old?.id !== data().new?.id && data().old}>
                {(version) => <Picture label="Before" version={version()} ending={ending()} />}
              </Show>
              <Show when={data().new}>
                {(version) => <Picture label="After" version={version()} ending={ending()} />}
              </Show>
            </>
          )}
        </Match>
        <Match when={data().old?.id === data().new?.id}>The content is the same.</Match>
        <Match when={data().kind === "large"}>
          Not shown, because the file is over {MAX_SHOWN_FILE_MB} MB: {sizes()}.
        </Match>
        <Match when={data().kind === "binary"}>A binary file: {sizes()}.</Match>
        <Match when={data().old && data().new}>Only white space has changed.</Match>
      </Switch>
    </div>
  );
}

/** Shows some of a gap's lines: those that come first in it, those that come last, or all. */
export function expandGap(file: ShownFile, { old, count = Infinity }: Gap, part: "first" | "last" | "all") {
  const last = old + count - 1;
  const [from, to] = {
    first: [old, old + STEP_LINES - 1],
    last: [last - STEP_LINES + 1, last],
    all: [old, last],
  }[part];
  file.expand(Math.max(old, from ?? old), Math.min(last, to ?? last)).catch(showError);
}

export function GapLine(props: { file: ShownFile; gap: Gap }) {
  const { cursor } = useReading();
  const { gap } = props;
  const isLong = (gap.count ?? Infinity) > STEP_LINES;
  const button = (part: "first" | "last" | "all", text: string, label = text) => (
    <button
      type="button"
      tabindex="-1"
      aria-label={label}
      title={label}
      onClick={() => [expandGap(props.file, gap, part), cursor.focus()]}
    >
      {text}
    </button>
  );
  return (
    <div class="diff-gap line">
      {isLong &&
        (gap.old > 1 || gap.isLast) &&
        button("first", `↓ ${STEP_LINES}`, `Show the next ${STEP_LINES} lines`)}
      {isLong && !gap.isLast && button("last", `↑ ${STEP_LINES}`, `Show the ${STEP_LINES} lines before`)}
      {button(
        "all",
        gap.count ? `Show ${counted(gap.count, "unchanged line")}` : "Show the rest of the file",
      )}
      <code class="clip dim">{gap.heading}</code>
    </div>
  );
}
