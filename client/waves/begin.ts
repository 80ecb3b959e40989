import { answerOf } from "../../shared/answer.ts";
import { parse } from "../../shared/error.ts";
import { parseJson } from "../../shared/json.ts";
import type { Wave } from "../../shared/wave.ts";
import { WavePlan } from "../../shared/wave-plan.ts";
import { type Project, routes } from "../api/project.ts";

const draft = ({ param }: Project, json: WavePlan) =>
  answerOf(routes.waves.$post({ param, json })) as Promise<Wave>;

export const blankPlan = (project: Project) =>
  draft(project, { name: "New wave", combo: "Reviewed change", rows: [] });

export const planFromFile = async (project: Project, file: File) =>
  draft(project, parse(WavePlan, parseJson(await file.text(), file.name), file.name));
