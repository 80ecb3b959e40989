import type { Command } from "commander";

export function addCarryOverCommands(_wave: Command) {}
