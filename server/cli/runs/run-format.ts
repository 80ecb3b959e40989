import { describeOffer } from "../../../shared/action.ts";
import { draftOf } from "../../../shared/grill.ts";
import {
  type Attempt,
  hasPassed,
  isActive,
  type Need,
  type Run,
  type RunStep,
  type RunSummary,
} from "../../../shared/run.ts";
import { headline, shortId, timeOf } from "../../../shared/text.ts";
import { brief, columns, fields, table } from "../format.ts";
import { indented, reviewDetails } from "./findings-format.ts";
import { describeDraft, describeQuestion, waysToAnswer } from "./grill-format.ts";

export const runList = (runs: RunSummary[]) =>
  table(
    ["ID", "STATE", "STEPS", "NAME"],
    runs.map(({ id, state, steps, name }) => [
      brief(id),
      state,
      `${steps.filter(hasPassed).length}/${steps.length}`,
      name,
    ]),
    'No runs. Start one with "muster combo run NAME".',
  );

const stepRows = (step: RunStep, indent = ""): (string | undefined)[][] => [
  [
    indent + step.name,
    step.round ? `${step.state} (fix round ${step.round})` : step.state,
    step.steps ? "" : brief(step.agent),
    step.steps ? "" : headline(step.result?.summary ?? ""),
  ],
  ...(step.steps ?? []).flatMap((member) => stepRows(member, "  ")),
];

const WAYS_ON: Record<Need, string[]> = {
  approval: ["approve ID [--note TEXT]", "reject ID [--note TEXT]"],
  answers: ["answer ID TEXT", "rule ID done|failed"],
  ruling: ["answer ID TEXT", "rule ID done|failed"],
  terminal: ["answer ID TEXT", "rule ID done|failed"],
  stalled: ["take-over ID", "retry ID"],
  command: ["allow ID --attempt ATTEMPT", "rule ID done|failed --attempt ATTEMPT"],
  blocker: [],
  "hand-back": ["hand-back ID"],
};

/** What a person needs in order to act on a waiting attempt. */
function describeNeed(run: Run, attempt: Attempt) {
  const { id, step, need, prompt, received, result, provider, rerun, offer, reason, question } = attempt;
  if (!need) return [];
  if (question) {
    const ways = waysToAnswer(shortId(run.id), question).map((way) => `  muster run ${way}`);
    return [result?.summary, describeQuestion(question), [`"${step}" waits for you:`, ...ways].join("\n")];
  }
  const ways = rerun?.finding
    ? [
        ...WAYS_ON[need].slice(0, 1),
        `confirm ID ${rerun.finding} [--note TEXT]`,
        `dismiss ID ${rerun.finding} [--note TEXT]`,
      ]
    : WAYS_ON[need].filter((way) => (provider && provider !== "shell") || !way.startsWith("answer"));
  return [
    ...(need === "approval" ? [...received.map(({ text }) => text), prompt] : []),
    offer && `${describeOffer(offer)} To read it: muster review diff ${brief(run.id)}`,
    offer?.message && `The commit's message, which --message replaces:\n${indented(offer.message)}`,
    rerun && [`${reason}.`, rerun.command && indented(rerun.command)].filter(Boolean).join("\n"),
    need === "answers" &&
      [result?.summary, ...(result?.questions ?? []).map((question) => `- ${question}`)].join("\n"),
    [
      `"${step}" waits for you:`,
      ...ways.map(
        (way) => `  muster run ${way.replace("ID", brief(run.id) ?? "").replace("ATTEMPT", id.slice(0, 8))}`,
      ),
    ].join("\n"),
  ];
}

export function runDetails(run: Run) {
  const { id, name, state, reason, ticket, branch, steps, attempts, events } = run;
  const standing = attempts.filter(({ isSuperseded }) => !isSuperseded);
  const failed = isActive(run) ? undefined : standing.find((attempt) => attempt.state === "failed");
  const decided = attempts.flatMap(({ answers = [] }) => answers).filter(({ answer }) => answer);
  const draft = draftOf(run);
  return [
    fields({ id, name, state, reason, ticket, branch, folder: branch && run.cwd }),
    columns([["STEP", "STATE", "AGENT", "SUMMARY"], ...steps.flatMap((step) => stepRows(step))]),
    events.map(({ at, text }) => `${timeOf(at)}  ${text}`).join("\n"),
    decided
      .map(({ question, answer }, at) => `${at + 1}. ${question.text}\n${indented(answer ?? "")}`)
      .join("\n"),
    draft && describeDraft(draft),
    run.review && reviewDetails(run.review),
    failed?.action !== "record-verdict" && failed?.handoff?.tail?.text,
    run.isPaused && `It is paused. To go on: muster run resume ${brief(id)}`,
    ...standing.flatMap((attempt) => describeNeed(run, attempt)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
