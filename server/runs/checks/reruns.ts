import { and, eq, isNotNull } from "drizzle-orm";
import * as v from "valibot";
import { isRerun, type Rerun } from "../../../shared/action.ts";
import { Reproduction, reviewOf, standingBlockers } from "../../../shared/agent-review.ts";
import type { ActionStep } from "../../../shared/combo.ts";
import { messageOf, parse } from "../../../shared/error.ts";
import { MAX_STEPS } from "../../../shared/limits.ts";
import { headline, Text } from "../../../shared/text.ts";
import type { Db } from "../../store/database.ts";
import { attempts } from "../../store/tables/project-tables.ts";
import { attemptsOf } from "../attempt-view.ts";
import type { NewAttempt } from "../engine/log.ts";
import { valueAt } from "../prompts/values.ts";
import { stepPath } from "../prompts/variables.ts";
import { attemptRows, type RunRow, rerunOf, standingAttempts } from "../queries.ts";
import { HIDES_TEXT, hidesText } from "./model-command.ts";

const LABEL_CHARS = 60;

type Wanted = Omit<NewAttempt, "step" | "lane">;

const Command = v.pipe(
  Text,
  v.regex(/\S/, "a command is empty"),
  v.check((command) => !hidesText(command), HIDES_TEXT),
);
const Commands = v.pipe(v.array(Command), v.nonEmpty("it names no command"), v.maxLength(MAX_STEPS));

/** The agent whose data is at this path, where that is one agent. */
function authorAt(db: Db, run: RunRow, path: string) {
  const step = stepPath(path, run.combo.steps)?.step;
  const [one, another] = standingAttempts(db, run.id).filter(
    ({ step: name, isFix }) => name === step?.name && !isFix,
  );
  return step?.kind === "agent" && !another ? (one?.agent ?? undefined) : undefined;
}

function ofInput(db: Db, run: RunRow, { action, input = "" }: ActionStep): Wanted[] {
  const [value, author] = [valueAt(db, run, input), authorAt(db, run, input)];
  const reruns: Rerun[] =
    action === "reproduce"
      ? [parse(v.object({ ...Reproduction.entries, command: Command }), value, input)]
      : [...new Set(parse(Commands, [value ?? []].flat(), input))].map((command) => ({ command }));
  return reruns.map((rerun) => ({
    item: { value: { ...rerun, author } },
    label: reruns.length > 1 ? headline(rerun.command ?? "", LABEL_CHARS) : undefined,
  }));
}

function ofBlockers(db: Db, run: RunRow): Wanted[] {
  const review = reviewOf(attemptsOf(db, run.id));
  const wanted = (review ? standingBlockers(review) : []).map(({ number, title, reproduction, author }) => ({
    item: { value: { ...reproduction, author, finding: number } satisfies Rerun },
    label: `${number}: ${headline(title, LABEL_CHARS)}`,
  }));
  return wanted.length > 0 ? wanted : [{ state: "skipped", decision: "Skipped: there is no blocker" }];
}

/** The attempts of an action that reruns commands: one for each command or blocker. Undefined for any other. */
export function rerunsFor(db: Db, run: RunRow, step: ActionStep): Wanted[] | undefined {
  if (!isRerun(step.action)) return undefined;
  try {
    return step.action === "verify-blockers" ? ofBlockers(db, run) : ofInput(db, run, step);
  } catch (error) {
    return [{ state: "failed", reason: messageOf(error) }];
  }
}

/** A person's word holds for that exact command, for the rest of the run. */
export const isAllowed = (db: Db, run: string, command: string | undefined) =>
  attemptRows(db, and(eq(attempts.run, run), isNotNull(attempts.item)))
    .map(rerunOf)
    .some((rerun) => rerun?.rights === "allowed" && rerun.command === command);
