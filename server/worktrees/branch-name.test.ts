import fc from "fast-check";
import { expect, test } from "vitest";
import { branchName } from "./branch-name.ts";
import { git } from "./git/git.ts";
import { scratchRepository } from "./test-repository.ts";

const VALUES = { name: "Fix: café!", id: "1a2b3c4d", ticket: "9f00", date: "2030-01-02" };

test.for([
  ["muster/{{name}}-{{id}}", [], "muster/fix-cafe-1a2b3c4d"],
  ["Feature/{{ date }}/{{ticket}}_{{name}}", [], "Feature/2030-01-02/9f00_fix-cafe"],
  ["{{name}}", ["Fix-Cafe", "fix-cafe-2/old"], "fix-cafe-3"],
  ["muster/{{name}}", ["muster"], "muster-fix-cafe"],
  ["--force ../@{-1}.lock", [], "force/1--lock"],
  ["HEAD", [], "muster/HEAD"],
  ["origin/main", [], "muster/origin/main"],
  ["日本語", [], "fix-cafe"],
])("the template %s beside %j gives %s", ([template, taken, expected]) => {
  expect(branchName(template, VALUES, taken)).toBe(expected);
});

const PIECES =
  "{{name}} {{id}} {{ticket}} {{x}} / // . .. .lock @ @{ - HEAD refs main a A * : \\ ~ ^ [ \0 \n é".split(
    " ",
  );
const pieced = fc
  .array(fc.constantFrom(" ", "x".repeat(119), ...PIECES), { maxLength: 6 })
  .map((parts) => parts.join(""));
const anyText = fc.oneof(
  { arbitrary: pieced, weight: 3 },
  fc.string({ unit: "binary", maxLength: 500, size: "max" }),
);

test("git takes the names of any titles and templates, all at once and each as a new branch", async () => {
  const { root, sh } = await scratchRepository({ a: "" });
  const commit = sh("git rev-parse HEAD").trim();
  const launches = fc.array(fc.tuple(anyText, anyText), { minLength: 60, maxLength: 60 });
  const areCreated = async (all: [string, string][]) => {
    const names = ["main"];
    for (const [template, name] of all) names.push(branchName(template, { ...VALUES, name }, names));
    const commands = names.slice(1).map((name) => `create refs/heads/${name} ${commit}\n`);
    await git(root, ["update-ref", "--stdin"], { input: `start\n${commands.join("")}prepare\nabort\n` });
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
    expect(names.filter((name) => /^(-|HEAD$|refs\/)/.test(name))).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(launches, areCreated), { numRuns: 20, seed: 1 });
});
