import type { Command } from "commander";
import { answerOf } from "../../../shared/answer.ts";
import { LEARNINGS_FILE } from "../../../shared/learning.ts";
import { counted } from "../../../shared/text.ts";
import { callOf } from "../call.ts";
import { brief } from "../format.ts";
import { textOrStdin } from "../input.ts";
import { carryOverDetails } from "./carry-over-format.ts";

type Lesson = { changed: string; mechanism?: string; title?: string };

async function reach(command: Command, id: string) {
  const call = callOf(command);
  return { print: call.print, ...(await call.item("waves", id)) };
}

export function addCarryOverCommands(wave: Command) {
  wave
    .command("close <id>")
    .description("stop what still runs, and write which rows merged and what the others need")
    .action(async (id: string, _options, command: Command) => {
      const { print, route, param } = await reach(command, id);
      print(await answerOf(route.close.$post({ param })), carryOverDetails);
    });

  wave
    .command("next <id>")
    .description("draft the wave that takes up a closed wave's carry-over")
    .action(async (id: string, _options, command: Command) => {
      const { print, route, param } = await reach(command, id);
      print(await answerOf(route.next.$post({ param })), ({ id, name, total, state }) =>
        [
          `Wave ${brief(id)}, "${name}", takes up ${counted(total, "row")}.`,
          `To read it: muster wave show ${brief(id)}`,
          ...(state === "draft" ? [`To start it: muster wave start ${brief(id)}`] : []),
        ].join("\n"),
      );
    });

  wave
    .command("aside <id>")
    .description("put a carry-over aside, so that the app no longer opens on it")
    .option("--undo", "let it wait again")
    .action(async (id: string, { undo }: { undo?: true }, command: Command) => {
      const { print, route, param } = await reach(command, id);
      print(
        await answerOf(route.aside.$put({ param, json: { holds: !undo } })),
        ({ name, isCarryOverWaiting }) =>
          `The carry-over of "${name}" ${isCarryOverWaiting ? "waits" : "does not wait"}.`,
      );
    });

  wave
    .command("learn <id> <row>")
    .description(`add what went wrong in a row to ${LEARNINGS_FILE}, which every later wave reads`)
    .requiredOption("--changed <text>", "what keeps it from coming again; - reads it from standard input")
    .option("--mechanism <text>", "how it went wrong; by default, the row's reason")
    .option("--title <text>", "by default, the row's")
    .action(async (id: string, row: string, { changed, mechanism, title }: Lesson, command: Command) => {
      const { print, route, param } = await reach(command, id);
      const json = { row, title, mechanism, changed: await textOrStdin(changed) };
      print(await answerOf(route.learnings.$post({ param, json })), () => `It is in ${LEARNINGS_FILE}.`);
    });
}
