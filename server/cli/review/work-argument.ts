import { resolve } from "node:path";
import type { Command } from "commander";
import type { OnWork } from "../../../shared/work.ts";

export const workCommand = (parent: Command, name: string, description: string) =>
  parent
    .command(name)
    .description(description)
    .argument(
      "<work>",
      'an agent, run, ticket, branch, pull request or worktree, or "." for the tree that you are in',
    )
    .option("--base <branch>", "in place of the branch that it would land on");

/** The server has another working directory, so a path is made whole here. No branch starts with a dot. */
export const workNamed = (name: string) => (/^\.\.?(\/|$)/.test(name) ? resolve(name) : name);

export const onWork = (name: string, { base }: { base?: string }): OnWork => ({
  work: workNamed(name),
  ...(base !== undefined && { base }),
});
