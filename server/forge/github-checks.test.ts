import { expect, test } from "vitest";
import { type Check, isSuperseded, unseenRuns, type WorkflowRun } from "./github-checks.ts";

const run = (id: number, conclusion: string | null, more: Partial<WorkflowRun> = {}): WorkflowRun => ({
  id,
  conclusion,
  check_suite_id: id,
  name: "CI",
  html_url: "",
  workflow_id: 1,
  event: "pull_request",
  head_branch: "cart",
  ...more,
});
const check = (id: number, name: string, conclusion: Check["conclusion"]): Check => ({
  name,
  conclusion,
  check_suite: { id },
});

test.for<[string, Check, Check, Partial<WorkflowRun>, boolean]>([
  ["a later run of the job", check(1, "unit", "failure"), check(2, "unit", "success"), {}, true],
  ["the run that cancelled it", check(1, "unit", "cancelled"), check(2, "build", null), {}, true],
  ["a run that skipped it", check(1, "unit", "cancelled"), check(2, "unit", "skipped"), {}, false],
  ["another job", check(1, "unit", "failure"), check(2, "build", "success"), {}, false],
  ["another workflow", check(1, "unit", "failure"), check(2, "unit", "success"), { workflow_id: 2 }, false],
  ["another event", check(1, "unit", "failure"), check(2, "unit", "success"), { event: "push" }, false],
])("whether a check gives way to %s", ([, first, second, differences, givesWay]) => {
  const runs = [run(2, null, differences), run(1, "failure")];
  const checks = [first, second];
  expect(checks.map((one) => isSuperseded(one, checks, runs))).toEqual([givesWay, false]);
});

test.for<[string, WorkflowRun[], Check[], string[]]>([
  ["between two jobs", [run(1, null)], [check(1, "build", "success")], ["running"]],
  ["in a job", [run(1, null)], [check(1, "build", null)], []],
  ["waiting for approval", [run(1, "action_required")], [], ["running"]],
  ["unable to start", [run(1, "startup_failure")], [], ["failed"]],
  ["started at the second try", [run(2, "success"), run(1, "startup_failure")], [], []],
  ["failed in a job", [run(1, "failure")], [check(1, "unit", "failure")], []],
])("a run that is %s shows once", ([, runs, checks, states]) => {
  expect(unseenRuns(checks, runs).map(({ state }) => state)).toEqual(states);
});
