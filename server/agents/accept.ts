import { randomUUID } from "node:crypto";
import type { Purpose } from "../../shared/command.ts";
import { MusterError } from "../../shared/error.ts";
import { MAX_LIVE_AGENTS } from "../../shared/limits.ts";
import type { LaunchChoices } from "../../shared/preset.ts";
import type { Executor } from "../../shared/wave/wave-plan.ts";
import { findProgram, hasMcp, settleChoices, takesPrompt } from "../providers/command.ts";
import { castAgent } from "../providers/roles.ts";
import { skillUse } from "../skills/invoke.ts";
import type { Writer } from "../store/history.ts";
import { fitsInArgument } from "./launch.ts";
import type { Project } from "./project.ts";
import { liveAgentRows } from "./queries.ts";

export type Plan = Awaited<ReturnType<typeof planAgent>>;

/**
 * Finds everything that would keep these choices from starting, before anything is written. An `unkeptMode` is an
 * error, unless the caller tells the user of it.
 */
export async function planAgent(
  project: Project,
  choices: LaunchChoices,
  { tellsUnkeptMode, worker }: { tellsUnkeptMode?: boolean; worker?: Executor } = {},
) {
  const env = await project.environment();
  const { provider, isSameVendor, unkeptMode, ...chosen } = castAgent({ ...project, worker }, env, choices);
  const settled = settleChoices(provider, {
    ...chosen,
    mode: tellsUnkeptMode ? chosen.mode : (unkeptMode ?? chosen.mode),
  });
  findProgram(provider, env, project.root);
  if (chosen.prompt !== "" && !takesPrompt(provider, settled.headless)) {
    throw new MusterError(
      "invalid",
      `${provider.name} takes no prompt. Start it without one, and type into it.`,
    );
  }
  if (chosen.prompt.includes("\0")) {
    throw new MusterError(
      "invalid",
      "The prompt holds a NUL character, which no program can be given. Remove it.",
    );
  }
  if (provider.shell && !fitsInArgument(chosen.prompt)) {
    throw new MusterError(
      "invalid",
      "A shell command is limited to 100 KB. Put it in a script, and run that.",
    );
  }
  if (provider.shell && chosen.prompt.includes("{{ticket}}")) {
    throw new MusterError("refused", "A shell would run the ticket's text as a command. Remove {{ticket}}.");
  }
  const skill = await skillUse(project, provider, chosen.prompt);
  return {
    ...settled,
    provider,
    skill,
    prompt: chosen.prompt,
    isSameVendor,
    unkeptMode,
    hasMcp: hasMcp(provider, settled.headless),
  };
}

/** The fields that every start of an agent begins with. */
export function queuedAnew({ db, now }: Writer) {
  if (liveAgentRows(db).length >= MAX_LIVE_AGENTS) {
    throw new MusterError(
      "refused",
      `This project is at the limit of ${MAX_LIVE_AGENTS} live agents. Stop one first.`,
    );
  }
  return {
    ...({ state: "queued", alive: true, since: now, launchedAt: now, reason: null, dialog: null } as const),
    pid: null,
    exitCode: null,
    signal: null,
    stoppedBy: null,
    warning: null,
    limit: null,
    retryAt: null,
    isCounted: false,
    turnAt: null,
    signalSeq: 0,
    reports: {},
    hasSpoken: false,
    wasResting: false,
    skipsQueue: false,
  };
}

/** Records an agent as queued. `syncAgent` then starts it, now or after a crash. */
export function acceptAgent(
  writer: Writer,
  project: Project,
  { provider, skill: _skill, isSameVendor: _isSameVendor, unkeptMode: _unkeptMode, ...plan }: Plan,
  details: {
    name: string;
    ticket?: string | null;
    run?: string | null;
    task?: string;
    continues?: string;
    cwd?: string;
    lane?: number;
    purpose?: Purpose;
    worktree?: string | null;
  },
) {
  const id = randomUUID();
  writer.insert("agent", {
    id,
    ...plan,
    driver: project.id,
    provider: provider.id,
    cwd: project.root,
    ...details,
    ...queuedAnew(writer),
    startedAt: writer.now,
    attempt: 0,
    counted: {},
    isShell: provider.shell,
    hasSignals: !plan.headless && (provider.signals !== undefined || provider.status.title.length > 0),
  });
  return id;
}
