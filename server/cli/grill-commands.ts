import type { Command } from "commander";

export function addGrillCommands(_program: Command) {}
