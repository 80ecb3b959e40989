import { test } from "./fixtures/firefox.ts";
import { firstJourney } from "./journey-steps.ts";

test.use({ clis: ["claude", "codex"] });

test("the first journey works in Firefox", { tag: "@full" }, ({ page, muster, model }) =>
  firstJourney({ page, muster, model }),
);
