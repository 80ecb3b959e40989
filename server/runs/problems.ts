import { ACTIONS, type ActionName, isRerun } from "../../shared/action.ts";
import { type Combo, everyStep, type Fixer, type Problem, type Step } from "../../shared/combo.ts";
import { placeOf } from "./engine/position.ts";
import { stepPath, variablesIn } from "./prompts/variables.ts";

/** What is known of the run's surroundings. Until a run is asked for, it is not known whether it has a ticket. */
export type Setting = {
  hasTicket?: boolean;
  ticketPaths?: string[];
  hasGit: boolean;
  hasCommit: boolean;
  hasChecks: boolean;
};

type Use = { combo: Combo; step: Step; setting: Setting; isFix?: boolean };

const NEEDS_TICKET = "Run the combo on a ticket.";

/** Why a variable, or the path of a `when`, `each` or `input`, would have no value. */
function pathFault(path: string, { combo, step, isFix }: Use) {
  const inputs = combo.inputs?.map(({ name }) => name) ?? [];
  if (inputs.includes(path)) return undefined;
  if (!path.startsWith("steps."))
    return `It is not an input of the combo${inputs.length > 0 ? ` (${inputs.join(", ")})` : ""}`;
  const found = stepPath(path, combo.steps);
  if (!found)
    return "Write steps.NAME.data, steps.NAME.summary or steps.NAME.questions, with the name of a step";
  const isKnownBy =
    placeOf(combo.steps, found.step.name) < placeOf(combo.steps, step.name) + Number(Boolean(isFix));
  return isKnownBy ? undefined : `"${found.step.name}" has not run by then`;
}

function variableFault(name: string, use: Use) {
  const { step, setting, isFix } = use;
  if (name === "ticket")
    return setting.hasTicket === false ? `Its prompt names {{ticket}}. ${NEEDS_TICKET}` : undefined;
  if (name === "diff") return setting.hasGit ? undefined : "{{diff}} needs a git repository.";
  if (/^item(\.|$)/.test(name))
    return "each" in step && step.each && !isFix ? undefined : `{{${name}}} needs a list: set "each".`;
  const fault = pathFault(name, use);
  return fault && `{{${name}}} is an unknown variable. ${fault}. For the text itself, write \\{{.`;
}

export const promptFaults = (prompt: string, use: Use) =>
  [...new Set(variablesIn(prompt))].flatMap((name) => variableFault(name, use) ?? []);

/** A command gets no variables, since a shell would run their text. Other braces are the command's own. */
export function commandFaults(command: string, { inputs = [] }: Combo) {
  const isOurs = (name: string) =>
    /^(ticket$|diff$|item\b|steps\.)/.test(name) || inputs.some((input) => input.name === name);
  return variablesIn(command)
    .filter(isOurs)
    .map((name) => `A shell would run the text of {{${name}}} as a command. Remove it.`);
}

function checkFaults({ step, combo, setting }: Use) {
  if (step.kind !== "check") return [];
  const { builtin, paths } = step;
  const command = step.command?.trim();
  if (!builtin)
    return command ? commandFaults(command, combo) : ["Give it a command, or choose a built-in check."];
  if (command) return ["It has both a command and a built-in check. Keep one."];
  if (builtin === "ticket-unchanged")
    return setting.hasTicket === false ? [`It looks at the ticket. ${NEEDS_TICKET}`] : [];
  if (builtin === "project-checks") return [];
  if (!setting.hasGit)
    return ["Only git can tell which paths changed, and this project is no git repository."];
  const hasNoPaths = !paths?.length && setting.hasTicket !== undefined && !setting.ticketPaths?.length;
  return hasNoPaths ? ["Name its paths, or run the combo on a ticket that owns some."] : [];
}

function groupFaults({ step }: Use) {
  if (step.kind !== "parallel") return [];
  if (step.steps.length === 0) return ["The group is empty. Add a step to it, or remove it."];
  const writers = step.steps.filter(
    (member) => member.kind === "agent" && member.tree === "run" && member.mode !== "read-only",
  );
  const names = writers.map(({ name }) => `"${name}"`).join(" and ");
  return writers.length > 1
    ? [`${names} would write in one tree at once. Give them trees of their own.`]
    : [];
}

