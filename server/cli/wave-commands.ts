import type { Command } from "commander";
import { addCarryOverCommands } from "./carry-over-commands.ts";

export function addWaveCommands(program: Command) {
  const wave = program.command("wave").description("plan a batch of changes, and let it run");
  addCarryOverCommands(wave);
}
