import { addExtractor } from "../../e2e/fixtures/intake.ts";
import { intakeOf } from "../../e2e/fixtures/intake-work.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

test("a failed request and the latest five others need the approver, and an extraction's run does not", {
  tags: ["full"],
}, async ({ muster }) => {
  const [intake, device] = [await intakeOf(muster), await muster.device()];
  const needed = async () =>
    (await device.call("GET", "/attention")).body.map(({ kind, request }) => [kind, request]);
  const { id: provider } = await addExtractor(muster, { "": { problem: 7 } });
  const failed = await intake.call("POST", "", { text: "Something is wrong.", provider });
  await expect.poll(needed).toEqual([["error", failed.id]]);
  const [{ reason }] = (await device.call("GET", "/attention")).body;
  expect(reason).toBe('The model gave no valid draft: "problem" must be text.');

  const ids = [];
  for (let count = 0; count < 6; count++) ids.push(await intake.drafted());
  const asInput = (ids) => ids.map((id) => ["input", id]);
  expect(await needed()).toEqual([["error", failed.id], ...asInput(ids.slice(1))]);

  await device.call("POST", `/projects/${intake.project}/dismiss`, { request: failed.id });
  await intake.approve(ids[5], 1, "board");
  expect(await needed()).toEqual(asInput(ids.slice(0, 5)));
});
