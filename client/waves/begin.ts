import { answerOf } from "../../shared/answer.ts";
import { MusterError } from "../../shared/error.ts";
import { MAX_PLAN_BYTES } from "../../shared/wave/wave-source.ts";
import { type Project, routes } from "../api/project.ts";
import { readText } from "../ui/files.ts";

export const blankPlan = ({ param }: Project) =>
  answerOf(routes.waves.$post({ param, json: { name: "New wave", combo: "Reviewed change", rows: [] } }));

export async function planFromFile({ param }: Project, file: File) {
  if (file.size > MAX_PLAN_BYTES)
    throw new MusterError("invalid", `${file.name} is over the limit of 10 MB.`);
  const json = { name: file.name, text: await readText(file) };
  return answerOf(routes.waves["from-file"].$post({ param, json }));
}
