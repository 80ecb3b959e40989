import * as v from "valibot";
import { Title } from "./text.ts";

/**
 * Names a piece of work: the id of an agent, run, ticket or worktree, a branch, a pull request's address or `#N`,
 * a worktree's whole path, or `.` for the checkout.
 */
export const WorkName = v.pipe(v.string(), v.trim(), v.nonEmpty("it is empty"), v.maxLength(4096));

/** `base` is a branch, in place of the one that the work would land on. */
export const OnWork = v.object({ work: WorkName, base: v.optional(Title) });
export type OnWork = v.InferOutput<typeof OnWork>;

/** What is started on, checked, reviewed and landed. */
export type Work = {
  /** The same under any of its names, and a name itself: `refs/heads/BRANCH`, or the path of a tree on no branch. */
  key: string;
  title: string;
  branch?: string;
  baseBranch: string;
  /** Where it is checked out, if anywhere: the whole tree, and the project's folder in it. */
  top?: string;
  folder?: string;
  isCheckout: boolean;
  worktree?: string;
  /** The latest agent that could write there, and the latest run. */
  agent?: string;
  run?: string;
  ticket?: string;
};

/** Exact code: the base's commit, the work's, and a hash of its files with their uncommitted changes. */
export type Code = { base: string; head: string; tree: string };

export const isSameWork = (one: Code, other: Code) => one.head === other.head && one.tree === other.tree;

export const isSameCode = (one: Code, other: Code) => one.base === other.base && isSameWork(one, other);
