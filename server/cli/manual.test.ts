import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHECKOUT, writeFiles } from "../../e2e/fixtures/files.ts";
import { commandsOf, PAGES, textOf } from "../../e2e/fixtures/manual/pages.ts";
import { createReader } from "../../e2e/fixtures/manual/reader.ts";
import { SCENES } from "../../e2e/fixtures/manual/scenes.ts";
import { expect, test } from "../../e2e/fixtures/vitest.ts";

const WITH_COMMANDS = PAGES.filter((page) => commandsOf(page).length > 0);
const topicOf = (page: string) => page.replace(/^docs\/|\.md$/g, "");

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the README lists every page, and every link between files leads somewhere", () => {
  expect(PAGES.filter((page) => page !== "README.md" && !textOf("README.md").includes(`(${page})`))).toEqual(
    [],
  );
  const broken = [...PAGES, "CONTRIBUTING.md"].flatMap((page) =>
    [...textOf(page).matchAll(/]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      const leads = existsSync(join(CHECKOUT, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return leads ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("each scene is for a page that shows commands", () => {
  expect(WITH_COMMANDS.map(topicOf)).toEqual(expect.arrayContaining(Object.keys(SCENES)));
});

// No line is left out. One that names an id, a file or a host needs it in its page's scene.
test.for(WITH_COMMANDS)(
  "every command in %s works",
  { tags: ["full"], timeout: 180_000 },
  async (page, { muster }) => {
    const reader = createReader(muster);
    await SCENES[topicOf(page)]?.(reader);
    for (const line of commandsOf(page)) await reader.type(line);
  },
);

test("a combo answers to the hyphens that the manual and completion use", { tags: ["full"] }, async ({
  muster,
}) => {
  expect(await muster.json("combo", "show", "reviewed-change")).toMatchObject({ name: "Reviewed change" });
  const steps = [{ kind: "check", name: "test", command: "true" }];
  writeFiles(muster.home, { "combos/mine.json": { name: "My check", steps } });
  expect(await muster.json("combo", "check", "my-check")).toEqual([]);
  await muster.json("combo", "run", "my-check", "--wait");
  expect(await muster.json("combo", "stats", "my-check")).toMatchObject({ ended: 1 });
});
