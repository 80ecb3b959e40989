import type { ForgeKind } from "../../shared/forge.ts";
import type { Strategy } from "../../shared/landing.ts";
import type { CiJob, Hold, PullState } from "../../shared/pull.ts";
import type { Site } from "./addresses.ts";
import { type Access, loginTo } from "./logins.ts";
import { createRequests, type Requests } from "./requests.ts";

/** A branch, and the path of the repository that holds it. */
export type Source = { path: string; branch: string };

export type RemotePull = {
  number: number;
  title: string;
  body: string;
  state: PullState;
  isDraft: boolean;
  head: string;
  /** Null where the fork is gone. */
  sourcePath: string | null;
  sourceBranch: string;
  baseBranch: string;
  hasConflicts: boolean;
  hold: Hold | null;
  landed: string | null;
};

/** A pull request at one of its commits. */
export type PullHead = Pick<RemotePull, "number" | "head">;

export type PullText = { title: string; body: string };

/** `log` gives the end of what the job printed. */
export type Job = CiJob & { log(): Promise<string> };

export type Thread = { file?: string; line?: number; comments: { author: string; text: string }[] };

/** `threads` are the unresolved ones. */
export type Reviews = { approvedBy: string[]; changesAskedBy: string[]; threads: Thread[] };

export type ListedIssue = { number: number; body: string; author?: string };

export type Repository = {
  issue(number: number): Promise<PullText & { labels: string[] }>;
  /** At least those made since then, open or closed, oldest first. Unlike a search, the list does not lag. */
  issuesSince(at: number): Promise<ListedIssue[]>;
  /** Gives its number. */
  createIssue(text: PullText): Promise<number>;
  pull(number: number): Promise<RemotePull>;
  /** The open one from that branch, or else the newest. */
  latestPull(source: Source): Promise<RemotePull | undefined>;
  createPull(
    wanted: PullText & { source: Source; baseBranch: string; isDraft: boolean },
  ): Promise<RemotePull>;
  editPull(pull: RemotePull, text: PullText): Promise<RemotePull>;
  /** Takes it out of draft. */
  markReady(pull: Pick<RemotePull, "number" | "title">): Promise<void>;
  /** The forge refuses unless `pull.head` is still the head. */
  mergePull(pull: PullHead, strategy: Strategy): Promise<void>;
  jobs(pull: PullHead): Promise<Job[]>;
  reviews(pull: PullHead): Promise<Reviews>;
};

export type Forge = { user(): Promise<string>; repository(path: string): Repository };

const CLIENTS: Record<ForgeKind, () => Promise<(api: string, requests: Requests) => Forge>> = {
  github: async () => (await import("./github.ts")).github,
  gitlab: async () => (await import("./gitlab.ts")).gitlab,
};

export const clientOf = async (site: Site, requests: Requests) =>
  (await CLIENTS[site.kind]())(site.api, requests);

/** With the user's login there, if there is one. */
export const connect = async (access: Access, site: Site) =>
  clientOf(site, createRequests(site, await loginTo(access, site)));
