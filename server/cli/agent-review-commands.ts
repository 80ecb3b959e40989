import type { Command } from "commander";

export function addAgentReviewCommands(_program: Command) {}
