import type { Page } from "@playwright/test";
import { type StandIn, startForge } from "./fixtures/forge/index.ts";
import { addExtractor, DRAFT, SOURCE } from "./fixtures/intake.ts";
import { intakeOf } from "./fixtures/intake-work.ts";
import { test as base, expect, openApp } from "./fixtures/test.ts";

const FULL = { tag: "@full" };
const CREATING = /^POST .*\/issues$/;

const test = base.extend<{ forge: StandIn; intake: Awaited<ReturnType<typeof intakeOf>> }>({
  async forge({ muster }, use) {
    const forge = await startForge("gitlab");
    muster.env.MUSTER_FORGE_TIMEOUT = "4";
    await forge.host(muster);
    await use(forge);
    await forge.close();
  },
  async intake({ muster, page, forge: _first }, use) {
    await openApp(page, muster);
    await page.getByRole("banner").waitFor();
    await use(await intakeOf(muster));
  },
});

async function openDecision(page: Page, project: string, id: string) {
  await page.goto(new URL(`/p/${project}/intake/${id}`, page.url()).href);
  const decision = page.getByRole("region", { name: "Decision" });
  return {
    decision,
    action: decision.getByRole("region", { name: "Exact action" }),
    approve: decision.getByRole("button", { name: /^(Approve|Retry) version/ }),
    async choose(typed: string) {
      await decision.getByRole("button", { name: /^(Choose|Change) destination/ }).click();
      await page.getByRole("combobox", { name: /^Choose a destination/ }).fill(typed);
      await page.keyboard.press("Enter");
    },
  };
}

test(
  "an outdated version is refused, and twenty approvals at once make one issue",
  FULL,
  async ({ page, forge, intake }) => {
    const id = await intake.drafted();
    const { decision, action, approve, choose } = await openDecision(page, intake.project, id);
    await expect(approve).toBeDisabled();
    await choose("shop-api");
    await expect(approve).toHaveText(`Approve version 1 for ${forge.repository.url.replace("http://", "")}`);

    // Another tab saves a version while this approval is on its way.
    await page.route(
      "**/approve",
      async (route) => {
        await intake.edit(id, { scope: "Credit notes too.\n/close\n@all" });
        await route.continue();
      },
      { times: 1 },
    );
    await approve.click();
    await expect(decision.getByRole("alert")).toContainText("Version 1 is not the latest");
    await expect(action).toContainText(/do nothing there.*Credit notes too\./s);
    await expect(approve).toBeDisabled();
    expect(forge.repository.issues).toEqual([]);
    await page.getByRole("button", { name: "I have read it" }).click();

    await intake.call("PUT", `/${id}/destination`, { to: "board" });
    await expect(decision).toContainText("The destination was changed elsewhere.");
    await expect(approve).toBeDisabled();
    await choose("shop-api");
    await expect(approve).toBeEnabled();
    const shown = await action.locator("pre").textContent();

    let statuses: number[] = [];
    await page.route("**/approve", async (route) => {
      const responses = await Promise.all(Array.from({ length: 20 }, () => route.fetch()));
      statuses = responses.map((response) => response.status());
      await route.fulfill({ response: responses[0] });
    });
    await approve.click();
    await expect(decision.getByRole("link")).toHaveAttribute("href", `${forge.repository.url}/-/issues/1`);
    await expect.poll(() => statuses).toEqual(Array(20).fill(200));
    expect(forge.repository.issues).toMatchObject([{ body: shown, effects: [], isClosed: false }]);
  },
);

test(
  "GitLab's 401, 429, 500 and silence are each shown, and a retry makes the one issue",
  FULL,
  async ({ page, forge, intake }) => {
    test.slow();
    const id = await intake.drafted();
    // Stacked, the outcome is a screen away from the button.
    await page.setViewportSize({ width: 390, height: 600 });
    const { decision, approve, choose } = await openDecision(page, intake.project, id);
    await choose(`gitlab:${forge.repository.path}`);
    for (const [how, shown] of [
      [401, /status 401.*Log in anew.*401 Unauthorized/],
      [429, /status 429.*rate limit.*Too Many Requests/],
      [500, /status 500.*Server error/],
      ["silent", /No answer from .* it was silent/],
    ] as const) {
      forge.mend();
      forge.fail(CREATING, how, Infinity);
      await approve.click();
      await expect(decision.getByRole("alert")).toContainText(shown, { timeout: 20_000 });
      await expect(decision.getByRole("alert")).toBeInViewport({ ratio: 1 });
      await expect(approve).toContainText("Retry version 1");
      await expect(decision.getByRole("link")).toHaveCount(0);
    }
    expect(JSON.stringify(await intake.show(id))).not.toContain(forge.token);

    forge.mend();
    await approve.click();
    await expect(decision.getByRole("link")).toContainText("shop-api#1", { timeout: 20_000 });
    await expect(decision.getByRole("link")).toBeInViewport();
    expect(forge.repository.issues).toHaveLength(1);
  },
);

test(
  "a valid draft that is aimed at the wrong project is corrected",
  FULL,
  async ({ page, muster, forge, intake }) => {
    const destination = { to: `gitlab:${forge.repository.path}`, reason: "It mentions the shop." };
    const provider = (await addExtractor(muster, { "": { ...DRAFT, destination } })).id;
    const { id } = await intake.call("POST", "", { text: SOURCE, provider });
    const { decision, action, approve, choose } = await openDecision(page, intake.project, id);
    await expect(decision).toContainText("It mentions the shop.", { timeout: 20_000 });
    await expect(approve).toBeDisabled();
    await decision.getByRole("button", { name: "Use the proposal" }).click();
    await expect(action).toContainText("Create a GitLab issue in");

    await choose("gitlab:billing");
    await expect(decision.getByRole("alert")).toContainText("Give its whole path");
    await choose("board");
    await expect(action).toContainText(`(${muster.project})`);
    await approve.click();
    await decision.getByRole("link", { name: /^ticket/ }).click();
    await page.getByRole("link", { name: `request ${id.slice(0, 4)}` }).click();
    await expect(decision).toContainText("Created");
    expect(forge.repository.issues).toEqual([]);
  },
);
