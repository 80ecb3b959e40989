import type { Code } from "./work.ts";

type About = {
  name: string;
  does: string;
  /** What its `input` leads to, if it takes one. */
  input?: string;
  isInputOptional?: true;
  /** It changes the repository or leaves the machine, so a person must have approved the exact code. */
  lands?: true;
};

const ABOUT = {
  "verify-quotes": {
    name: "Verify quotes",
    does: "Fetch each finding's page, and look for its quote",
    input: "findings, each with a url and a quote",
  },
  "gather-diff": { name: "Gather the diff", does: "Take the whole diff against the base, for review" },
  "merge-findings": { name: "Merge findings", does: "List the reviewers' findings, each once" },
  "verify-blockers": { name: "Verify blockers", does: "Rerun each blocker's reproduction, or ask you" },
  "record-verdict": { name: "Verdict", does: "Record the review's verdict; one blocker rejects" },
  reproduce: {
    name: "Reproduce",
    does: "Rerun an agent's reproduction, which must fail",
    input: "a command, and the text that it shows",
  },
  rerun: {
    name: "Rerun",
    does: "Rerun an agent's commands, which must pass",
    input: "a command, or a list of them",
  },
  "check-overlap": {
    name: "Check overlap",
    does: "See that no two parts of a plan share a file",
    input: "a list of parts, each with its files",
  },
  "draft-wave": {
    name: "Draft a wave",
    does: "Make a draft wave of a plan and the run's decisions",
    input: "a plan, with its name and rows",
  },
  commit: {
    name: "Commit",
    does: "Commit the code that you approved",
    input: "a draft of the message",
    isInputOptional: true,
    lands: true,
  },
  "open-pr": {
    name: "Pull request",
    does: "Push the approved code, and open a pull request",
    lands: true,
  },
  merge: { name: "Merge", does: "Merge the approved code into its base", lands: true },
} satisfies Record<string, About>;

export type ActionName = keyof typeof ABOUT;
export const ACTIONS: Record<ActionName, About> = ABOUT;
export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

/** Whether the action runs commands that a model wrote. */
export const isRerun = (action: ActionName | undefined) =>
  action === "verify-blockers" || action === "reproduce" || action === "rerun";

export const DIFF_KB = 200;
// With the rest of its prompt, a diff must stay under the limit of 1 MB.
export const MAX_DIFF_KB = 800;
export const RERUN_MINUTES = 10;

/** Why a model's command may run: a person allowed it, its author could run anything, or it is in its author's sandbox. */
export type Rights = "allowed" | "full" | "sandbox";

export const RIGHTS_WORDS: Record<Rights, string> = {
  allowed: "You allowed this command",
  full: "Its author had full access",
  sandbox: "In its author's sandbox",
};

/** One command that a model wrote, or without one, a blocker that only a person can verify. */
export type Rerun = {
  command?: string;
  /** It is a reproduction, which must fail and print this. */
  shows?: string;
  /** The agent that wrote it. */
  author?: string;
  /** The number of the finding that it verifies. */
  finding?: number;
  rights?: Rights;
};

/** What approving lets the run do, and to which code. */
export type Offer = {
  actions: ActionName[];
  /** The work's key. */
  work: string;
  code: Code;
  /** All that is uncommitted, in words. In the checkout that may be more than the run has changed. */
  files: string;
  branch?: string;
  baseBranch: string;
  /** Its pull request is opened as a draft. */
  isDraft?: boolean;
  /** The commit's, as drafted and then as the person left it. */
  message?: string;
};

export function describeOffer({ actions, files, branch, baseBranch, isDraft }: Offer) {
  const words: Partial<Record<ActionName, string>> = {
    commit: `commit ${files} on ${branch ?? "no branch"}`,
    "open-pr":
      branch === baseBranch
        ? "push nothing, since that is the base"
        : `push and open a ${isDraft ? "draft " : ""}pull request into ${baseBranch}`,
    merge: branch === baseBranch ? "merge nothing, since that is the base" : `merge into ${baseBranch}`,
  };
  return `If you approve this exact code, the run will ${actions.map((action) => words[action]).join(", then ")}.`;
}
