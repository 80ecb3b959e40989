import type { Scope } from "./config.ts";

export type Skill = {
  /** What starts a prompt that uses it, such as `/git:commit`. */
  invocation: string;
  name: string;
  description: string;
  /** The id of a provider that looks in its folder. */
  source: string;
  scope: Scope;
  path: string;
  /** What to type after the invocation. */
  argumentHint?: string;
  /** Why it cannot be used. */
  error?: string;
};

/** The first word of a prompt that starts with a slash, and what follows it. */
export function invocationIn(prompt: string) {
  const [start, invocation] = /^\s*(\/\S*)/.exec(prompt) ?? [];
  return start && invocation ? { invocation, rest: prompt.slice(start.length) } : undefined;
}

/** A prompt that starts with a skill, in its two forms. */
export type SkillUse = {
  /** For a CLI that runs this skill itself, as its whole prompt. */
  native?: string;
  /** The path of a project's skill, from its root. A worktree has it only if it is committed. */
  projectFile?: string;
  /** For any CLI. It starts with Muster's own words. */
  text: string;
};
