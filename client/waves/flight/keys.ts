import { titled, useCommands } from "../../commands/commands.ts";

const rowsIn = (page: HTMLElement) => [...page.querySelectorAll<HTMLElement>("[data-row]")];

function goTo(row: HTMLElement | undefined, block: ScrollLogicalPosition = "nearest") {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block });
}

/** Keys walk the page's rows. Gives the way to a row. */
export function useRowKeys(page: () => HTMLElement) {
  const show = (id: string) =>
    goTo(
      rowsIn(page()).find(({ dataset }) => dataset.row === id),
      "center",
    );

  const focusedAt = () => rowsIn(page()).findIndex((row) => row.contains(document.activeElement));
  function walk(step: number) {
    const rows = rowsIn(page());
    goTo(rows[Math.max(0, Math.min(rows.length - 1, focusedAt() + step))]);
  }
  function goToStanding() {
    const rows = rowsIn(page());
    goTo([...rows.slice(focusedAt() + 1), ...rows].find((row) => row.hasAttribute("data-standing")));
  }
  useCommands(() => [
    { shortcut: "page.down", act: () => walk(1) },
    { shortcut: "page.up", act: () => walk(-1) },
    { shortcut: "page.first", act: () => walk(-Infinity) },
    { shortcut: "page.last", act: () => walk(Infinity) },
    titled("wave.next", goToStanding),
  ]);
  return show;
}
