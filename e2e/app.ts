import { expect, type Locator, type Page } from "@playwright/test";
import { terminalText } from "./fixtures/test.ts";
import { type Hands, mouse } from "./hands.ts";

/** The parts of the page, and what a person does with them, by the names that the person sees. */
export function appIn(page: Page, hands: Hands = mouse) {
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const button = (name: string, within: Page | Locator = page) =>
    within.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog").last();
  const tile = (name: string) => region("Wall").getByRole("region", { name, exact: true });
  const card = (title: string, column?: string) =>
    (column ? region(column) : page).getByRole("article", { name: title, exact: true });
  const panel = (noun = "Ticket") => page.getByRole("complementary", { name: noun, exact: true });
  const goTo = (screen: string) => hands.press(page.getByRole("banner").getByRole("link", { name: screen }));

  /** Fills the open dialog's fields by their labels, and submits it. */
  async function submit(label: string, fields: Record<string, string> = {}) {
    const open = await dialog.elementHandle();
    for (const [name, value] of Object.entries(fields))
      await hands.fill(dialog.getByLabel(name, { exact: true }), value);
    await hands.press(button(label, dialog));
    await open?.waitForElementState("hidden");
  }

  return {
    region,
    button,
    dialog,
    tile,
    card,
    panel,
    goTo,
    submit,
    hands,
    /** The header of the stack that holds this tile. */
    header: (name: string) =>
      page.locator(".dv-groupview").filter({ has: page.getByTitle(name, { exact: true }) }),
    expectScreen: (name: string, text: string) => expect.poll(() => terminalText(tile(name))).toContain(text),

    async choose(menu: Locator, item: string) {
      await menu.click();
      await page.getByRole("menuitem", { name: item }).click();
      await expect(page.getByRole("menu")).toBeHidden();
    },

    /** The titles of a column's cards that are drawn, from the top. */
    titles: (column: string) => region(column).locator("article > .cover"),
    view: (name: string) =>
      hands.press(page.getByRole("navigation", { name: "Views" }).getByRole("link", { name })),

    /** Types into the picker that is open, and takes its first choice. */
    async pick(text: string) {
      const picker = await dialog.getByRole("combobox").elementHandle();
      await page.keyboard.type(text);
      await page.keyboard.press("Enter");
      await picker?.waitForElementState("hidden");
    },

    async addTicket(title: string, description = "") {
      await hands.press(page.getByRole("button", { name: "New ticket" }));
      await submit("Add", { Title: title, Description: description });
    },

    async addPreset(name: string, provider: string, prompt: string) {
      await hands.press(button("New preset"));
      await submit("Save", { Name: name, Provider: provider, Prompt: prompt });
    },

    dragIntoChain: (preset: string) => hands.addStep(region("Palette"), preset, region("Steps")),
  };
}

export type App = ReturnType<typeof appIn>;
