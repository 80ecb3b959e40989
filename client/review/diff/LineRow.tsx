import Ellipsis from "lucide-solid/icons/ellipsis";
import Plus from "lucide-solid/icons/plus";
import { createMemo, createSignal, Show } from "solid-js";
import type { Side } from "../../../shared/review.ts";
import { useProject } from "../../api/project.ts";
import { withKeys } from "../../commands/keymap.ts";
import { Menu } from "../../ui/Menu.tsx";
import { usePlaceEntries } from "../../worktrees/places.ts";
import { view } from "../preferences.ts";
import { useReading } from "../reading.ts";
import { reviewPath } from "../subject.ts";
import type { Line } from "./lines.ts";
import { changedWords, type Piece, piecesOf, spansOf } from "./pieces.ts";
import type { LinesRow } from "./rows.ts";

// A minified file's one line would fill hundreds of screens.
const SHOWN_CHARS = 2000;
const ENDINGS = { lf: "LF", crlf: "CRLF", none: "No newline at the end" };

const codePoint = (char: string) => `U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

// Plain nodes, since a screen has thousands of them and none ever changes.
function draw({ text, color, isChanged, isFound, isHidden }: Piece) {
  if (!color && !isChanged && !isFound && !isHidden) return text;
  const span = document.createElement(isFound ? "mark" : "span");
  span.textContent = isHidden ? [...text].map(codePoint).join(" ") : text;
  if (isChanged || isHidden) span.className = isHidden ? "diff-sign" : "diff-word";
  if (color && !isFound && !isHidden) span.style.color = color;
  return span;
}

function Code(props: { path: string; line: Line }) {
  const { colorsOf, search, files } = useReading();
  const { line } = props;
  const colors = colorsOf(props.path, line);
  const changed = changedWords(line);
  const [isWhole, setWhole] = createSignal(line.text.length <= SHOWN_CHARS);
  const nodes = () => {
    const text = isWhole() ? line.text : line.text.slice(0, SHOWN_CHARS);
    return piecesOf(text, colors(), changed, spansOf(text, search.pattern())).map(draw);
  };
  const endsOtherwise = line.pair && line.pair.ending !== "none" && line.pair.ending !== line.ending;
  const tellsEnding =
    (line.ending === "none" || endsOtherwise) && files.get(props.path)?.data().kind === "text";
  return (
    <code data-kind={line.kind}>
      {nodes()}
      {tellsEnding && <span class="diff-sign">{ENDINGS[line.ending]}</span>}
      <Show when={!isWhole()}>
        <button type="button" class="diff-sign link" onClick={() => setWhole(true)}>
          Show all {line.text.length.toLocaleString("en")} characters
        </button>
      </Show>
    </code>
  );
}

function Tools(props: { row: LinesRow; index: number; side: Side }) {
  const { cursor, comment, work, on } = useReading();
  const project = useProject();
  const placeEntries = usePlaceEntries();
  // A removed line is in no file, so it stands for the next one that is.
  const line = () => {
    const own = props.row.new ?? props.row.old;
    return own?.run.find((other) => other.at >= own.at && other.new)?.new ?? 1;
  };
  const spot = () => ({ file: props.row.path, line: line() });

  function copyLink() {
    const link = new URL(project.href(reviewPath(work().key, spot())), location.origin);
    if (on.base) link.searchParams.set("base", on.base);
    return navigator.clipboard.writeText(link.href);
  }
  function begin() {
    if (!cursor.isSelected(props.index)) cursor.select(props.index);
    cursor.setSide(props.side);
    comment();
  }
  return (
    <>
      <button
        type="button"
        class="diff-add"
        tabindex="-1"
        aria-label="Comment"
        title={withKeys("Comment", "review.comment")}
        onClick={begin}
      >
        <Plus />
      </button>
      <Menu
        label="Line actions"
        class="icon-button diff-more"
        returnFocus={cursor.focus}
        entries={[
          { label: "Comment", shortcut: "review.comment", act: begin },
          { label: "Copy link", act: copyLink },
          "separator",
          ...placeEntries({ work: work().key, ...spot() }),
        ]}
      >
        <Ellipsis />
      </Menu>
    </>
  );
}

/** `pointed` is the side under the mouse, if this row is. */
export function LineRow(props: { row: LinesRow; index: number; pointed: Side | undefined }) {
  const { cursor } = useReading();
  const { row } = props;
  const toolsAt = createMemo(() => {
    const side = props.pointed ?? (cursor.at() === props.index ? cursor.side() : undefined);
    return side && (row[side] ? side : row.new ? "new" : "old");
  });

  const half = (side: Side, line: Line | undefined, numbered: Side[]) => (
    <div class="diff-half" data-side={side} data-kind={line?.kind ?? "none"}>
      {numbered.map((one) => (
        <span class="diff-number" data-number={line?.[one]} />
      ))}
      {line && <Code path={row.path} line={line} />}
      <Show when={toolsAt() === side}>
        <Tools row={row} index={props.index} side={side} />
      </Show>
    </div>
  );
  // Rows are made anew when the view changes.
  return view.isSplit.value() ? (
    <>
      {half("old", row.old, ["old"])}
      {half("new", row.new, ["new"])}
    </>
  ) : (
    half(row.new ? "new" : "old", row.new ?? row.old, ["old", "new"])
  );
}
