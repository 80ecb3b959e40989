import { join } from "node:path";
import { writeFiles } from "../../../e2e/fixtures/files.ts";
import { FIELDS_OF_SOURCE, SOURCE } from "../../../e2e/fixtures/intake.ts";
import { expect, test } from "../../../e2e/fixtures/vitest.ts";

test("a person writes, edits and compares a draft", { tags: ["full"] }, async ({ muster }) => {
  const { id } = JSON.parse((await muster.run(["--json", "intake", "add", "-"], { input: SOURCE })).stdout);
  const edit = (json: unknown) => muster.run(["intake", "edit", id, "-"], { input: JSON.stringify(json) });
  expect((await muster.run(["intake", "diff", id])).stderr).toContain("no draft yet");
  expect((await muster.run(["intake", "extract", id])).stderr).toContain("has no provider");
  expect(await edit({ critera: [] })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('"critera" is not a known field'),
  });
  expect((await edit([])).stderr).toContain("is not a draft");

  writeFiles(muster.root, {
    "draft.json": '\ufeff{\r\n  // Later\r\n  "scope": "The invoices page only.",\r\n}\r\n',
  });
  const first = await muster.json("intake", "edit", id, join(muster.root, "draft.json"));
  expect(first).toMatchObject({ state: "needs_clarification", draft: 1 });
  expect(first.questions).toHaveLength(4);

  const changed = { ...first, fields: { ...FIELDS_OF_SOURCE, scope: "The receipts page only." } };
  expect((await edit(changed)).exitCode).toBe(0);
  expect((await edit(changed)).stderr).toContain("the latest is version 2");
  expect(await muster.json("intake", "show", id)).toMatchObject({ state: "review_ready", questions: [] });

  const { stdout } = await muster.run(["intake", "diff", id]);
  expect(stdout).toContain("Version 2, by a person, against version 1");
  expect(stdout).toContain("Scope\n  The [-invoices-]{+receipts+} page only.");
  expect(stdout).toContain("Completion criteria\n  + A file with");
  expect(await muster.json("intake", "diff", id, "--from", "2")).toMatchObject({ to: 2, changes: [] });

  expect((await edit({ citations: { owner: "The billing team" } })).exitCode).toBe(0);
  const [listed] = await muster.json("intake", "list");
  expect(listed).toEqual(await muster.json("intake", "show", id));
  expect(listed).toMatchObject({ source: SOURCE, draft: 3, fields: changed.fields });
  expect(listed.drafts[2].citations.owner).toMatchObject([{ quote: "The billing team" }]);
});
