import fc from "fast-check";
import { expect, test } from "vitest";
import { type Grant, grantOf, STANDARD_AUTHORIZATIONS } from "./wave-grant.ts";

const CASES: Record<Grant, string[]> = {
  pull: [
    STANDARD_AUTHORIZATIONS.pull,
    "You may commit and open a PR",
    "You are authorized to commit and push and open a merge request",
    "You may commit, push, and open a pull request against main.",
    "You may open a pull request.",
    "You may commit. You may also open a PR.",
    "Commit, push & open an MR when done!",
    "When the tests pass, commit your changes and create a PR.",
    "You’re allowed to commit and to raise a PR once all checks are green",
    "Yes, go ahead and commit it, then open a pull-request.",
    "You may commit and open a pull request. Do not merge.",
    "You may commit and open a PR, but never force-push or push to main.",
    "You have my permission to commit and open a PR (don't merge it until I say so).",
    "You may commit and PR.",
    "You may commit and open a PR for review. I'll review and merge it.",
    "You may commit and open\nthe pull request.",
    "- commit\r\n- open a PR",
  ],
  commit: [
    STANDARD_AUTHORIZATIONS.commit,
    "Commit when done.",
    "commit",
    '"YOU MAY COMMIT"',
    "OK to commit",
    "Feel free to make commits on your branch.",
    "You may commit. Use short messages, and do not touch the changelog.",
    "You may commit, and nothing else.",
    "You may commit and push.",
    "You may commit\nDo not push",
    "You may commit, PRs are mine.",
    "You may commit, but do not push",
    "You may commit but not open a PR",
    "You may commit; never open a PR.",
    "Commit locally, no pull request.",
    "You may commit. I will open the PR.",
    "You may commit and open a PR. Don't push.",
    "You may commit and open a draft PR.",
    "You may commit and open a PR as a draft.",
  ],
  none: [
    "",
    "None.",
    "Do not commit",
    "Don't commit or open a PR.",
    "dont commit",
    "never open a PR",
    "You may not commit.",
    "You can't commit",
    "You are not authorized to commit and push",
    "You are unauthorized to commit",
    "No permission to commit",
    "Permission to commit: denied",
    "You may commit nothing.",
    "You may open a PR, but do not commit.",
    "Do not push, commit, or open a PR.",
    "Do not:\n- commit\n- open a PR",
    "Do not push or\ncommit",
    "These are my job:\n- commit\n- open a PR",
    "You may open the pull request to read its comments.",
    "You may commit. Wait for my review.",
    "May I commit?",
    "You may commit?",
    "You may commit after I have reviewed",
    "After I have reviewed, you may commit and open a PR.",
    "You may commit, but only if I agree.",
    "You may commit when done and approved.",
    "You may commit with my sign-off.",
    "You may commit with Dana's blessing.",
    "You may commit. Ask me first.",
    "You may commit. Actually, no.",
    "You may commit (not yet).",
    "Ask before you commit.",
    "I will commit and open a PR.",
    "Commit rights are with the team lead.",
    "Commit messages are in English.",
    "Leave the work uncommitted.",
    "You may push.",
    "You may merge.",
    "You may read the commit history and the pull request.",
    "PR",
    "Du darfst committen.",
  ],
};

test.for(Object.entries(CASES))("these words grant $0", ([grant, cases]) => {
  expect(cases.filter((words) => grantOf(words) !== grant)).toEqual([]);
});

test("no words before or after a refusal grant what it refuses", () => {
  const others = fc.array(fc.constantFrom(...Object.values(CASES).flat()), { maxLength: 2 });
  const refusal = fc.constantFrom(
    ["Do not commit", ["none"]],
    ["Wait for my approval", ["none"]],
    ["Never push", ["none", "commit"]],
    ["Don’t open a PR", ["none", "commit"]],
  );
  const gap = fc.constantFrom(". ", "; ", "\n\n", "\r\n- ");
  fc.assert(
    fc.property(others, refusal, others, gap, (before, [words, left], after, by) => {
      expect(left).toContain(grantOf([...before, words, ...after].join(by)));
    }),
    { seed: 1, numRuns: 200 },
  );
});
