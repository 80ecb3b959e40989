import type { Command } from "commander";

type Adder = (program: Command) => unknown;

export const RECORD_COMMANDS = "ticket goal epic requirement test-case decision comment proposal";

/** Each file of commands, by the words that it adds after "muster". */
export const COMMAND_GROUPS: Record<string, () => Promise<Adder>> = {
  "link device origin": async () => (await import("./device-commands.ts")).addDeviceCommands,
  demo: async () => (await import("./demo-commands.ts")).addDemoCommand,
  autostart: async () => (await import("./autostart/autostart-commands.ts")).addAutostartCommands,
  "agent attention": async () => (await import("./agents/agent-commands.ts")).addAgentCommands,
  worktree: async () => (await import("./review/worktree-commands.ts")).addWorktreeCommands,
  review: async () => (await import("./review/review-commands.ts")).addReviewCommands,
  "checks check verdicts": async () => (await import("./review/check-commands.ts")).addCheckCommands,
  "commit merge update": async () => (await import("./review/landing-commands.ts")).addLandingCommands,
  "pr forge": async () => (await import("./review/forge-commands.ts")).addForgeCommands,
  findings: async () => (await import("./runs/agent-review-commands.ts")).addAgentReviewCommands,
  [RECORD_COMMANDS]: async () => (await import("./record/record-commands.ts")).addRecordCommands,
  "import export restore": async () => (await import("./record/exchange-commands.ts")).addExchangeCommands,
  "combo run grill": async () => (await import("./runs/chain-commands.ts")).addChainCommands,
  wave: async () => (await import("./waves/wave-commands.ts")).addWaveCommands,
  intake: async () => (await import("./intake/intake-commands.ts")).addIntakeCommands,
  "provider trust": async () => (await import("./config-commands.ts")).addConfigCommands,
  role: async () => (await import("./agents/role-commands.ts")).addRoleCommands,
  doctor: async () => (await import("./lifecycle/doctor.ts")).addDoctorCommand,
  skill: async () => (await import("./agents/skill-commands.ts")).addSkillCommands,
  "usage limits": async () => (await import("./agents/spending-commands.ts")).addSpendingCommands,
  "report handoff mcp": async () => (await import("./inside-commands.ts")).addInsideCommands,
  "completion __complete": async () =>
    (await import("./completion/completion-commands.ts")).addCompletionCommands,
};

const ABOUT_EVERY_COMMAND = ["help", "--help", "-h", "__complete"];

/** Loads the groups that a command line may mean. All of them would add a quarter to a command's time. */
export function loadGroups(words: string[]) {
  const needsAll = words.some((word) => ABOUT_EVERY_COMMAND.includes(word));
  const named = Object.entries(COMMAND_GROUPS).filter(
    ([names]) => needsAll || names.split(" ").some((name) => words.includes(name)),
  );
  return Promise.all(named.map(([, load]) => load()));
}
