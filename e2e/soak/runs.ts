import { strict as assert } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, group, report, scripted, shell } from "../../server/runs/test-steps.ts";
import { hasPassed, isActive, type Run } from "../../shared/run.ts";
import { until } from "../bench/until.ts";
import { writeFiles } from "../fixtures/files.ts";
import type { Stage } from "./stage.ts";

export const STEPS = ["plan", "build", "left", "right", "test"];

type Row = Pick<Run, "id" | "name" | "state" | "reason">;

/** Runs whose steps each leave a mark, in a file that Muster knows nothing of. */
export function createRuns({ rows, call, count, muster }: Stage) {
  const file = join(muster.root, "marks");
  writeFiles(muster.root, { marks: "" });
  const marks = () => readFileSync(file, "utf8").split("\n").filter(Boolean);
  /** The runs of this round, and whether each start was acknowledged. */
  const open = new Map<string, boolean>();
  /** One entry for each time that the soak has asked for a step again. */
  const askedAgain: string[] = [];
  const succeeded: string[] = [];

  function comboOf(name: string) {
    const mark = (step: string) => `echo ${name}/${step} >> ${file}`;
    const member = (step: string) => shell(`${mark(step)}; echo ${name} > ${step}.txt`);
    const steps = [
      { kind: "agent", name: "plan", ...shell(mark("plan")) },
      { kind: "agent", name: "build", ...scripted(`[[sh ${mark("build")}]] ${report("done")}`) },
      group({ left: member("left"), right: member("right") }, { name: "sides" }),
      check(`${mark("test")}; grep -x ${name} left.txt && grep -x ${name} right.txt`, { name: "test" }),
    ];
    return { name, steps };
  }

  async function finish(name: string, isAcknowledged: boolean, mayBreak: boolean): Promise<void> {
    const find = () => rows<Row>("select id, name, state, reason from runs where name = ?", name);
    assert(find().length <= 1, `${name} was started twice.`);
    assert(find().length === 1 || !isAcknowledged, `${name} was acknowledged, and is lost.`);
    await until(`${name} to come to rest`, () => find().every(({ state }) => state !== "running"));
    const [run] = find();
    if (!run) return;
    if (run.state === "succeeded") return void succeeded.push(name);
    assert(mayBreak, `${name} is ${run.state}, and no kill explains that: ${run.reason}`);
    if (isActive(run)) await call("POST", `/runs/${run.id}/stop`);
    const { attempts } = await call<Run>("GET", `/runs/${run.id}`);
    askedAgain.push(...attempts.filter((one) => !hasPassed(one)).map(({ step }) => `${name}/${step}`));
    count("runs retried");
    await call("POST", `/runs/${run.id}/retry`, {});
    return finish(name, true, false);
  }

  return {
    async start(worktree: boolean) {
      const name = `run-${count("runs")}`;
      open.set(name, false);
      const ticket = await call("POST", "/tickets", { title: name, status: "ready" });
      await call("POST", "/runs", { combo: comboOf(name), ticket: ticket.id, worktree });
      open.set(name, true);
    },
    marksThisRound: () => marks().filter((mark) => open.has(mark.replace(/\/.*/, ""))).length,
    /** Sees this round's runs to success. One that a kill may have broken is retried, as by a person. */
    async finish(mayBreak: boolean) {
      await Promise.all([...open].map(([name, isAcknowledged]) => finish(name, isAcknowledged, mayBreak)));
      const all = marks();
      for (const mark of [...open.keys()].flatMap((name) => STEPS.map((step) => `${name}/${step}`))) {
        const isDue = succeeded.some((name) => mark.startsWith(`${name}/`));
        assert(all.includes(mark) || !isDue, `${mark} never ran, though its run has succeeded.`);
      }
      open.clear();
    },
    check() {
      const spare = new Map<string, number>();
      for (const mark of askedAgain) spare.set(mark, (spare.get(mark) ?? 1) + 1);
      for (const mark of marks()) {
        assert((spare.get(mark) ?? 1) > 0, `${mark} ran twice.`);
        spare.set(mark, (spare.get(mark) ?? 1) - 1);
      }
    },
  };
}
