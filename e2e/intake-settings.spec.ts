import { addExtractor } from "./fixtures/intake.ts";
import { expect, openApp, test } from "./fixtures/test.ts";

test("a provider is chosen, and the webhook's token is shown once", { tag: "@full" }, async ({
  page,
  muster,
}) => {
  await addExtractor(muster);
  await openApp(page, muster);
  await page.getByRole("banner").getByRole("link", { name: "Intake" }).click();
  await page.getByRole("main").getByRole("link", { name: "Settings" }).click();
  const intake = page.getByRole("region", { name: "Intake" });
  await expect(intake).toBeInViewport();
  const drafter = intake.getByLabel("Who drafts new requests");
  await drafter.selectOption({ label: "Extractor" });
  await expect.poll(() => muster.json("intake", "settings")).toMatchObject({ provider: "extractor" });

  await intake.getByRole("button", { name: "Make a token" }).click();
  const token = await intake.locator("code").first().innerText();
  const post = async () => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "text/plain" };
    return (await fetch(`${muster.origin}/api/webhook`, { method: "POST", headers, body: "It stops." }))
      .status;
  };
  expect(await post()).toBe(201);

  await page.reload();
  await expect(drafter).toHaveValue("extractor");
  await intake.getByRole("button", { name: "Revoke…" }).click();
  await expect(page.getByText(token)).toHaveCount(0);
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(intake.getByRole("button", { name: "Make a token" })).toBeVisible();
  expect(await post()).toBe(401);
});
