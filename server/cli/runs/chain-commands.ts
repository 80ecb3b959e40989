import type { Command } from "commander";
import { addComboCommands } from "./combo-commands.ts";
import { addFindingCommands } from "./finding-commands.ts";
import { addGrillCommands } from "./grill-commands.ts";
import { addRunCommands } from "./run-commands.ts";
import { addStatsCommands } from "./stats-commands.ts";

export function addChainCommands(program: Command) {
  addStatsCommands(addComboCommands(program));
  const run = addRunCommands(program);
  addGrillCommands(program, run);
  addFindingCommands(run);
}
