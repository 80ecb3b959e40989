import { expect, type Locator, type Page } from "@playwright/test";

// More than any screen has between two of its controls.
const MAX_TABS = 120;

/** How a person works the page. A journey that goes through these can be made with either kind. */
export type Hands = {
  press(control: Locator): Promise<void>;
  /** Replaces a field's text, or chooses a list's option by its value. */
  fill(field: Locator, value: string): Promise<void>;
  /** Gives the keyboard to a tile's terminal. */
  enter(tile: Locator): Promise<void>;
  /** Moves a card to the column on its right. */
  advance(card: Locator, column: Locator): Promise<void>;
  /** Opens the dialog that starts an agent on a card's ticket. */
  start(card: Locator): Promise<void>;
  /** Adds a piece of the builder's palette at the end of the chain. */
  addStep(palette: Locator, name: string, chain: Locator): Promise<void>;
};

const isSelect = (field: Locator) => field.evaluate(({ tagName }) => tagName === "SELECT");

export const mouse: Hands = {
  press: (control) => control.click(),
  async fill(field, value) {
    if (await isSelect(field)) await field.selectOption(value);
    else await field.fill(value);
  },
  enter: (tile) => tile.click(),
  advance: (card, column) => card.dragTo(column),
  start: (card) => card.getByRole("button", { name: "Start", exact: true }).click(),
  addStep: (palette, name, chain) =>
    palette.getByRole("listitem", { name, exact: true }).dragTo(chain.locator(".drop")),
};

/** The key that brings the focus nearer to the control, if it is not there yet. Runs in the page. */
function keyTowards(control: Element) {
  const focused = document.activeElement ?? document.body;
  if (focused === control) return undefined;
  const isBehind = focused.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING;
  return { key: isBehind ? "Shift+Tab" : "Tab", isInTerminal: focused.matches(".xterm-helper-textarea") };
}

/** A caret, or a ring on the control or on what frames it. Runs in the page. */
function showsFocus(control: Element) {
  if (control.matches("textarea, input:not([type=checkbox], [type=radio])")) return true;
  // A field's border takes the accent.
  if (control.matches(".control:focus-visible")) return true;
  const framed = [control, control.closest(".card, tbody"), ...control.children];
  return framed.some((element) => {
    const style = element && getComputedStyle(element);
    return style && (style.outlineStyle !== "none" || style.boxShadow !== "none");
  });
}

/** Works with keys alone. It fails where a control cannot be reached, hides its focus, or drops it. */
export function keyboardOf(page: Page) {
  const { keyboard } = page;

  async function tabTo(control: Locator) {
    await expect(control).toBeAttached();
    await expect(control).toBeEnabled();
    for (let tabs = 0; tabs < MAX_TABS; tabs++) {
      const way = await control.evaluate(keyTowards);
      if (!way) {
        await expect(control).toBeInViewport();
        return expect.soft(await control.evaluate(showsFocus), `${control} shows its focus`).toBe(true);
      }
      // A terminal that is being worked in keeps Tab for its program.
      await keyboard.press(way.isInTerminal && tabs === 0 ? "Control+Shift+Backspace" : way.key);
    }
    throw new Error(`${MAX_TABS} presses of Tab did not reach ${control}.`);
  }

  const expectFocusKept = () =>
    expect
      .poll(() => page.evaluate(() => document.activeElement !== document.body), "the focus is not lost")
      .toBe(true);

  async function keys(...all: string[]) {
    for (const key of all) await keyboard.press(key);
    await expectFocusKept();
  }

  async function select(list: Locator, value: string) {
    await expect(list.locator(`option[value=${JSON.stringify(value)}]`)).toBeAttached();
    await keyboard.press("Home");
    for (let left = await list.locator("option").count(); left > 0; left--)
      if ((await list.inputValue()) !== value) await keyboard.press("ArrowDown");
  }

  async function fill(field: Locator, value: string) {
    await tabTo(field);
    if (await isSelect(field)) await select(field, value);
    else {
      await keys("ControlOrMeta+a", "Delete");
      await keyboard.type(value);
    }
    await expect(field).toHaveValue(value);
  }

  const hands: Hands = {
    fill,
    async press(control) {
      await tabTo(control);
      await keys("Enter");
    },
    enter: (tile) => tabTo(tile.locator(".terminal-live textarea")),
    async advance(card) {
      await tabTo(card.locator(".cover"));
      await keys("Shift+ArrowRight");
    },
    async start(card) {
      await expect(card.locator(".cover")).toBeFocused();
      await keys("a");
    },
    async addStep(palette, name) {
      await fill(palette.getByRole("searchbox"), name);
      await expect(palette.getByRole("listitem").first()).toHaveAccessibleName(name);
      await keys("Enter");
    },
  };
  return { ...hands, tabTo, keys, expectFocusKept, type: (text: string) => keyboard.type(text) };
}
