import { isRerun, RERUN_MINUTES } from "../../shared/action.ts";
import type { Check } from "../../shared/check.ts";
import type { Combo, Fixer, Member, Problem, Step } from "../../shared/combo.ts";
import { MusterError } from "../../shared/error.ts";
import type { SkillUse } from "../../shared/skill.ts";
import type { Executor } from "../../shared/wave/wave-plan.ts";
import { planAgent } from "../agents/accept.ts";
import type { Project } from "../agents/project.ts";
import { projectConfig } from "../config/settings.ts";
import { canBeBriefed } from "../providers/command.ts";
import { commitOf } from "../worktrees/git/git.ts";
import { findCheckout } from "../worktrees/git/repository.ts";
import { schemaFault } from "./data-schema.ts";
import { commandFaults, problemsIn, promptFaults, type Setting } from "./problems.ts";
import { variablesIn } from "./prompts/variables.ts";
import { asReviewer } from "./reviewers/reviewer.ts";

const SAME_VENDOR = "same-vendor";

export const skillKey = (provider: string, prompt: string) => `${provider} ${prompt}`;

/** In place of the worker role's holder, and of the project's checks. */
export type Crew = { worker?: Executor; checks?: Check[] };

/** The combo with its presets, roles and defaults filled in, and all that would keep it from running. */
export async function freeze(
  project: Project,
  combo: Combo,
  ticket: Pick<Setting, "hasTicket" | "ticketPaths">,
  { worker, checks = projectConfig(project).checks }: Crew = {},
) {
  const hasGit = (await findCheckout(project.root)) !== null;
  const setting = {
    ...ticket,
    hasGit,
    hasCommit: hasGit && (await commitOf(project.root).catch(() => null)) !== null,
    hasChecks: checks.length > 0,
  };
  const problems: Problem[] = [];
  const labels: Record<string, string> = {};
  const skills: Record<string, SkillUse> = {};

  async function settle<Choices extends Fixer>(
    step: Step,
    choices: Choices,
    isFix = false,
  ): Promise<Choices> {
    const tell = (messages: string[], isNote?: true) =>
      problems.push(
        ...messages.map((text) => ({
          step: step.name,
          message: isFix ? `Its fixer: ${text}` : text,
          isNote,
        })),
      );
    const plan = await planAgent(project, choices, { tellsUnkeptMode: true, worker }).catch((error) => {
      if (!(error instanceof MusterError)) throw error;
      tell([error.message]);
    });
    if (!plan) return choices;
    const { provider, model, mode, headless, prompt } = plan;
    const isBriefed = canBeBriefed(provider, headless);
    tell(
      provider.shell ? commandFaults(prompt, combo) : promptFaults(prompt, { combo, step, setting, isFix }),
    );
    if (prompt.trim() === "" && (provider.shell || (isBriefed && !isFix && !choices.preset)))
      tell(["It needs a prompt, or a preset that has one."]);
    if (plan.skill && !setting.hasGit && variablesIn(plan.skill.text).includes("diff"))
      tell(["{{diff}} needs a git repository."]);
    const isCopied = plan.unkeptMode === "read-only" && !choices.tree && setting.hasCommit;
    if (plan.unkeptMode) {
      const instead = isCopied ? " It works in a copy of the tree, which is thrown away." : "";
      tell(
        [`${provider.name} declares no modes, so nothing holds it to "${plan.unkeptMode}".${instead}`],
        true,
      );
    }
    if (plan.isSameVendor)
      tell([`${provider.name}, the worker's own vendor, reviews in a fresh conversation.`], true);
    if (plan.skill) skills[skillKey(provider.id, prompt)] = plan.skill;
    if (plan.isSameVendor && !isFix) labels[step.name] = SAME_VENDOR;
    const isReadOnly = provider.modes[mode ?? ""]?.aliases?.includes("read-only");
    const settled = { provider: provider.id, model, mode: isReadOnly ? "read-only" : mode, headless, prompt };
    return { ...choices, preset: undefined, role: undefined, ...settled, ...(isCopied && { tree: "copy" }) };
  }

  async function withFixer<S extends Step>(step: S): Promise<S> {
    const fix = step.onFail?.fix && (await settle(step, step.onFail.fix, true));
    return fix ? { ...step, onFail: { ...step.onFail, fix } } : step;
  }

  async function ofMember(asked: Member, isInGroup: boolean): Promise<Member> {
    const step = asked.kind === "agent" ? await asReviewer(asked) : asked;
    if (step.kind === "action" && isRerun(step.action)) return withFixer({ minutes: RERUN_MINUTES, ...step });
    if (step.kind === "check" && !step.paths?.length && step.builtin?.includes("paths"))
      return withFixer({ ...step, paths: setting.ticketPaths });
    if (step.kind !== "agent") return withFixer(step);
    const fault = step.schema && (await schemaFault(step.schema));
    if (fault) problems.push({ step: step.name, message: `Its schema is not valid: ${fault}.` });
    const settled = await settle(step, step);
    const tree = settled.tree ?? (isInGroup && settled.mode !== "read-only" ? "own" : "run");
    return withFixer({ ...settled, tree });
  }

  async function ofStep(step: Step): Promise<Step> {
    if (step.kind === "approval") return withFixer(step);
    if (step.kind !== "parallel") return ofMember(step, false);
    return withFixer({
      ...step,
      steps: await Promise.all(step.steps.map((member) => ofMember(member, true))),
    });
  }

  const steps: Step[] = [];
  for (const step of combo.steps) steps.push(await ofStep(step));
  const frozen = { ...combo, steps };
  return { combo: frozen, labels, skills, checks, problems: [...problems, ...problemsIn(frozen, setting)] };
}

const PROBLEMS_TOLD = 5;

export function refuseProblems(problems: Problem[]) {
  const told = problems
    .filter(({ isNote }) => !isNote)
    .slice(0, PROBLEMS_TOLD)
    .map(({ step, message }) => (step ? `Step "${step}": ${message}` : message));
  if (told.length > 0) throw new MusterError("invalid", told.join("\n"));
}