function referenceFaults(use: Use) {
  const { step, combo } = use;
  const paths = {
    when: step.when,
    each: "each" in step ? step.each : undefined,
    input: "input" in step ? step.input : undefined,
  };
  const faults = Object.entries(paths).flatMap(([field, path]) => {
    const fault = path && pathFault(path, use);
    return fault ? `"${field}" names ${path}. ${fault}.` : [];
  });
  const from = step.onFail?.from;
  const place = from === undefined ? 0 : placeOf(combo.steps, from);
  if (place < 0 || place > placeOf(combo.steps, step.name))
    faults.push(`After a failure it goes back to "${from}", which is not this step or an earlier one.`);
  return faults;
}

const isAction = (name: ActionName) => (step: Step) => step.kind === "action" && step.action === name;

/** What has to come before a step of a review, or one that lands. */
function neededBefore(step: Step): [fits: (earlier: Step) => boolean, words: string] | undefined {
  const action = step.kind === "action" ? step.action : undefined;
  if (step.kind === "agent" && step.review) return [isAction("gather-diff"), "the action gather-diff"];
  if (action === "merge-findings")
    return [(earlier) => "review" in earlier && Boolean(earlier.review), "a reviewer"];
  if (action === "verify-blockers" || action === "record-verdict")
    return [isAction("merge-findings"), "the action merge-findings"];
  if (action && ACTIONS[action].lands) return [({ kind }) => kind === "approval", "a person's approval"];
}

function orderFaults({ step, combo }: Use) {
  const [fits, words] = neededBefore(step) ?? [];
  const earlier = everyStep(combo.steps.slice(0, placeOf(combo.steps, step.name)));
  return fits && !earlier.some(fits) ? [`It needs ${words} before it.`] : [];
}

function actionFaults({ step, combo, setting }: Use) {
  if (step.kind !== "action") return [];
  const { input, isInputOptional, lands } = ACTIONS[step.action];
  const needsGit = lands || step.action === "gather-diff" || isRerun(step.action);
  return [
    input && !isInputOptional && !step.input && 'Say what it works on, such as steps.NAME.data, in "input".',
    lands && !combo.steps.includes(step) && "It cannot be in a group, whose other steps may change the code.",
    needsGit && !setting.hasCommit && "It needs a git repository with a commit.",
  ].flatMap((fault) => fault || []);
}

function boundFaults(agent: Fixer | undefined, use: Use) {
  const path = agent?.files;
  const isOfItem = /^item(\.|$)/.test(path ?? "") && "each" in use.step && use.step.each && !use.isFix;
  const fault = path && !isOfItem && pathFault(path, use);
  return [
    fault && `"files" names ${path}. ${fault}.`,
    (path || agent?.noCommit) &&
      !use.setting.hasGit &&
      "Only git can tell what it changes, and this project is no git repository.",
  ].flatMap((fault) => fault || []);
}

const isMisplacedReviewer = (step: Step) =>
  step.kind === "agent" && step.review && (step.tree === "run" || step.tree === "own");

function notesOn({ step, setting }: Use) {
  const lacksChecks = step.kind === "check" && step.builtin === "project-checks" && !setting.hasChecks;
  return lacksChecks
    ? ["The project has no trusted checks, so this step will wait for you. Add some in Settings."]
    : [];
}

/** What can be told from the combo's own text, once its presets are filled in. */
export function problemsIn(combo: Combo, setting: Setting): Problem[] {
  if (combo.steps.length === 0) return [{ message: `The combo "${combo.name}" has no steps. Add one.` }];
  return everyStep(combo.steps).flatMap((step) => {
    const use = { combo, step, setting };
    const trees = ["tree" in step && step.tree, step.onFail?.fix?.tree];
    const needsGit = trees.some((tree) => tree === "own" || tree === "copy") && !setting.hasCommit;
    const faults = [
      ...referenceFaults(use),
      ...orderFaults(use),
      ...actionFaults(use),
      ...boundFaults(step.kind === "agent" ? step : undefined, use),
      ...boundFaults(step.onFail?.fix, { ...use, isFix: true }),
      ...(isMisplacedReviewer(step)
        ? ["A reviewer works in a copy that is thrown away, or in an empty folder."]
        : []),
      ...checkFaults(use),
      ...groupFaults(use),
      ...(step.kind === "approval" ? promptFaults(step.prompt ?? "", use) : []),
      ...(needsGit ? ["It works in a tree of its own, which needs a git repository with a commit."] : []),
    ];
    return [
      ...faults.map((message) => ({ step: step.name, message })),
      ...notesOn(use).map((message) => ({ step: step.name, message, isNote: true })),
    ];
  });
}
