import ChevronDownIcon from "lucide-solid/icons/chevron-down";
import Ellipsis from "lucide-solid/icons/ellipsis";
import { Show } from "solid-js";
import type { ChangedFile } from "../../../shared/review.ts";
import { counted } from "../../../shared/text.ts";
import { Checkbox } from "../../ui/Field.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { State } from "../../ui/State.tsx";
import { stamp } from "../../ui/stamp.ts";
import { usePlaceEntries } from "../../worktrees/places.ts";
import { useReading } from "../reading.ts";
import type { ShownFile } from "./file.ts";

export const ChevronDown = stamp(ChevronDownIcon);

const MODES: Record<string, string> = {
  100644: "plain file",
  100755: "executable",
  120000: "symlink",
  160000: "submodule",
};

function tagsOf({ status, kind, old, new: now }: ChangedFile) {
  const mode = MODES[(now ?? old)?.mode ?? ""];
  const hasOtherMode = old && now && old.mode !== now.mode;
  return [
    status !== "modified" && status,
    kind === "binary" && kind,
    hasOtherMode ? `${MODES[old.mode]} → ${mode}` : mode !== MODES[100644] && mode,
  ].filter(Boolean);
}

/** A name may hold line breaks and the like, which would not be seen. */
export const visible = (path: string) =>
  path.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export const Counts = (props: { added: number; removed: number }) => (
  <span class="diff-counts">
    <Show when={props.added}>
      <span data-tone="ok">+{props.added.toLocaleString("en")}</span>
    </Show>
    <Show when={props.removed}>
      <span data-tone="error">−{props.removed.toLocaleString("en")}</span>
    </Show>
  </span>
);

export function FileHead(props: { file: ShownFile }) {
  const { toggleViewed, remarkCount, findingsIn, overlaps, work, cursor } = useReading();
  const placeEntries = usePlaceEntries();
  const data = () => props.file.data();
  const alsoIn = () => overlaps().flatMap(({ name, files }) => (files.includes(props.file.path) ? name : []));
  const name = () => visible(data().from ? `${data().from} → ${data().path}` : data().path);
  return (
    <div class="diff-file line" data-path={props.file.path}>
      <button
        type="button"
        class="line"
        title={name()}
        aria-expanded={!props.file.isFolded()}
        onClick={() => props.file.setFolded(!props.file.isFolded())}
      >
        <ChevronDown />
        <b class="clip">
          <bdi>{name()}</bdi>
        </b>
      </button>
      <Counts added={data().added} removed={data().removed} />
      {tagsOf(data()).map((tag) => (
        <span class="tag">{tag}</span>
      ))}
      <Show when={data().isUncommitted}>
        <span class="tag">uncommitted</span>
      </Show>
      <Show when={props.file.isFolded() && remarkCount(props.file.path)}>
        {(count) => <span class="tag">{counted(count(), "comment")}</span>}
      </Show>
      <Show when={props.file.isFolded() && findingsIn(props.file.path).length}>
        {(count) => <span class="tag">{counted(count(), "finding")}</span>}
      </Show>
      <Show when={alsoIn().length > 0}>
        <span class="line" title={`Also changed in ${alsoIn().join(", ")}`}>
          <State look={{ tone: "input", word: "Overlap" }} />
        </span>
      </Show>
      <Show when={props.file.isLockFile && props.file.isFolded()}>
        <span class="tag">lock file, folded</span>
      </Show>
      <span class="grow" />
      <Show when={props.file.hasFallen()}>
        <State look={{ tone: "input", word: "Changed since viewed" }} />
      </Show>
      <Checkbox value={props.file.isViewed()} onChange={() => [toggleViewed(props.file), cursor.focus()]}>
        Viewed
      </Checkbox>
      <Menu
        label="File actions"
        about={props.file.path}
        returnFocus={cursor.focus}
        entries={[
          {
            label: "Show the whole file",
            act: () => props.file.expand(1, Infinity),
            disabled: !data().old || data().kind !== "text",
          },
          "separator",
          ...placeEntries({ work: work().key, file: props.file.path }),
        ]}
      >
        <Ellipsis />
      </Menu>
    </div>
  );
}
