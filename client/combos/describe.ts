import { ACTIONS } from "../../shared/action.ts";
import { BUILT_IN_CHECKS, type Fixer, membersOf, type Step, type Tree } from "../../shared/combo.ts";
import { overPreset } from "../../shared/preset.ts";
import { entryNamed } from "../../shared/saved-name.ts";
import { headline } from "../../shared/text.ts";
import type { Project } from "../api/project.ts";
import { type Choices, firstProvider, wordsFor } from "../launch/ChoiceFields.tsx";

export const KINDS: Record<Step["kind"], string> = {
  agent: "Agent",
  check: "Check",
  action: "Action",
  approval: "Approval",
  parallel: "Parallel group",
};

export const TREES: Record<Tree, string> = {
  run: "The run's files",
  copy: "A copy, thrown away",
  own: "Its own copy, applied back",
  empty: "An empty folder",
};

export const presetOf = (project: Project, { preset }: Fixer) =>
  preset === undefined ? undefined : entryNamed(project.catalog()?.presets ?? [], preset);

export const choicesOf = (project: Project, agent: Fixer): Choices =>
  overPreset(presetOf(project, agent)?.value, agent);

/** Who a new step's agent is: the worker, or the shell while no CLI can take that role. */
export const usualAgent = (project: Project): Fixer =>
  project.catalog()?.roles.worker.provider ? { role: "worker" } : { provider: firstProvider(project) };

const shortPath = (path: string) => path.replace(/^steps\./, "");

export function tagsOf(project: Project, step: Step) {
  const works = step.kind === "agent" || step.kind === "check" ? step : undefined;
  const agent = step.kind === "agent" ? step : undefined;
  return [
    ...(agent ? wordsFor(project, choicesOf(project, agent)) : []),
    works?.minutes && `${works.minutes} min limit`,
    works?.tree && works.tree !== "run" && TREES[works.tree].toLowerCase(),
    agent?.grills && "grills",
    agent?.review ? `reports ${agent.review}` : agent?.schema && "gives data",
    agent?.files && `only ${shortPath(agent.files)}`,
    agent?.noCommit && "no commit",
    agent?.each && `for each of ${shortPath(agent.each)}`,
    step.when && `if ${shortPath(step.when)}`,
  ].flatMap((tag) => tag || []);
}

/** What it does, in one line. */
export function gistOf(project: Project, step: Step) {
  switch (step.kind) {
    case "agent":
      return headline(choicesOf(project, step).prompt ?? "");
    case "check": {
      if (!step.builtin) return headline(step.command ?? "");
      const paths = step.paths?.filter(Boolean).join(", ");
      return BUILT_IN_CHECKS[step.builtin] + (paths ? `: ${paths}` : "");
    }
    case "action":
      return ACTIONS[step.action].does;
    case "approval":
      return headline(step.prompt ?? "") || "Waits for you, with the evidence in view";
    case "parallel":
      return "";
  }
}

/** "fix, back to Build, twice at most" */
export function failureOf({ name, onFail }: Step) {
  if (!onFail) return undefined;
  const { fix, from = name, rounds, thenAsk } = onFail;
  const times = ["once", "twice at most"][rounds - 1] ?? `${rounds} times at most`;
  return [
    fix && "fix",
    from === name ? !fix && "try again" : `back to ${from}`,
    times,
    thenAsk && "then to you",
  ]
    .filter(Boolean)
    .join(", ");
}

/** What passes from one step to the next. */
export function handoffOf(project: Project, from: Step, to: Step) {
  if (to.kind === "agent" && to.tree === "empty") return "only what its prompt names";
  if (membersOf(to).length > 0 && membersOf(to).every((step) => step.kind === "agent" && step.review))
    return "the whole diff, and no handoff";
  if (from.kind === "agent" && from.review) return "its findings";
  switch (from.kind) {
    case "agent":
      return [
        choicesOf(project, from).mode === "read-only" || from.tree === "empty" || from.tree === "copy"
          ? ""
          : "changes",
        "report",
        from.schema ? "data" : "open questions",
        from.tailChars === 0 ? "" : "terminal tail",
      ]
        .filter(Boolean)
        .join(", ");
    case "check":
      return from.builtin && from.builtin !== "project-checks"
        ? "its verdict"
        : "commands, exit codes, output";
    case "action":
      return "its summary and data";
    case "approval":
      return "what you approved, and your note";
    case "parallel":
      return "what each one hands on, labelled";
  }
}
