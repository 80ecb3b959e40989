import type { Attention } from "../../../shared/attention.ts";
import type { Choice, Question } from "../../../shared/grill.ts";
import { shortId } from "../../../shared/text.ts";
import { attentionList } from "../format.ts";
import { indented } from "./findings-format.ts";

const describeChoice = (word: string, { answer, cost }: Choice) =>
  indented(`${word}: ${answer}\n${indented(`Cost: ${cost}`)}`);

export const describeQuestion = ({ text, recommended, others }: Question) =>
  [
    text,
    describeChoice("Recommended", recommended),
    ...others.map((other) => describeChoice("Or", other)),
  ].join("\n");

/** As the words after "muster run". */
export const waysToAnswer = (run: string, { id }: Question) => [
  `answer ${run} --accept ${id}`,
  `answer ${run} TEXT --question ${id}`,
  `answer ${run} --enough`,
];

export const describeDraft = (wave: string) =>
  `The plan is a draft, and nothing has started. To read it: muster wave show ${shortId(wave)}`;

/** The list, and under it each question whole. */
export const attentionWithQuestions = (items: Attention[]) =>
  [
    attentionList(items),
    ...items.flatMap(({ run, question }) =>
      run && question
        ? `${describeQuestion(question)}\nTo accept: muster run ${waysToAnswer(shortId(run), question)[0]}`
        : [],
    ),
  ].join("\n\n");
