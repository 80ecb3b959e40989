import { Dialog } from "../../ui/Dialog.tsx";
import { openDialog } from "../../ui/dialogs.tsx";
import { KeyList } from "../../ui/KeyList.tsx";
import { isInForm, listen } from "../../ui/listen.ts";

const KEYS = {
  "Go to another row": "Arrows, J, K, Home, End",
  "Go to the next row that needs you": "N",
  "Do what the row needs": "Enter",
  "Its goal, terminal, run, diff": "G, T, R, D",
  "Merge it": "M",
  "Add a learning from it": "L",
  "Pause or resume the wave": "P",
  "Show or hide the graph": "V",
};

export const openKeys = () =>
  openDialog((close) => (
    <Dialog title="A wave's keys" class="flight-keys" onClose={close}>
      <KeyList of={Object.entries(KEYS).map(([does, keys]) => ({ does, keys }))} />
    </Dialog>
  ));

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  J: 1,
  ArrowUp: -1,
  K: -1,
  End: Infinity,
  Home: -Infinity,
};

const rowsIn = (page: HTMLElement) => [...page.querySelectorAll<HTMLElement>("[data-row]")];

function goTo(row: HTMLElement | undefined, block: ScrollLogicalPosition = "nearest") {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block });
}

function actionFor(page: HTMLElement, key: string, target: Element) {
  const rows = rowsIn(page);
  const at = rows.findIndex((row) => row.contains(target));
  const step = STEPS[key];
  if (step) return () => goTo(rows[Math.max(0, Math.min(rows.length - 1, at + step))]);
  if (key === "N")
    return () => goTo([...rows.slice(at + 1), ...rows].find((row) => row.hasAttribute("data-standing")));
  if (key === "Enter" && target !== rows[at]) return undefined;
  if (key === "?") return openKeys;
  const named = `[aria-keyshortcuts~="${CSS.escape(key)}"]`;
  const control =
    rows[at]?.querySelector<HTMLElement>(named) ?? page.querySelector<HTMLElement>(`header ${named}`);
  return control ? () => control.click() : undefined;
}

/** Keys walk the page's rows, and press the control that names them. Gives the way to a row. */
export function useRowKeys(page: () => HTMLElement) {
  const show = (id: string) =>
    goTo(
      rowsIn(page()).find(({ dataset }) => dataset.row === id),
      "center",
    );

  listen("keydown", (event) => {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element) || isInForm(target))
      return;
    // A menu's button opens with the arrows.
    if (key.startsWith("Arrow") && target.hasAttribute("aria-haspopup")) return;
    const act = actionFor(page(), key.length === 1 ? key.toUpperCase() : key, target);
    if (!act) return;
    event.preventDefault();
    act();
  });
  return show;
}
