import { pullName } from "../../../shared/pull.ts";
import { isActive } from "../../../shared/run.ts";
import { counted, headline, shortSha } from "../../../shared/text.ts";
import { NEXT_DECISION, type Wave, type WaveRow, type WaveSummary } from "../../../shared/wave/wave.ts";
import { GOAL_LIMIT, goalLength } from "../../../shared/wave/wave-goal.ts";
import { GRANT_EFFECTS } from "../../../shared/wave/wave-grant.ts";
import type { Opinion } from "../../../shared/wave/wave-opinion.ts";
import { describeProblem } from "../../../shared/wave/wave-problem.ts";
import { brief, fields, table } from "../format.ts";
import { indented } from "../runs/findings-format.ts";
import { carryOverDetails } from "./carry-over-format.ts";

const paragraphs = (parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join("\n\n");

const stateOf = ({ state, isPaused }: WaveSummary) =>
  isPaused && state !== "closed" ? `${state} (paused)` : state;

export const waveList = (waves: WaveSummary[]) =>
  table(
    ["ID", "STATE", "LANDED", "SHAPE", "NAME"],
    waves.map((wave) => [
      brief(wave.id),
      stateOf(wave),
      `${wave.landed}/${wave.total}`,
      wave.shape,
      wave.name,
    ]),
    'No waves. Plan one with "muster wave add FILE".',
  );

const reviewOf = ({ review }: WaveRow) => review && (review.passed ? "passed" : "rejected");

function rowCells(row: WaveRow) {
  const { id, title, dependsOn, state, goal, branch, pr, landed } = row;
  return [
    id,
    headline(title, 32),
    headline(dependsOn.join(","), 16),
    state,
    goalLength(goal),
    branch,
    pr && `${pullName(pr)} ${pr.state}`,
    reviewOf(row),
    landed && shortSha(landed),
  ].map((cell) => cell || "-");
}

function wayOn(wave: Wave, { id, state, cause, run, pr }: WaveRow) {
  const target = `${brief(wave.id)} ${/^\w[\w.-]*$/.test(id) ? id : "ROW"}`;
  if (state === "ready") return `muster wave merge ${target}`;
  if (state === "blocked") return `muster wave retry ${target}`;
  if (cause === "forge") return pr?.url;
  return state === "waiting" && run ? `muster run show ${brief(run)}` : undefined;
}

const standing = (wave: Wave, row: WaveRow) => ({
  why: row.reason,
  decide: row.cause && NEXT_DECISION[row.cause],
  next: wave.state === "closed" ? undefined : wayOn(wave, row),
});

function standingRows(wave: Wave) {
  return wave.rows
    .filter(({ state, reason }) => reason && state !== "landed")
    .map((row) => {
      const facts = { ...standing(wave, row), folder: row.cause && row.worktree };
      return `${row.id} is ${row.state}\n${indented(fields(facts))}`;
    });
}

function beforeStart({ id, state, problems }: Wave) {
  const list = (title: string, areNotes: boolean) => {
    const some = problems.filter(({ isNote = false }) => isNote === areNotes);
    return some.length > 0 && `${title}\n${indented(some.map(describeProblem).join("\n"))}`;
  };
  const next = problems.some(({ isNote }) => !isNote)
    ? `It cannot start yet. Save its plan with "muster wave plan ${brief(id)}", and give it back with "muster wave edit ${brief(id)} FILE".`
    : `${state === "draft" ? "Nothing starts" : "The plan has changed, and no row starts or lands"} until you confirm it: muster wave start ${brief(id)}`;
  return [list("Problems", false), list("Notes", true), next];
}

export function waveDetails(wave: Wave) {
  const { id, name, state, reason, shape, base, rows, isConfirmed } = wave;
  const merging = wave.isMergeAuthorized ? "authorized" : "left to you";
  const progress = state !== "draft" && {
    landed: `${wave.landed} of ${counted(wave.total, "row")}`,
    merging,
  };
  const head = ["ROW", "TITLE", "AFTER", "STATE", "GOAL", "WORKTREE", "PR", "REVIEW", "LANDED"];
  const isOpen = state !== "closed";
  return paragraphs([
    fields({ id, name, state: stateOf(wave), reason, shape, base, ...progress }),
    table(head, rows.map(rowCells), ""),
    ...(isOpen ? standingRows(wave) : [carryOverDetails(wave)]),
    ...(isOpen && !isConfirmed ? beforeStart(wave) : []),
  ]);
}

export function rowDetails(wave: Wave, row: WaveRow) {
  const { id, title, state, dependsOn, ticket, run, branch, worktree, pr, review, landed, goal } = row;
  return paragraphs([
    fields({
      row: id,
      title,
      state,
      ...standing(wave, row),
      after: dependsOn.join(", "),
      ticket,
      run,
      branch,
      folder: worktree,
      pr: pr && `${pr.url} (${pr.state})`,
      review: review && `${reviewOf(row)} by ${review.by}: ${headline(review.summary)}`,
      landed,
      grant: GRANT_EFFECTS[row.grant],
      goal: `${goalLength(goal)} of at most ${GOAL_LIMIT - 1} characters`,
    }),
    goal,
  ]);
}

function opinionEnding(opinion: Opinion) {
  const { id, state, reason, points } = opinion;
  if (state === "succeeded") return points.length === 0 && "The reviewer found nothing against the plan.";
  const stands =
    state === "running" ? "is under way" : isActive(opinion) ? "waits for you" : `has ended (${state})`;
  return `The run ${stands}${reason ? `: ${headline(reason)}` : ""}. To see it: muster run show ${brief(id)}`;
}

export function opinionDetails(opinion: Opinion | null) {
  if (!opinion) return "No second opinion has been asked for.";
  const { points, accepted, disputed, isOutdated } = opinion;
  const section = (title: string, entries: Record<string, string>[]) =>
    entries.length > 0 &&
    `${title}\n${indented(entries.map(({ point, ...rest }) => `${point}\n${indented(fields(rest))}`).join("\n"))}`;
  return paragraphs([
    isOutdated && "This opinion is of an older version of the plan.",
    section("The reviewer's points", points),
    section("Accepted", accepted),
    section("Disputed", disputed),
    opinionEnding(opinion),
  ]);
}
