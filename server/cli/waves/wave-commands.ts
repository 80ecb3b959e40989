import type { Command } from "commander";
import { addCarryOverCommands } from "./carry-over-commands.ts";
import { addPilotCommands } from "./pilot-commands.ts";
import { addPlanCommands } from "./plan-commands.ts";

export function addWaveCommands(program: Command) {
  const wave = program.command("wave").description("plan a batch of changes, and let it run");
  addPlanCommands(wave);
  addPilotCommands(wave);
  addCarryOverCommands(wave);
}
