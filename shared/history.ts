export type Actor =
  /** `via` is for an audit log: a device's name, the command line or the webhook. */
  | { kind: "person"; via?: string }
  | { kind: "muster"; via?: string }
  | { kind: "agent"; id: string }
  /** An agent in a terminal of the user's own, known only by its MCP process. */
  | { kind: "outside"; id: string; pid: number };

export const PERSON: Actor = { kind: "person" };
export const MUSTER: Actor = { kind: "muster" };

/** An actor as the record remembers it. For an import, the id names the source. */
export type Author = { kind: Actor["kind"] | "import"; id: string | null };

export type RecordEntity =
  "ticket" | "goal" | "epic" | "requirement" | "testCase" | "decision" | "comment" | "proposal";

export type Entity =
  | RecordEntity
  | "agent"
  | "run"
  | "attempt"
  | "worktree"
  | "result"
  | "verdict"
  | "checkRun"
  | "reviewComment"
  | "pull"
  | "rescue"
  | "landing"
  | "wave"
  | "waveRow"
  | "request"
  | "requestPart"
  | "requestDraft"
  | "requestQuestion"
  | "requestMessage"
  | "requestAttempt"
  | "requestEvent";

export type HistoryEntry = {
  seq: number;
  at: number;
  actorKind: Author["kind"];
  actorId: string | null;
  entity: Entity;
  entityId: string;
  /** The changed fields as they were; null for a creation. */
  before: Record<string, unknown> | null;
  after: Record<string, unknown>;
};
