import type { Command } from "commander";

export function addForgeCommands(_program: Command) {}
