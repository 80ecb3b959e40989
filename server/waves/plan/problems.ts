import { groupBy } from "../../../shared/collections.ts";
import { messageOf } from "../../../shared/error.ts";
import { LEARNINGS_FILE } from "../../../shared/learning.ts";
import type { PlanProblem, WavePlan } from "../../../shared/wave/wave-plan.ts";
import type { Project } from "../../agents/project.ts";
import { projectConfig } from "../../config/settings.ts";
import { present } from "../../store/ids.ts";
import { startingPoint } from "../../worktrees/worktrees.ts";
import { viewLearnings } from "../carry-over/learnings.ts";
import { rowsOfWaves, storedWave } from "../queries.ts";
import { branchProblems } from "./branch-problems.ts";
import { comboProblems } from "./combo-problems.ts";
import { droppedNotes } from "./dropped-rows.ts";
import { decisionNotes, goalProblems } from "./goal-problems.ts";
import { orderProblems } from "./order-problems.ts";
import { sharedPathNotes } from "./shared-paths.ts";
import { ticketProblems } from "./ticket-problems.ts";

const UNTRUSTED =
  'The checks and set-up in .muster/config.json are not trusted yet. Trust that file in Settings, or with "muster trust".';

function aboutLearnings(project: Project): PlanProblem[] {
  const { text, problem } = viewLearnings(project);
  if (problem) return [{ message: problem }];
  return text ? [{ message: `Every agent of this wave is given ${LEARNINGS_FILE}.`, isNote: true }] : [];
}

/** Each message once, with all its rows, and the notes last. */
function gathered(problems: PlanProblem[]) {
  return [...groupBy(problems, ({ message }) => message).values()]
    .map((same): PlanProblem => {
      const rows = new Set(same.flatMap((problem) => problem.rows ?? []));
      return { ...present(same[0]), rows: rows.size > 0 ? [...rows] : undefined };
    })
    .sort((a, b) => Number(a.isNote ?? false) - Number(b.isNote ?? false));
}

/** All that keeps a plan from starting, and what to know before it does. `wave` is the one whose plan it is. */
export async function problemsOf(project: Project, plan: WavePlan, wave?: string): Promise<PlanProblem[]> {
  const { store } = project;
  const stored = wave === undefined ? undefined : store.read((db) => storedWave(db, wave));
  const rows = store.read((db) => rowsOfWaves(db, stored ? [stored.id] : []));
  const landed = rows.filter((row) => row.landed);
  // A landed row's ticket is closed and its branch may be gone, which is as it should be.
  const open = { ...plan, rows: plan.rows.filter(({ id }) => !landed.some(({ key }) => key === id)) };
  const { checks, isWithheld, error } = projectConfig(project);
  const ofConfig = error ?? (isWithheld ? UNTRUSTED : undefined);
  const ofGit = await startingPoint(project.root).then(() => undefined, messageOf);
  const ofWhole = [plan.rows.length === 0 && "The plan has no rows. Add one.", ofConfig, ofGit];
  return gathered([
    ...ofWhole.flatMap((message) => (message ? { message } : [])),
    ...orderProblems(plan.rows),
    ...open.rows.flatMap((row) => goalProblems(plan, row, ofConfig ? undefined : checks)),
    ...store.read((db) => ticketProblems(db, open.rows, stored?.id)),
    ...(ofGit ? [] : await branchProblems(project, open, stored?.base)),
    ...(ofGit ? [] : await comboProblems(project, open)),
    ...sharedPathNotes(open.rows),
    ...decisionNotes(plan),
    ...droppedNotes(plan, rows),
    ...(stored?.confirmedVersion ? [] : aboutLearnings(project)),
  ]);
}
