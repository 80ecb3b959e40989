import { type Command, Option } from "commander";
import { parse } from "../../shared/error.ts";
import { Where } from "../../shared/worktree.ts";
import { workNamed } from "./review/work-argument.ts";

const ON =
  'work on an existing branch, pull request (#N or its address) or worktree; "." is the tree that you are in';

export const withWhereOptions = (command: Command) =>
  command
    .option("--worktree", "work in a new git worktree, on a branch of its own")
    .addOption(new Option("--on <work>", ON).conflicts("worktree"))
    .option("--base <branch>", "the branch to land on; without --on, a new worktree starts from it")
    .option("--folder <path>", "work in this subfolder of the project");

export const whereIn = ({ on, ...options }: Where) =>
  parse(Where, { ...options, on: on && workNamed(on) }, "The place to work");
