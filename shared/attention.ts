import type { Question } from "./grill.ts";

/** Most urgent first. */
export const ATTENTION_KINDS = ["error", "input", "stalled"] as const;

export type Attention = {
  kind: (typeof ATTENTION_KINDS)[number];
  project: string;
  name: string;
  agent?: string;
  run?: string;
  /** A proposal or conflict, with the ticket on which it shows. */
  proposal?: string;
  ticket?: string;
  /** A wave, or one of its rows by its id in the plan. */
  wave?: string;
  row?: string;
  request?: string;
  since: number;
  reason: string;
  /** What a step that grills asks. */
  question?: Question;
};

/** An agent or a run that ended well, and that nobody has looked at since. */
export type Finish = Omit<Attention, "kind" | "reason"> & { kind: "finish" };

export type Subject = Pick<Attention, "proposal" | "run" | "agent" | "wave" | "row" | "request">;

/** Whose item it is. A step's agent speaks through its run. */
export const subjectOf = ({ proposal, run, agent, wave, row, request }: Subject) =>
  request ?? proposal ?? run ?? agent ?? (row ? `${wave}/${row}` : wave);

/** Names one thing that happened. It stays the same in every tab, and across restarts. */
export const eventOf = (item: Attention | Finish) =>
  `${subjectOf(item) ?? item.project}/${item.kind}/${item.since}`;
