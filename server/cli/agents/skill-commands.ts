import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import type { Skill } from "../../../shared/skill.ts";
import { headline } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { table } from "../format.ts";

const DESCRIPTION_CHARS = 80;

const skillList = (skills: Skill[]) =>
  table(
    ["SKILL", "SCOPE", "SOURCE", "DESCRIPTION"],
    skills.map(({ invocation, scope, source, description, error }) => [
      invocation,
      scope,
      source,
      error ? `Broken: ${error}` : headline(description, DESCRIPTION_CHARS),
    ]),
    "No skills. Muster finds the commands and SKILL.md folders of your agent CLIs, in the project and in your home.",
  );

export function addSkillCommands(program: Command) {
  program
    .command("skill")
    .description("the instructions that a prompt can start with")
    .command("list")
    .description("list the project's skills and yours, and what is wrong with any")
    .action(async (_options, command: Command) => {
      const call = callOf(command);
      const project = call.rootIfAny() === undefined ? undefined : await call.project();
      const request = project
        ? project.routes.skills.$get({ param: project.param })
        : (await call.control()).api.skills.$get();
      call.print(await answerOf(request), skillList);
    });
}
