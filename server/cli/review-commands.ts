import type { Command } from "commander";

export function addReviewCommands(_program: Command) {}
