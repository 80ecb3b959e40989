import FlagIcon from "lucide-solid/icons/flag";
import MessageSquareIcon from "lucide-solid/icons/message-square";
import { createEffect, createMemo, createSignal, on, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import { counted } from "../../../shared/text.ts";
import { hintOf } from "../../commands/keymap.ts";
import { Mark } from "../../ui/State.tsx";
import { stamp } from "../../ui/stamp.ts";
import { showError } from "../../ui/toasts.tsx";
import { useReading } from "../reading.ts";
import { ChevronDown, visible } from "./FileHead.tsx";
import { type TreeRow, treeRows } from "./tree.ts";

const Flag = stamp(FlagIcon);
const MessageSquare = stamp(MessageSquareIcon);
const ROW_PX = 26;
const LETTERS = { added: "A", deleted: "D", modified: "M", renamed: "R" };
const TONES = { added: "ok", deleted: "error", modified: "", renamed: "" };

export function FileTree() {
  const { listed, files, filter, setFilter, open, cursor, remarkCount, findingsIn } = useReading();
  const [closed, setClosed] = createSignal<ReadonlySet<string>>(new Set());
  const paths = createMemo(() => listed().map(({ path }) => path), [], {
    equals: (one, other) => one.length === other.length && one.every((path, at) => path === other[at]),
  });
  const tree = createMemo(() => treeRows(paths(), filter() ? new Set() : closed()));
  const current = cursor.path;
  let list: VListHandle | undefined;
  createEffect(
    on(current, (path) => {
      const at = tree().findIndex((row) => row.path === path);
      if (at >= 0) list?.scrollToIndex(at, { align: "nearest" });
    }),
  );

  function choose({ path, isFolder }: TreeRow) {
    if (!isFolder) return open(path).then(cursor.focus, showError);
    const next = new Set(closed());
    if (!next.delete(path)) next.add(path);
    return setClosed(next);
  }
  function onFilterKey({ key }: KeyboardEvent) {
    if (key === "Escape") setFilter("");
    if (key === "Enter" || key === "ArrowDown") cursor.go(0, "start");
    if (["Escape", "Enter", "ArrowDown"].includes(key)) cursor.focus();
  }

  return (
    <nav class="diff-tree pane" aria-label="Files">
      <input
        class="control"
        aria-label="Filter files"
        placeholder={`Filter files  ${hintOf("page.search") ?? ""}`}
        value={filter()}
        onInput={(event) => setFilter(event.currentTarget.value)}
        onKeyDown={onFilterKey}
      />
      <VList ref={(handle) => (list = handle)} data={tree()} itemSize={ROW_PX} tabindex="-1">
        {(row) => (
          <button
            type="button"
            class="line"
            tabindex="-1"
            style={{ "padding-left": `${6 + row.depth * 10}px` }}
            title={visible(row.path)}
            aria-current={current() === row.path ? "true" : undefined}
            aria-expanded={row.isFolder ? !closed().has(row.path) : undefined}
            onClick={() => choose(row)}
          >
            <Show when={files.get(row.path)?.data().status} fallback={<ChevronDown />}>
              {(status) => (
                <span class="id" title={status()} data-tone={TONES[status()]}>
                  {LETTERS[status()]}
                </span>
              )}
            </Show>
            <span class="grow clip" classList={{ dim: row.isFolder || files.get(row.path)?.isViewed() }}>
              {visible(row.name)}
            </span>
            <Show when={findingsIn(row.path).length}>
              {(count) => (
                <span
                  class="diff-flag"
                  role="img"
                  aria-label={counted(count(), "finding")}
                  title={counted(count(), "finding")}
                  classList={{ blocks: findingsIn(row.path).some(({ severity }) => severity === "blocker") }}
                >
                  <Flag />
                </span>
              )}
            </Show>
            <Show when={remarkCount(row.path)}>
              <MessageSquare />
            </Show>
            <Show when={files.get(row.path)?.isViewed()}>
              <Mark tone="ok" />
            </Show>
          </button>
        )}
      </VList>
    </nav>
  );
}
