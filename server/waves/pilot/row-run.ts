import { randomUUID } from "node:crypto";
import { MusterError, messageOf } from "../../../shared/error.ts";
import { named } from "../../../shared/text.ts";
import { goalText } from "../../../shared/wave/wave-goal.ts";
import { executorOf } from "../../../shared/wave/wave-plan.ts";
import type { Site } from "../../agents/trees/trees.ts";
import { codeOf, findWork } from "../../agents/work.ts";
import { projectConfig } from "../../config/settings.ts";
import { checksOf, withVerify } from "../../review/checks/row-checks.ts";
import { commitWork } from "../../review/landing/commit.ts";
import { updateMessage } from "../../review/landing/messages.ts";
import { beginConflictedMerge, updateBranch } from "../../review/landing/update.ts";
import { startRun } from "../../runs/start.ts";
import type { Writer } from "../../store/history.ts";
import { present } from "../../store/ids.ts";
import { contains, isMerging, refOf } from "../../worktrees/git/branches.ts";
import { worktreeRow } from "../../worktrees/queries.ts";
import { refuseBaseWithoutDependencies } from "./forge-base.ts";
import { contractOf, rowCombo, type Task } from "./row-combo.ts";
import {
  amendRow,
  blocked,
  type Given,
  mayGoOn,
  nextRun,
  type Outcome,
  standRow,
  workOf,
} from "./row-step.ts";

/** Brings work that exists onto the present base, or for a conflict, begins that merge. */
async function prepare({ project, wave, row, planned }: Given, task: Task, branch: string) {
  const work = await findWork(project, { work: refOf(branch), base: wave.base ?? undefined });
  if (task === "resolve") {
    const files = await beginConflictedMerge(project, work);
    return {
      words: `${planned.title}\n\nThe merge of ${work.baseBranch} conflicts in ${named(files.map((file) => JSON.stringify(file)))}`,
    };
  }
  // What cannot be brought up to date now is measured on the base when it lands.
  const isCurrent = await updateBranch(project, work).then(Boolean, (error) =>
    error instanceof MusterError ? false : Promise.reject(error),
  );
  const earlier =
    task === "build" && "Earlier work on it is in this tree. Inspect that first, and carry it on.";
  const words = [planned.title, earlier, row.note].filter(Boolean).join("\n\n");
  return { words, checks: isCurrent && row.branch ? checksOf(project, work) : undefined };
}

async function begin(given: Given, task: Task) {
  const { project, wave, row, planned } = given;
  const { plan, learnings } = wave;
  const { checks: ofProject } = projectConfig(project);
  const on = row.branch ?? planned.on;
  if (!row.branch) await refuseBaseWithoutDependencies(given);
  const treeId = on ? undefined : (row.worktree ?? randomUUID());
  if (treeId) await amendRow(given, { worktree: treeId });
  const { words, checks } = on ? await prepare(given, task, on) : { words: planned.title, checks: undefined };
  const goal = goalText(plan, planned, ofProject);
  const combo = rowCombo(project, plan, planned, task);

  function alongside(writer: Writer, run: string, { worktree }: Site) {
    if (!mayGoOn(given)) throw new MusterError("refused", "The wave has been held.");
    if (!worktree)
      throw new MusterError("refused", `${on} is open in your checkout. Switch that to another branch.`);
    standRow(writer, row.id, {
      state: "working",
      run,
      runs: [...row.runs, run],
      goal,
      note: null,
      worktree,
      branch: worktreeRow(writer.db, worktree).branch,
      startedAt: row.startedAt ?? startedAt,
      contract: task === "build" || !row.contract ? contractOf(plan, planned) : row.contract,
    });
  }

  const startedAt = Date.now();
  const request = {
    combo,
    ticket: row.ticket,
    budget: plan.budget,
    base: wave.base ?? undefined,
    ...(on ? { on: refOf(on) } : { worktree: true }),
    inputs: combo.inputs?.some(({ name }) => name === "task") ? { task: words } : undefined,
    // Each row has a tree of its own, and the plan has shown those that share paths.
    goAhead: true,
  };
  const crew = { worker: executorOf(plan, planned), checks: checks ?? withVerify(ofProject, row) };
  await startRun(project, request, {
    ...crew,
    columns: { wave: wave.id, goal, learnings },
    treeId,
    alongside,
  });
}

/** Starts the run that a row is due. */
export async function startRow(given: Given): Promise<Outcome | undefined> {
  const { row } = given;
  try {
    await begin(given, present(row.task ?? undefined));
  } catch (error) {
    const unmade = !row.branch && { worktree: null };
    return {
      ...(mayGoOn(given) ? blocked("not-started", messageOf(error)) : { state: "pending" }),
      ...unmade,
    };
  }
}

async function concludeMerge(given: Given): Promise<Outcome> {
  const work = await workOf(given);
  try {
    if (work.top && (await isMerging(work.top)))
      await commitWork(given.project, work, { message: updateMessage(work) });
    return nextRun("recheck");
  } catch (error) {
    return blocked("conflict", messageOf(error));
  }
}

/** Notes the code that a run has passed. No other is landed. */
export async function acceptRun(given: Given): Promise<Outcome> {
  const { project, wave, row } = given;
  if (row.task === "resolve") return concludeMerge(given);
  // Its worker may have made a branch of its own.
  const work = await findWork(project, { work: present(row.run ?? undefined), base: wave.base ?? undefined });
  const { branch, baseBranch } = work;
  if (!branch || branch === baseBranch)
    return blocked(
      "refused",
      `Its worktree has left ${row.branch} for ${branch ?? "no branch"}. Switch it back`,
    );
  const { isDirty, ...passed } = await codeOf(project, work);
  if (!isDirty && (await contains(project.root, passed.base, passed.head)))
    return blocked("refused", "Its worker reported done, and changed nothing");
  return { state: "landing", task: null, passed, branch };
}
