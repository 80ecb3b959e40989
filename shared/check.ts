import * as v from "valibot";
import { NamedCommand } from "./command.ts";
import { MAX_PATHS } from "./limits.ts";
import { Title } from "./text.ts";
import type { Verdict } from "./verdict.ts";

/** The time limit of a check that names none. One that hangs would hold up a merge or a wave for ever. */
export const CHECK_MINUTES = 60;

export const Check = v.object({
  ...NamedCommand.entries,
  /** Files, folders and globs. With them, it runs only for a change that touches one. A leading `!` leaves out. */
  paths: v.optional(v.pipe(v.array(Title), v.maxLength(MAX_PATHS))),
  /** Its time limit. */
  minutes: v.optional(v.pipe(v.number(), v.finite(), v.gtValue(0, "it must be more than 0"))),
});
export type Check = v.InferOutput<typeof Check>;

export type ProposedCheck = Check & { source: string; isFromCi?: boolean };

/** `unread` says which CI files could not be read, and why. */
export type Proposal = { checks: ProposedCheck[]; unread: string[] };

/** Whether the verdict came from this check as it is defined now. */
export const isVerdictOf = ({ kind, by, evidence }: Verdict, { name, command, folder }: Check) =>
  kind === "check" && by === name && evidence.command === command && evidence.folder === folder;
