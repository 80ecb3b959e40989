import { answerOf } from "../../shared/answer.ts";
import type { Ruling } from "../../shared/handoff.ts";
import type { Answer, Approval, Decision, Retry } from "../../shared/run.ts";
import { type Project, routes } from "../api/project.ts";

export const FLASH_REVIEW = "Flash review";
export const DEEP_REVIEW = "Deep review";

export const startReview = ({ param }: Project, combo: string, on: string, base: string) =>
  answerOf(routes.runs.$post({ param, json: { combo, on, base } }));

/** What a person can do to a run. Each act on a step names the attempt that was in sight, so a stale one is refused. */
export function controlsOf(project: Project, run: string) {
  const route = routes.runs[":id"];
  const param = project.at(run);
  return {
    pause: () => answerOf(route.pause.$post({ param })),
    resume: () => answerOf(route.resume.$post({ param })),
    retry: (json: Retry) => answerOf(route.retry.$post({ param, json })),
    approve: (json: Approval) => answerOf(route.approve.$post({ param, json })),
    reject: (json: Decision) => answerOf(route.reject.$post({ param, json })),
    allow: (attempt: string) => answerOf(route.allow.$post({ param, json: { attempt } })),
    rule: (attempt: string, ruling: Ruling) =>
      answerOf(route.rule.$post({ param, json: { attempt, ...ruling } })),
    answer: (attempt: string, text: string) =>
      answerOf(route.answer.$post({ param, json: { attempt, text } })),
    answerQuestion: (json: Answer) => answerOf(route.answer.$post({ param, json })),
    takeOver: (attempt: string) => answerOf(route["take-over"].$post({ param, json: { attempt } })),
    handBack: (attempt: string) => answerOf(route["hand-back"].$post({ param, json: { attempt } })),
  };
}
