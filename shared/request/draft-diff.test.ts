import { expect, test } from "vitest";
import { diffDrafts } from "./draft-diff.ts";
import { type DraftFields, NO_FIELDS } from "./request-draft.ts";

const version = (fields: Partial<DraftFields>) => ({ title: "Export", fields: { ...NO_FIELDS, ...fields } });

const marked = (before: Partial<DraftFields>, after: Partial<DraftFields>) =>
  diffDrafts(version(before), version(after)).map(({ field, pieces }) => [
    field,
    ...pieces.map(({ kind, text }) => `${kind}:${text}`),
  ]);

test("a text is compared by phrases, and criteria one by one", () => {
  expect(
    marked(
      { owner: "Billing", scope: "The invoices page only.", criteria: ["One", "Two"] },
      { owner: "Billing", scope: "The invoices and receipts pages.", criteria: ["Two", "Three"] },
    ),
  ).toEqual([
    ["scope", "same:The invoices ", "removed:page only", "added:and receipts pages", "same:."],
    ["criteria", "removed:One", "same:Two", "added:Three"],
  ]);
});

test("a long text that was rewritten is one removal and one addition", () => {
  const [before, after] = ["a\n".repeat(20_000), "b\n".repeat(20_000)];
  expect(marked({ problem: before }, { problem: after })).toEqual([
    ["problem", `removed:${before}`, `added:${after}`],
  ]);
});
