import { createMemo, type JSX, Show } from "solid-js";
import { VList, type VListHandle } from "virtua/solid";
import { useCommands } from "../commands/commands.ts";
import { focusSoon } from "../ui/focus.ts";
import { useAddress } from "./address.ts";

/** In the panel, arrows scroll. */
export const unlessScrolling = (target: Element, chord: string) =>
  !/([←→↑↓]|Home|End)$/.test(chord) || !target.closest(".panel");

type Props<Row> = {
  label: string;
  ids: string[];
  get(id: string): Row | undefined;
  empty: { title: string; text: string };
  /** The row's main control has `data-item`, with its id. */
  children(row: () => Row): JSX.Element;
};

/** A list of any length, which the arrow keys go through. */
export function ItemList<Row>(props: Props<Row>) {
  let list: VListHandle | undefined;
  const address = useAddress();
  const ids = createMemo(() => props.ids);

  function walk(step: number) {
    const focused = document.activeElement;
    const from = focused?.closest<HTMLElement>("[data-row]")?.dataset.row ?? address.opened();
    const index = ids().indexOf(from ?? "") + step;
    const id = ids()[index];
    if (!id) return;
    if (address.opened()) address.open(id, true);
    list?.scrollToIndex(index, { align: "nearest" });
    focusSoon(`[data-item="${CSS.escape(id)}"]`);
  }
  useCommands(() => [
    { shortcut: "page.down", isFor: unlessScrolling, act: () => walk(1) },
    { shortcut: "page.up", isFor: unlessScrolling, act: () => walk(-1) },
  ]);

  return (
    <section class="item-list" aria-label={props.label}>
      <Show
        when={ids().length > 0}
        fallback={
          <div class="empty">
            <h1>{props.empty.title}</h1>
            <p>{props.empty.text}</p>
          </div>
        }
      >
        <VList
          ref={(handle) => {
            list = handle;
          }}
          data={ids()}
          tabindex={-1}
        >
          {(id) => (
            <Show when={props.get(id)}>
              {(row) => (
                <article class="line item" classList={{ chosen: address.opened() === id }} data-row={id}>
                  {props.children(row)}
                </article>
              )}
            </Show>
          )}
        </VList>
      </Show>
    </section>
  );
}
