import { allSources, commandsOf } from "../commands.ts";
import { isAtHand, press } from "../controls.ts";
import { type ShortcutId, titleOf } from "../shortcuts.ts";
import { actionItem, type Item } from "./item.ts";

const CONTROLS = `:is(.header, .sidebar, main) :is(button, summary, a.button, [data-shortcut], input, select, textarea), main a.icon-button`;
/** Parts that repeat. Their screen offers the same as commands, for the one that is meant. */
const REPEATED = [
  ".dv-inactive-group, .columns, .swimlanes, .plan-table tbody, .row-refs",
  ":is(.item-list, .chain, .diff-tree, .diff-rows, .sidebar .row, .folders) :is(button, input):not(.button, .icon-button)",
  ".xterm, [data-shortcut='app.palette']",
].join();
const HINT_CHARS = 80;

const plain = (label: string) => label.replace(/…$/, "").toLowerCase();

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof Element && node.matches("kbd, svg, small, time, select, textarea")) return "";
  const text = [...node.childNodes].map(textOf).join("");
  return node instanceof Element ? ` ${text} ` : text;
}
const lineOf = (node: Node) => textOf(node).replace(/\s+/g, " ").trim();

const labelOf = (control: HTMLElement) => (control as HTMLInputElement).labels?.[0] ?? control;

/** The row or section that a control stands in. */
function placeOf(control: HTMLElement) {
  const place = control.parentElement?.closest(
    "li, article, [aria-label]:not(nav, .screen, .wall, .sidebar, .dv-groupview)",
  );
  if (!place) return undefined;
  const named =
    place.getAttribute("aria-label") ?? place.querySelector(":scope.row > [title]")?.getAttribute("title");
  const first = [...place.childNodes].map(lineOf).find(Boolean);
  return (named ?? first)?.slice(0, HINT_CHARS);
}

function itemOf(control: HTMLElement, focused: Element | null): Item {
  const shortcut = control.dataset.shortcut?.split(" ")[0] as ShortcutId | undefined;
  const row = control.closest("[data-row]");
  const tip = control.title.replace(/ \([^ ]+\)$/, "");
  // Some show a value, such as a name or a branch, and say what they do only in their tooltip.
  const isValue = control.matches("h1 *, :has(h1, code)");
  const isCell = shortcut && row && !control.matches(".button");
  const label =
    control.getAttribute("aria-label") ??
    (isCell ? titleOf(shortcut) : (isValue && tip) || lineOf(labelOf(control)));
  const place = placeOf(control);
  return actionItem({
    label,
    hint: place && !label.includes(place) ? place : undefined,
    words: shortcut && titleOf(shortcut),
    shortcut: !row || row.contains(focused) ? shortcut : undefined,
    isChosen: control.matches(":checked, [aria-pressed=true]"),
    act: () => press(control),
  });
}

/**
 * Every action of the page as it stands: the commands that its parts give, the entries of its menus, and its buttons.
 * Buttons are read from the page, so that a new one is in the palette without anyone listing it.
 */
export function actionsOnScreen(focused: Element | null) {
  const here: Item[] = [];
  const everywhere: Item[] = [];
  const sources = allSources().sort((a, b) => Number(Boolean(a.menu)) - Number(Boolean(b.menu)));
  const menus = new Set(sources.map(({ menu }) => menu?.()));
  const given = new Set<string | undefined>();
  const isGiven = ({ label, shortcut }: Item) => given.has(plain(label)) || (shortcut && given.has(shortcut));

  for (const source of sources) {
    const menu = source.menu?.();
    if (menu && (!isAtHand(menu) || menu.closest(".dv-inactive-group"))) continue;
    const hint = source.about?.() ?? menu?.getAttribute("aria-label") ?? undefined;
    for (const { label, shortcut, isChosen, disabled, act } of commandsOf(source)) {
      if (!label || disabled || (menu && shortcut && given.has(shortcut))) continue;
      const item = actionItem({ label, hint, shortcut, isChosen, act, words: shortcut && titleOf(shortcut) });
      (source.isGlobal || menu?.closest(".project") ? everywhere : here).push(item);
      if (!menu) given.add(plain(label));
      given.add(shortcut);
    }
  }

  for (const control of document.querySelectorAll<HTMLElement>(CONTROLS)) {
    if (
      menus.has(control) ||
      control.closest(REPEATED) ||
      !isAtHand(control) ||
      control.matches("a:not([href])") ||
      control.ariaDisabled === "true"
    )
      continue;
    const item = itemOf(control, focused);
    if (item.label && !isGiven(item)) (control.closest("main, .wall-tool") ? here : everywhere).push(item);
  }
  const distinct = (items: Item[]) =>
    [...Map.groupBy(items, ({ id }) => id).values()].flatMap(([one]) => one ?? []);
  return { here: distinct(here), everywhere: distinct(everywhere) };
}
