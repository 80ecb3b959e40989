import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../fixtures/test.ts";
import { PHONE } from "./devices.ts";
import { tour } from "./tour.ts";

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test.describe(device, () => {
    test.use(options);

    test("no screen has a serious finding in either theme, or scrolls sideways", { tag: "@full" }, async ({
      page,
      muster,
    }) => {
      test.slow();
      const findings: string[] = [];
      await tour(page, muster, async (name) => {
        for (const colorScheme of ["light", "dark"] as const) {
          await page.emulateMedia({ colorScheme });
          // The page has no frames, which is all that the other mode adds, at the cost of a new tab each time.
          const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
          // Only colours differ between the themes.
          if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
          const { violations } = await axe.analyze();
          for (const { id, nodes } of violations.filter(
            ({ impact }) => impact === "serious" || impact === "critical",
          ))
            findings.push(
              ...nodes.map(
                ({ html, failureSummary }) => `${name}, ${colorScheme}: ${id}: ${html} ${failureSummary}`,
              ),
            );
        }
        const spills = await page
          .locator("html, .frame, .header, main > .screen, dialog[open]")
          .evaluateAll((all) =>
            all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.className),
          );
        findings.push(...spills.map((part) => `${name}: "${part}" is wider than its room`));
      });
      expect(findings).toEqual([]);
    });
  });
}
