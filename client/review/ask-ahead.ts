import { answerOf } from "../../shared/answer.ts";
import type { DiffQuery } from "../../shared/review.ts";
import type { OnWork } from "../../shared/work.ts";
import { routes } from "../api/project.ts";
import { token } from "../api/token.ts";
import { view } from "./preferences.ts";

/** A request that can be made early. The next caller with the same question gets its answer, once. */
function askable<Query, Answer>(ask: (project: string, query: Query) => Promise<Answer>) {
  let early: { question: string; answer: Promise<Answer> } | undefined;
  return {
    ahead(project: string, query: Query) {
      early = { question: JSON.stringify([project, query]), answer: ask(project, query) };
      return early.answer;
    },
    now(project: string, query: Query) {
      const answer = early?.question === JSON.stringify([project, query]) ? early.answer : undefined;
      early = undefined;
      return answer ?? ask(project, query);
    },
  };
}

export const askState = askable((project, query: OnWork) =>
  answerOf(routes.review.$get({ param: { project }, query })),
);

export const askDiff = askable((project, query: DiffQuery) =>
  answerOf(routes.review.diff.$get({ param: { project }, query })),
);

export const spaceWanted = () => (view.hidesSpace.value() ? "hidden" : "shown");

/** On a link to a review, lets git work while the rest of the page loads. */
export function askAheadForReview() {
  const project = /^\/p\/([^/]+)\/review$/.exec(location.pathname)?.[1];
  const { work, base } = Object.fromEntries(new URLSearchParams(location.search));
  if (!project || !work || !token()) return;
  askState
    .ahead(project, { work, ...(base && { base }) })
    .then(({ code }) => askDiff.ahead(project, { ...code, space: spaceWanted() }))
    // The screen gets the same failure, and shows it.
    .catch(() => {});
}
