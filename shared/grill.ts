import * as v from "valibot";
import type { Run } from "./run.ts";
import { Words } from "./text.ts";

/** The built-in combo, and the one that its draft gives each row. */
export const GRILL = "Grill";
export const WAVE_COMBO = "Reviewed change";

export const MAX_OTHER_CHOICES = 4;

const Choice = v.object({ answer: Words, cost: Words });
export type Choice = v.InferOutput<typeof Choice>;

/** The data that comes with each question of a step that grills. */
export const Choices = v.object({
  recommended: Choice,
  others: v.nullish(
    v.pipe(v.array(Choice), v.maxLength(MAX_OTHER_CHOICES, `it has more than ${MAX_OTHER_CHOICES} choices`)),
    () => [],
  ),
});
export type Choices = v.InferOutput<typeof Choices>;

/** Its `id` tells it from every other report of its agent. */
export type Question = Choices & { id: string; text: string };

/** A question that a person has dealt with. Without an `answer` they have had enough, and it stays open. */
export type Answered = {
  question: Question;
  answer?: string;
  /** The answer's entry in the record. */
  decision?: string;
  at: number;
  /** Each time that Muster set out to tell the agent. */
  toldAt: number[];
};

export const choiceOf = ({ recommended, others }: Choices, answer: string) =>
  [recommended, ...others].find((choice) => choice.answer === answer);

/** The data of the action `draft-wave`: its draft as it left it, and a hash of the plan. */
export const Drafted = v.object({ wave: v.string(), version: v.number(), digest: v.string() });
export type Drafted = v.InferOutput<typeof Drafted>;

/** The wave that a run has last drafted. */
export const draftOf = ({ attempts }: Run) =>
  attempts.map(({ handoff }) => handoff?.data).findLast((data) => v.is(Drafted, data))?.wave;
