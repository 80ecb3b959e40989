import "@fontsource-variable/jetbrains-mono";
import "./diff.css";
import ArrowDown from "lucide-solid/icons/arrow-down";
import ArrowUp from "lucide-solid/icons/arrow-up";
import X from "lucide-solid/icons/x";
import { createEffect, createMemo, createSignal, on, onMount, Show, untrack } from "solid-js";
import { VList } from "virtua/solid";
import type { Side } from "../../../shared/review.ts";
import { counted } from "../../../shared/text.ts";
import { isFocusFree } from "../../ui/focus.ts";
import { IconButton } from "../../ui/IconButton.tsx";
import { listen } from "../../ui/listen.ts";
import { view } from "../preferences.ts";
import { useReading } from "../reading.ts";
import { FileHead } from "./FileHead.tsx";
import { Finding } from "./Finding.tsx";
import { LineRow } from "./LineRow.tsx";
import { Remark } from "./Remark.tsx";
import type { Row } from "./rows.ts";
import { GapLine, Summary } from "./Unlined.tsx";

const LINE_PX = 20;

function SearchBar() {
  const { search, cursor, listed } = useReading();
  const folded = () => listed().filter((file) => file.isFolded() || file.isLeftOut()).length;
  let input!: HTMLInputElement;
  onMount(() => input.focus());
  const place = () => search.found().indexOf(cursor.at()) + 1;

  function close() {
    cursor.focus();
    search.setText(undefined);
  }
  function onKeyDown({ key, shiftKey }: KeyboardEvent) {
    if (key === "Enter") search.step(shiftKey ? -1 : 1);
    if (key === "Escape") close();
  }
  return (
    <search class="diff-search line">
      <input
        ref={input}
        class="control"
        aria-label="Find in the diff"
        placeholder="Find in the diff"
        onInput={(event) => [search.setText(event.currentTarget.value), search.step(0)]}
        onKeyDown={onKeyDown}
      />
      <output class="dim">
        {search.text() && `${place() ? `${place()} of ` : ""}${counted(search.found().length, "line")}`}
        {folded() > 0 && ` (${counted(folded(), "folded file")} not searched)`}
      </output>
      <IconButton label="Previous" keys="Shift+Enter" onClick={() => search.step(-1)}>
        <ArrowUp />
      </IconButton>
      <IconButton label="Next" keys="Enter" onClick={() => search.step(1)}>
        <ArrowDown />
      </IconButton>
      <IconButton label="Close the search" keys="Esc" onClick={close}>
        <X />
      </IconButton>
    </search>
  );
}

/** The row and side of an event's element. */
function spotOf({ target }: Event) {
  const element = target instanceof Element ? target : undefined;
  const row = element?.closest<HTMLElement>("[data-row]")?.dataset.row;
  const side: Side = element?.closest("[data-side=old]") ? "old" : "new";
  return element && row ? { index: Number(row), side, element } : undefined;
}

/** Every file's lines in one list, of which only the rows in sight are drawn. */
export function DiffView() {
  const { rows, cursor, files, search, remarks } = useReading();
  const [pointed, setPointed] = createSignal<{ index: number; side: Side } | undefined>(undefined, {
    equals: (one, other) => one?.index === other?.index && one?.side === other?.side,
  });
  const topFile = createMemo(() => files.get(cursor.rowBelowName()?.path));
  const typedIn = createMemo(() =>
    remarks
      .drafts()
      .map(({ id }) => id)
      .join(),
  );
  // A field that was removed while out of sight would lose its caret and its undo.
  const kept = createMemo(() => {
    const ids = typedIn();
    return ids ? rows().flatMap((row, at) => ("id" in row && ids.includes(row.id) ? at : [])) : [];
  });
  let box!: HTMLElement;
  let isDragging = false;
  let field: HTMLTextAreaElement | undefined;

  // A row that the list moves, or hides to measure it anew, loses the keyboard.
  createEffect(
    on(rows, () => {
      const typing = field;
      const giveBack = (framesLeft: number) => {
        if (typing?.isConnected && isFocusFree()) typing.focus({ preventScroll: true });
        if (typing && framesLeft > 0) requestAnimationFrame(() => giveBack(framesLeft - 1));
      };
      giveBack(5);
    }),
  );
  listen("focusin", ({ target }) => {
    field = target instanceof HTMLTextAreaElement && box.contains(target) ? target : undefined;
  });
  listen("pointerup", () => {
    isDragging = false;
  });

  function onPointerDown(event: PointerEvent) {
    const spot = spotOf(event);
    if (!spot || event.button !== 0 || spot.element.closest("button, form, label, a")) return;
    isDragging = spot.element.matches(".diff-number");
    cursor.setSide(view.isSplit.value() ? spot.side : "new");
    cursor.select(spot.index, event.shiftKey);
    // Text is selected on one side only.
    box.dataset.selects = spot.side;
  }
  function onPointerMove(event: PointerEvent) {
    const spot = spotOf(event);
    if (spot && isDragging) cursor.select(spot.index, true);
    if (!box.querySelector("[data-expanded]")) setPointed(spot);
  }

  function content(row: Row, index: () => number) {
    const file = untrack(() => files.get(row.path));
    switch (row.type) {
      case "lines":
        return (
          <LineRow
            row={row}
            index={index()}
            pointed={pointed()?.index === index() ? pointed()?.side : undefined}
          />
        );
      case "comment":
      case "draft":
        return <Remark row={row} />;
      case "finding":
        return <Finding id={row.id} />;
      case "gone":
        return <b class="diff-file line">Comments on files that have left the diff</b>;
      case "file":
        return file && <FileHead file={file} />;
      case "gap":
        return file && <GapLine file={file} gap={row.gap} />;
      case "summary":
        return file && <Summary file={file} />;
    }
  }

  return (
    <div class="diff-pane" classList={{ split: view.isSplit.value() }}>
      <Show when={search.text() !== undefined}>
        <SearchBar />
      </Show>
      <section
        ref={(element) => {
          box = element;
          cursor.attachBox(element);
        }}
        class="diff-rows"
        aria-label="Diff"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, and takes the keys that move in the diff.
        tabindex="0"
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerLeave={onPointerMove}
      >
        <VList
          ref={cursor.attach}
          data={rows()}
          itemSize={LINE_PX}
          keepMounted={kept()}
          onScroll={cursor.noteScroll}
          tabindex="-1"
        >
          {(row, index) => (
            <div
              class="diff-row"
              data-row={index()}
              aria-current={cursor.at() === index() ? "true" : undefined}
              classList={{ selected: cursor.isSelected(index()) }}
            >
              {untrack(() => content(row, index))}
            </div>
          )}
        </VList>
        <Show when={topFile()}>
          {(file) => (
            <div class="diff-top" style={{ translate: `0 ${-cursor.pushedPx()}px` }}>
              <FileHead file={file()} />
            </div>
          )}
        </Show>
      </section>
    </div>
  );
}
