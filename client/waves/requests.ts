import { answerOf } from "../../shared/answer.ts";
import type { Wave } from "../../shared/wave/wave.ts";
import { type Project, routes } from "../api/project.ts";

export const fetchWave = (project: Project, id: string) =>
  answerOf(routes.waves[":id"].$get({ param: project.at(id) })) as Promise<Wave>;

/** The project's checks, as a goal takes them. They come with any plan's problems. */
export const fetchChecks = async ({ param }: Project) =>
  (await answerOf(routes.waves.problems.$post({ param, json: { name: "Checks", rows: [] } }))).checks;
